"""Maps offsets within a scalar's value to offsets in the file, in all five styles."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from casefile_lsp.spec.nodes import BINARY_TAG, Collection, Node, Scalar
from casefile_lsp.text import Span, line_end, line_start, next_line

_PROPERTIES = r"(?:(?:!<[^>]*>|[&!][^ \t\r\n,\[\]{}]*)(?:[ \t\r\n]+(?:#.*)?)*)*"
_FOLD = r"(?P<fold>[ \t]*+(?:\r?\n[ \t]*)+)|(?P<spaces>[ \t]{2,})"  # Spaces, to pass them once.
_SPECIALS = {
    "": _FOLD,
    "'": _FOLD + "|(?P<escape>'')",
    '"': _FOLD
    + r"|(?P<join>\\(?:\r?\n[ \t]*)+)"
    + r"|(?P<escape>\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\x..|\\u....|\\U.{8}|\\.)",
}


def body_start(text: str, node: Node) -> int:
    """Where the node starts after its anchor and tag."""
    if not text.startswith(("&", "!"), node.start):
        return node.start
    properties = re.compile(_PROPERTIES).match(text, node.start, node.end)
    return properties.end() if properties else node.start


def content_end(text: str, node: Node) -> int:
    """Where the node's last line ends, leaving out the blank lines that only follow it."""
    while isinstance(node, Collection) and node.children and not (node.flow or node.origin):
        node = node.children[-1]
    if not (isinstance(node, Scalar) and node.is_block):
        return node.end
    header = body_start(text, node)
    header_end = line_end(text, header)
    source = text[header_end : node.end]
    if "+" in text[header : header + 3].partition(" ")[0]:
        last_break = source.rfind("\n")
        if not source[last_break + 1 :].strip(" ") and last_break >= 0:
            source = source[:last_break].removesuffix("\r")
        return header_end + len(source)
    # Lines of spaces beyond the indentation are content, so count them in the value.
    value = node.value.removesuffix("\n")
    end = line_end(text, header_end + len(source.rstrip(" \r\n")))
    for _ in range(value.count("\n", len(value.rstrip(" \n")))):
        end = line_end(text, next_line(text, end))
    return min(end, max(node.end, header_end))


def head_span(text: str, node: Node) -> Span:
    """The node, as far as it stands on its first line."""
    return Span(node.start, min(node.end, line_end(text, node.start)))


def entry_lines(text: str, key: Node, value: Node) -> Span | None:
    """The whole lines of an entry, if it has them to itself."""
    start, end = line_start(text, key.start), content_end(text, value)
    if text[start : key.start].strip() or text[end : line_end(text, end)].strip()[:1] not in (
        "",
        "#",
    ):
        return None
    return Span(start, next_line(text, end))


class _Piece(NamedTuple):
    """A stretch of the value and the source that spells it."""

    value_start: int
    value_end: int
    source_start: int
    source_end: int

    @property
    def is_verbatim(self) -> bool:
        return self.value_end - self.value_start == self.source_end - self.source_start


class SourceMap:
    def __init__(self, text: str, node: Scalar) -> None:
        self._whole = head_span(text, node)
        self._pieces: list[_Piece] = []
        if node.origin is None and node.tag != BINARY_TAG:
            read = {"|": _literal_pieces, ">": _folded_pieces}.get(node.style, _flow_pieces)
            self._pieces = list(read(text, node))

    def source_span(self, start: int, end: int) -> Span:
        """Where `value[start:end]` is written. For an alias or `!!binary`, the node itself."""
        pieces = self._pieces
        if not pieces:
            return self._whole
        first = pieces[max(bisect_right(pieces, start, key=lambda p: p.value_start) - 1, 0)]
        begins = _source_offset(first, start, first.source_start)
        if end <= start:
            return Span(begins, begins)
        last = pieces[max(bisect_left(pieces, end, key=lambda p: p.value_start) - 1, 0)]
        return Span(begins, max(begins, _source_offset(last, end, last.source_end)))

    def value_offset(self, offset: int) -> int | None:
        index = bisect_right(self._pieces, offset, key=lambda piece: piece.source_start) - 1
        if index < 0:
            return None
        piece = self._pieces[index]
        within = offset - piece.source_start if piece.is_verbatim else 0
        return min(piece.value_start + within, piece.value_end)


def _source_offset(piece: _Piece, offset: int, when_escaped: int) -> int:
    if offset >= piece.value_end:
        return piece.source_end
    if not piece.is_verbatim:
        return when_escaped
    return piece.source_start + max(offset - piece.value_start, 0)


def _block_lines(text: str, node: Scalar) -> Iterator[Span]:
    start = next_line(text, body_start(text, node))
    while start < node.end:
        yield Span(start, line_end(text, start))
        start = next_line(text, start)


def _literal_pieces(text: str, node: Scalar) -> Iterator[_Piece]:
    lines = node.value.removesuffix("\n").split("\n") if node.value else []
    at = 0
    for line, source in zip(lines, _block_lines(text, node), strict=False):
        yield _Piece(at, at + len(line), source.end - len(line), source.end)
        at += len(line) + 1


def _folded_pieces(text: str, node: Scalar) -> Iterator[_Piece]:
    at = 0
    for source in _block_lines(text, node):
        content = text[source.start : source.end].lstrip(" ")
        if content and (found := node.value.find(content, at)) >= 0:
            at = found + len(content)
            yield _Piece(found, at, source.end - len(content), source.end)


def _flow_pieces(text: str, node: Scalar) -> Iterator[_Piece]:
    quote = len(node.style)
    done, end = body_start(text, node) + quote, node.end - quote
    at = 0
    for special in re.compile(_SPECIALS[node.style]).finditer(text, done, end):
        if special.lastgroup == "spaces":
            continue
        start, stop = special.span()
        if start > done:
            yield _Piece(at, at + start - done, done, start)
            at += start - done
        if special.lastgroup == "escape":
            yield _Piece(at, at + 1, start, stop)
            at += 1
        else:
            breaks = [found.start() for found in re.finditer(r"\r?\n", special[0])]
            # The first break folds into a space, or into nothing before blank lines or after `\`.
            for offset in breaks[1:] or (breaks if special.lastgroup == "fold" else []):
                yield _Piece(at, at + 1, start + offset, start + offset)
                at += 1
        done = stop
    if end > done:
        yield _Piece(at, at + end - done, done, end)
