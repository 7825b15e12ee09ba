"""GitHub Actions annotations."""

import os
import re

from casefile_lsp.display import visible
from casefile_lsp.problems import Severity
from casefile_lsp.report.entries import Entry, Located

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(entries: list[Entry]) -> str:
    annotations = [
        _annotation(problem)
        for entry in entries
        for problem in (*entry.config_problems, *entry.own_problems)
        if problem.severity is not Severity.HINT
    ]
    return "".join(dict.fromkeys(annotations))


def defuse(text: str) -> str:
    """The runner obeys `::` at the start of a line, even an indented one, and `##[` anywhere."""
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1\\:", text).replace("##[", "##\\[")


def defuse_on_github(text: str) -> str:
    return defuse(text) if "GITHUB_ACTIONS" in os.environ else text


def _annotation(problem: Located) -> str:
    path = defuse(visible(problem.path)).translate(_PROPERTY)
    message = defuse(f"{problem.message}\n{problem.diff}".rstrip("\n")).translate(_DATA)
    where = f"file={path},line={problem.line},col={problem.column}"
    return f"::{problem.severity} {where},title={problem.code}::{message}\n"
