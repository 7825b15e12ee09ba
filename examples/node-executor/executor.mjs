// Prints the headings of a Markdown file as an outline.
export default async function outline(files, [path]) {
  const file = files.find((candidate) => candidate.path === path);
  if (!file) return { stdout: "", stderr: `No file ${path}\n`, exitCode: 1 };
  const headings = [...file.content.matchAll(/^(#+) (.*)$/gm)];
  const lines = headings.map(([, level, title]) => `${"  ".repeat(level.length - 1)}${title}\n`);
  return { stdout: lines.join(""), stderr: "", exitCode: 0 };
}
