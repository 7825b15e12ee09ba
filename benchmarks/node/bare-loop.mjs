import { names, runCase } from "./run-case.mjs";

for (const name of names) {
  const { expected, actual } = await runCase(name);
  if (actual !== expected) throw new Error(name);
}
