"""The one place where code-point offsets become the client's positions, and back."""

from collections.abc import Iterable
from typing import TypedDict

from lsprotocol import types

from casefile_lsp.text import BOM, Edit, Lines, Span

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class PlainPosition(TypedDict):
    line: int
    character: int


class Positions:
    def __init__(self, text: str, encoding: str, *, on_disk: bool = False) -> None:
        self.text = text
        self.lines = Lines(text)
        self._codec, self._unit = _CODECS[encoding]
        self._is_ascii = text.isascii()
        if on_disk and text.startswith(BOM):
            self.lines.starts[0] = 1  # An editor that opens the file will not count it.

    def plain_position(self, offset: int) -> PlainPosition:
        """For long lists, where building lsprotocol's objects would take most of the time."""
        line = max(self.lines.number(offset), 0)
        start = self.lines.starts[line]
        if self._is_ascii:
            return {"line": line, "character": offset - start}
        units = len(self.text[start:offset].encode(self._codec, "surrogatepass")) // self._unit
        return {"line": line, "character": units}

    def plain_range(self, span: Span) -> dict[str, PlainPosition]:
        return {"start": self.plain_position(span.start), "end": self.plain_position(span.end)}

    def position(self, offset: int) -> types.Position:
        return types.Position(**self.plain_position(offset))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        return [
            types.TextEdit(
                self.range(span), text.removeprefix(BOM) if self._hides_bom(span) else text
            )
            for span, text in edits
        ]

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        if position.line >= len(self.lines.starts):
            return len(self.text)
        start, end = self.lines.span(position.line)
        line = self.text[start:end]
        if line.isascii():
            return min(start + position.character, end)
        before = line.encode(self._codec, "surrogatepass")[: position.character * self._unit]
        return start + len(before.decode(self._codec, "ignore"))

    def span(self, range: types.Range) -> Span:
        return Span(*sorted((self.offset(range.start), self.offset(range.end))))

    def _hides_bom(self, span: Span) -> bool:
        return span.start < self.lines.starts[0]
