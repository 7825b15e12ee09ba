"""Finds the comments within a stretch of a file, so that a rewrite can keep them."""

import re

from casefile_lsp.spec.nodes import Node, Scalar, walk
from casefile_lsp.spec.source_map import body_start
from casefile_lsp.text import Span, line_end


def comments_in(text: str, span: Span, node: Node) -> list[str]:
    """Each with the spaces before it. `node` holds all the scalars within the span."""
    outside_scalars = []
    done = span.start
    for scalar in walk(node):
        if isinstance(scalar, Scalar):
            start = body_start(text, scalar)
            outside_scalars.append(text[done : line_end(text, start) if scalar.is_block else start])
            done = max(done, scalar.end)
    outside_scalars.append(text[done : span.end])
    return [
        found for gap in outside_scalars for found in re.findall(r"(?<![ \t])[ \t]*#[^\r\n]*", gap)
    ]
