"""Inlay hints: the actual text beside a line that differs."""

from typing import NamedTuple

from casefile_lsp.compare.presentation import shown_line, shown_pair
from casefile_lsp.display import counted
from casefile_lsp.ide.view import Marked, View
from casefile_lsp.text import line_end

_WIDTH = 60


class Hint(NamedTuple):
    offset: int
    label: str


def inlay_hints(view: View) -> list[Hint]:
    text = view.file.text
    labelled = ((marked.mark.span, _label(marked)) for marked in view.marks)
    return [Hint(line_end(text, span.start), label) for span, label in labelled if label]


def _label(marked: Marked) -> str | None:
    mismatch, (_, hunk) = marked
    if isinstance(mismatch.expected, int):
        return f"actual: {mismatch.actual!r}"
    if not (hunk and mismatch.diff):
        return None
    if not hunk.actual:
        return "not in the actual output"
    actual = mismatch.diff.actual[hunk.actual[0]]
    more = f" … and {counted(len(hunk.actual) - 1, 'more line')}" * (len(hunk.actual) > 1)
    if not hunk.expected:
        where = "then" if hunk.expected.start else "before it"
        return f"{where}: {shown_line(actual, _WIDTH) or '(empty line)'}{more}"
    shown = shown_pair(mismatch.diff.expected[hunk.expected[0]], actual, _WIDTH)[1]
    ending = "" if actual.endswith(b"\n") else " (no newline)"
    return f"actual: {shown or '(empty line)'}{ending}{more}"
