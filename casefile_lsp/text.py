"""Spans, edits and lines. Offsets count code points."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

BOM = "\ufeff"


class Span(NamedTuple):
    start: int
    end: int

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end

    def holds(self, offset: int) -> bool:
        return self.start <= offset <= self.end


class Edit(NamedTuple):
    span: Span
    text: str


def insertion(offset: int, text: str) -> Edit:
    return Edit(Span(offset, offset), text)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Insertions at one offset keep their order. Overlapping edits raise `ValueError`."""
    parts: list[str] = []
    done = 0
    for (start, end), new in sorted(edits, key=lambda edit: edit.span):
        if start < done:
            raise ValueError("edits overlap")
        parts += text[done:start], new
        done = end
    return "".join(parts) + text[done:]


def line_start(text: str, offset: int) -> int:
    start = text.rfind("\n", 0, offset) + 1
    return 1 if start == 0 and offset > 0 and text.startswith(BOM) else start


def line_end(text: str, offset: int) -> int:
    """Where the line's break begins."""
    end = text.find("\n", offset)
    if end < 0:
        return len(text)
    return end - 1 if end > offset and text[end - 1] == "\r" else end


def next_line(text: str, offset: int) -> int:
    return text.find("\n", offset) + 1 or len(text)


def column(text: str, offset: int) -> int:
    return offset - line_start(text, offset)


def newline_of(text: str) -> str:
    return "\r\n" if text.startswith("\r\n", line_end(text, 0)) else "\n"


class Lines:
    """Where each line starts. Lines end at LF, CRLF or CR, as in editors."""

    def __init__(self, text: str) -> None:
        self.text = text
        if "\r" in text:
            self.starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
        else:
            self.starts = [0, *accumulate([len(line) + 1 for line in text.split("\n")])][:-1]

    def number(self, offset: int) -> int:
        """The line that holds the offset, from 0."""
        return bisect_right(self.starts, offset) - 1

    def span(self, number: int) -> Span:
        """The line without its break."""
        start = self.starts[number]
        if number + 1 == len(self.starts):
            return Span(start, len(self.text))
        end = self.starts[number + 1]
        return Span(start, end - (2 if self.text.endswith("\r\n", start, end) else 1))


def place(text: str, offset: int) -> tuple[int, int]:
    """Line and column from 1, for people. Use `Lines` to convert many offsets."""
    return text.count("\n", 0, offset) + 1, column(text, offset) + 1
