"""Finds the place in a case's text for each part of a mismatch."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from casefile_lsp.compare.diff import Hunk
from casefile_lsp.compare.mismatch import Mismatch
from casefile_lsp.model import KeyPath, Like
from casefile_lsp.spec.document import Document
from casefile_lsp.spec.nodes import BINARY_TAG, Scalar, Sequence
from casefile_lsp.spec.source_map import SourceMap, head_span
from casefile_lsp.text import Span


class Mark(NamedTuple):
    span: Span
    hunk: Hunk | None = None
    """None where the mark stands for the whole mismatch."""


def value_path(mismatch: Mismatch) -> KeyPath:
    """The path of the text that was compared."""
    return (*mismatch.where, "like") if isinstance(mismatch.expected, Like) else mismatch.where


def marks_of(document: Document, mismatch: Mismatch) -> Iterator[Mark]:
    """At least one, in order."""
    path = value_path(mismatch)
    trail = document.trail(path)
    node = trail[-1].node if path and len(trail) == len(path) else None
    is_shared = any(place.node.origin for place in trail)
    if mismatch.diff and not (mismatch.summary or is_shared):
        if isinstance(node, Sequence) and node.children:
            for hunk in mismatch.diff.hunks:
                items = [node.children[at] for at in _marked(hunk)]
                spans = [head_span(document.text, item) for item in items]
                yield Mark(Span(spans[0].start, spans[-1].end), hunk)
            return
        if isinstance(node, Scalar) and mismatch.diff.expected and node.tag != BINARY_TAG:
            source = SourceMap(document.text, node)
            starts = [0, *accumulate(len(line) + 1 for line in node.value.split("\n"))]
            for hunk in mismatch.diff.hunks:
                lines = _marked(hunk)
                yield Mark(source.source_span(starts[lines[0]], starts[lines[-1] + 1] - 1), hunk)
            return
    if isinstance(node, Scalar) and node.value and not (node.is_block or is_shared):
        yield Mark(head_span(document.text, node))
    else:
        yield Mark(document.label_span(mismatch.where))


def _marked(hunk: Hunk) -> range:
    """Lines that the output adds are marked on the expected line before them."""
    before = max(hunk.expected.start - 1, 0)
    return hunk.expected or range(before, before + 1)
