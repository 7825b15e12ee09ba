import { readdir, readFile } from "node:fs/promises";

/** The licence texts of the packages that the bundled files come from. */
export async function licencesOf(files) {
  const packages = new Set(
    files.flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  const texts = [];
  for (const folder of [...packages].sort()) {
    const name = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
    texts.push(
      `${folder.replace(/.*node_modules\//, "")}\n\n${await readFile(`${folder}/${name}`, "utf8")}`,
    );
  }
  return texts.join("\n\n");
}
