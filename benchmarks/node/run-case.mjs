// The least that a runner in Node must do: read a case, and call the executor.
import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import executor from "./executor.mjs";

export const names = readdirSync("cases");

export async function runCase(name) {
  const { args, stdout, ...fixtures } = parse(readFileSync(`cases/${name}`, "utf8"));
  const files = Object.entries(fixtures).map(([path, content]) => ({ path, content }));
  return { expected: stdout, actual: (await executor(files, args)).stdout };
}
