"""Rewrites the tables in docs/ that come from the tables of keys, codes and options."""

import argparse
import re
from pathlib import Path

from casefile_lsp.cli.parser import COMMANDS
from casefile_lsp.problems import Code
from casefile_lsp.spec import keys

DOCS = Path(__file__).parents[1] / "docs"


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )


def key_table(scope: keys.Scope) -> str:
    rows = [[f"`{key.name}`", key.shape.value, key.doc] for key in scope.keys.values()]
    return table(["Key", "Value", "Meaning"], rows)


def option_table() -> str:
    takers: dict[tuple[str, str], list[str]] = {}
    for name, command in COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        command.add_options(parser)
        for action in parser._actions:
            if action.option_strings and action.help != argparse.SUPPRESS:
                value = action.metavar or "|".join(action.choices or ())
                spelling = f"`{', '.join(action.option_strings)} {value}".rstrip() + "`"
                takers.setdefault((spelling, action.help or ""), []).append(f"`{name}`")
    rows = [[option, ", ".join(names), doc] for (option, doc), names in takers.items()]
    return table(["Option", "Of", "Meaning"], rows)


def generated(page: str) -> str:
    parts = {
        "case keys": key_table(keys.CASE),
        "call keys": key_table(keys.CALL),
        "config keys": key_table(keys.CONFIG),
        "step keys": f"A step takes {', '.join(f'`{name}`' for name in keys.STEP.keys)}.\n",
        "wildcards": table(
            ["Wildcard", "Matches"], [[f"`{w}`", d] for w, d in keys.WILDCARDS.items()]
        ),
        "codes": table(
            ["Code", "Severity", "Meaning"], [[f"`{c}`", c.severity, c.explanation] for c in Code]
        ),
        "commands": table(["Command", "Job"], [[f"`{n}`", c.summary] for n, c in COMMANDS.items()]),
        "options": option_table(),
    }
    section = r"(?s)(<!-- generated: (.*?) -->\n).*?(<!-- end -->)"
    return re.sub(section, lambda found: f"{found[1]}\n{parts[found[2]]}\n{found[3]}", page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(generated(path.read_text(encoding="utf-8")), encoding="utf-8")
