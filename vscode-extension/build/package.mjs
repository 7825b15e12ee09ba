/** Packs the built extension and the server's wheel into dist/casefile.vsix. */
import { execFileSync } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { resolve } from "node:path";
import process from "node:process";
import { createVSIX } from "@vscode/vsce";

const venvPython = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";
const python = process.env.PYTHON || resolve("../.venv", venvPython);
const pipWheel = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "out/server", ".."];
execFileSync(python, pipWheel, { stdio: "inherit" });

await mkdir("../dist", { recursive: true });
await createVSIX({
  packagePath: resolve("../dist/casefile.vsix"),
  dependencies: false,
  allowMissingRepository: true,
});
