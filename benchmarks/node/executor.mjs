// Outlines the functions of a JavaScript file.
import { parse } from "acorn";

export default async function outline(files, [path]) {
  const { content } = files.find((file) => file.path === path);
  const { body } = parse(content, { ecmaVersion: "latest", locations: true });
  const stdout = body.map((node) => `[L${node.loc.start.line}] ${node.id.name}\n`).join("");
  return { stdout, stderr: "", exitCode: 0 };
}
