"""Compares our parser with npm's `yaml` on generated cases: values, and where they stand.

Usage: python -m tests.fuzz.differential NODE_MODULES [COUNT] [SEED]
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter

from casefile_lsp.spec.nodes import Scalar, walk
from casefile_lsp.spec.source_map import SourceMap, body_start, content_end
from casefile_lsp.spec.tree import read_tree

PEER = """
const { parseDocument, visit } = require(process.argv[1] + "/yaml");
const answers = JSON.parse(require("fs").readFileSync(0, "utf8")).map((text) => {
  const document = parseDocument(text, { schema: "failsafe", uniqueKeys: false });
  if (document.errors.length || document.warnings.length) return null;
  const scalars = [], points = (offset) => [...text.slice(0, offset)].length;
  visit(document, { Scalar(_, { value, range }) {
    if (value) scalars.push([value, points(range[0]), points(range[1])]);
  } });
  try { document.toJS(); } catch { return null; }
  return scalars;
});
console.log(JSON.stringify(answers));
"""
WORDS = [
    "a",
    "foo",
    "010",
    "é",
    "🐍",
    "x.ts",
    "-f",
    "--a=b",
    "a:b",
    "http://x?y",
    "a#b",
    "a?",
    "~",
    "it's",
]
ODD = [*" \t\"'\\#:,[]{}-?*&!|>%@`\x1b\x0c\x7f\x85\u2028\xa0", "  ", ": ", " #", "---", "..."]
ESCAPES = [
    r"\n",
    r"\t",
    r"\e",
    r"\x1b",
    r"\u00e9",
    r"\U0001F40D",
    r"\ud83d\udc0d",
    "\\\\",
    r"\"",
    r"\ ",
    r"\/",
]


def generate(chance):
    def line(odd=0.25):
        pieces = (
            chance.choice(ODD if chance.random() < odd else WORDS)
            for _ in range(chance.randint(1, 4))
        )
        return chance.choice(["", " "]).join(pieces)

    def several(make, margin):
        breaks = ["\n", "\n\n", " \n", "\n \n\n"]
        lines = [make() for _ in range(chance.choice([1, 1, 2, 3]))]
        return lines[0] + "".join(chance.choice(breaks) + margin + more for more in lines[1:])

    def double():
        return line().replace("\\", "\\\\").replace('"', '\\"') + chance.choice(
            [*ESCAPES, "", "\\\n    "]
        )

    def scalar(margin, styles="p'\"||>"):
        style = chance.choice(styles)
        if style == "p":
            return several(lambda: line(0.05), margin)
        if style == "'":
            return "'" + several(lambda: line().replace("'", "''"), margin) + "'"
        if style == '"':
            return '"' + several(double, margin) + '"'
        header = style + chance.choice(["", "", "-", "+", "2", "2-"]) + chance.choice(["", " # c"])
        lines = [
            chance.choice([margin + line()] * 4 + ["", f"{margin}  {line()}", margin + "  "])
            for _ in range(chance.randint(0, 5))
        ]
        return "\n".join([header, *lines])

    entries = []
    for number in range(chance.randint(1, 4)):
        kind = chance.random()
        if kind < 0.2:
            items = (scalar("  ", "ppp'\"") for _ in range(chance.randint(0, 3)))
            entries.append(f"args{number}: [{', '.join(items)}]")
        elif kind < 0.35:
            entries.append(f"list{number}:\n  - {scalar('    ')}\n  - k: {scalar('      ')}")
        else:
            entries.append(
                f"{chance.choice(WORDS)}{number}: {chance.choice([''] * 9 + ['&a '])}{scalar('  ')}"
            )
        entries += chance.choice([[], [], [""], ["# note"]])
    text = "\n".join(entries) + "\n"
    if chance.random() < 0.15:
        text = text.replace("\n", "\r\n")
    return text


def disagreement(text, theirs):
    root, problems = read_tree(text)
    if problems or theirs is None:
        return (
            None
            if bool(problems) == (theirs is None)
            else "only we refuse"
            if problems
            else "only they refuse"
        )
    ours = [
        node for node in walk(root) if isinstance(node, Scalar) and node.value and not node.origin
    ]
    if [node.value for node in ours] != [value for value, _, _ in theirs]:
        # In these two places npm's `yaml` departs from YAML 1.2, and we do not.
        for node, (value, _, _) in zip(ours, theirs, strict=False):
            source = text[node.start : node.end]
            if node.value != value and node.style == '"' and re.search(r"\\\r?\n *\r?\n", source):
                return "known: a blank line after an escaped line break"
        blocks = (
            node for node in ours if node.is_block and re.match(r"(&a )?.2", text[node.start :])
        )
        if any(re.search(r"(^|\n) +\n*$", node.value) for node in blocks):
            return "known: a `|2` block that ends in a line of spaces"
        return "values"
    for node, (_, start, end) in zip(ours, theirs, strict=True):
        if (
            body_start(text, node) != start
            or text[:end].rstrip() != text[: content_end(text, node)].rstrip()
        ):
            return "positions"
        source = SourceMap(text, node)
        for at, character in enumerate(node.value):
            written = text[slice(*source.source_span(at, at + 1))]
            if character not in " \t\n" and not written.startswith((character, "\\")):
                return "source map"
    return None


def main(node_modules, count="10000", seed="1"):
    chance = random.Random(int(seed))
    texts = [generate(chance) for _ in range(int(count))]
    answers = json.loads(
        subprocess.check_output(
            ["node", "-e", PEER, node_modules], input=json.dumps(texts).encode()
        )
    )
    kinds = Counter()
    for text, theirs in sorted(zip(texts, answers, strict=True), key=lambda pair: len(pair[0])):
        kind = disagreement(text, theirs) or ("both read" if theirs is not None else "both refuse")
        kinds[kind] += 1
        if not kind.startswith(("both", "known")) and kinds[kind] <= 12:
            print(f"{kind}: {text!r}")
    print(dict(kinds))


if __name__ == "__main__":
    main(*sys.argv[1:])
