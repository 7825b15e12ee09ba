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


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
