/** Writes the bundle and the grammar to out/, and keeps the manifest in step with the grammar. */
import { readFile, rm, writeFile } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { build } from "esbuild";
import { embeddedLanguages, grammar } from "./grammar.mjs";
import { licencesOf } from "./licences.mjs";

await rm("out", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  external: ["vscode"],
  platform: "node",
  target: "node20",
  minify: true,
  keepNames: true,
  metafile: true,
});
await writeFile("out/third-party-licences.txt", await licencesOf(Object.keys(metafile.inputs)));
await writeFile("out/casefile.tmLanguage.json", JSON.stringify(grammar));

const manifest = JSON.parse(await readFile("package.json", "utf8"));
const [contributed] = manifest.contributes.grammars;
if (!isDeepStrictEqual(contributed.embeddedLanguages, embeddedLanguages)) {
  contributed.embeddedLanguages = embeddedLanguages;
  await writeFile("package.json", `${JSON.stringify(manifest, null, 2)}\n`);
}
