import { expect, it } from "vitest";
import { names, runCase } from "./run-case.mjs";

it.each(names)("%s", async (name) => {
  const { expected, actual } = await runCase(name);
  expect(actual).toBe(expected);
});
