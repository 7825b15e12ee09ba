"""Keeps users' text and programs' output as text inside Markdown."""

import re

from casefile_lsp.display import visible


def fenced(text: str, language: str = "text") -> str:
    fence = "`" * max(3, _longest_ticks(text) + 1)
    return f"{fence}{language}\n{visible(text, keep=chr(10))}\n{fence}"


def code(text: str) -> str:
    ticks = "`" * (_longest_ticks(text) + 1)
    padding = " " * ("`" in text)
    return f"{ticks}{padding}{visible(text)}{padding}{ticks}"


def as_plain_text(markdown: str) -> str:
    """For the Markdown that we write, whose bold text always starts a line."""
    marks = r"(?ms)^(`{3,})\w+\n(.*?)\n\1$|^\*\*(.*?)\*\*"
    return re.sub(marks, lambda found: found[2] or found[3] or "", markdown)


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
