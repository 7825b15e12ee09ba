"""Symbols and folding ranges."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from casefile_lsp.display import clip, visible
from casefile_lsp.spec import keys
from casefile_lsp.spec.document import Document
from casefile_lsp.spec.keys import Shape
from casefile_lsp.spec.nodes import Collection, Mapping, Node, Scalar, Sequence
from casefile_lsp.spec.source_map import content_end, head_span
from casefile_lsp.text import Span


class Kind(Enum):
    KEY = auto()
    FILE = auto()
    STEP = auto()
    CALL = auto()


class Symbol(NamedTuple):
    name: str
    kind: Kind
    span: Span
    name_span: Span
    children: list["Symbol"]


def symbols(document: Document, top: keys.Scope) -> list[Symbol]:
    return _entries(document.text, document.root, top)


def _entries(text: str, node: Node | None, scope: keys.Scope | None) -> list[Symbol]:
    if not isinstance(node, Mapping) or node.origin:
        return []
    found = []
    for key, value in node.entries:
        if isinstance(key, Scalar):
            known = scope.keys.get(key.value) if scope else None
            is_key = known or scope not in (None, keys.CASE)
            found.append(
                Symbol(
                    visible(key.value[:200]).strip() or '""',
                    Kind.KEY if is_key else Kind.FILE,
                    Span(key.start, max(key.end, content_end(text, value))),
                    Span(key.start, key.end),
                    _children(text, value, known.shape) if known else [],
                )
            )
    return found


def _children(text: str, node: Node, shape: Shape) -> list[Symbol]:
    if shape is Shape.FILES:
        return _entries(text, node, None)
    if shape not in (Shape.STEPS, Shape.CALLS) or not isinstance(node, Sequence) or node.origin:
        return []
    found = []
    for number, item in enumerate(node.children, 2):
        head = head_span(text, item)
        span = Span(item.start, max(head.end, content_end(text, item)))
        if shape is Shape.STEPS:
            found.append(
                Symbol(f"step {number}", Kind.STEP, span, head, _entries(text, item, keys.STEP))
            )
        else:
            line = item.get("run") if isinstance(item, Mapping) else item
            name = visible(clip(line.value, 80)).strip() if isinstance(line, Scalar) else ""
            found.append(Symbol(name or "call", Kind.CALL, span, head, []))
    return found


def foldable(document: Document) -> Iterator[Span]:
    """Every entry and item that goes on over several lines."""
    return _foldable(document.text, document.root) if document.root else iter(())


def _foldable(text: str, node: Node) -> Iterator[Span]:
    if not isinstance(node, Collection) or node.origin:
        return
    pairs = node.entries if isinstance(node, Mapping) else ((item, item) for item in node.children)
    for head, value in pairs:
        end = content_end(text, value)
        if text.find("\n", head.start, end) >= 0:
            yield Span(head.start, end)
            yield from _foldable(text, value)
