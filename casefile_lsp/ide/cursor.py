"""Works out where the cursor is from indentation alone, since half-typed YAML does not parse."""

import re
from typing import NamedTuple

from casefile_lsp.model import KeyPath
from casefile_lsp.text import line_start, next_line

_LINE = re.compile(
    r"""( *)((?:-(?: +|$))*)"""
    r"""(?:("[^"]*"|'[^']*'|[^\s"'\[{#](?:[^:#]|:(?=\S)|(?<=\S)#)*):(?: +|$))?"""
)
_FLOW_TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*"?|'[^']*'?|[\[\]{},]|:(?=\s|$)|(?<=["']):|#.*|(?:[^\s\[\]{},:]|:(?=\S))+"""
)
_PROPERTIES = re.compile(r"(?:[&!]\S* *)*")
_LONGEST_LINE = 10_000


class Cursor(NamedTuple):
    path: KeyPath
    """Of the value that the cursor is in. Items of lists are all numbered 0."""
    start: int
    """Where the text being typed starts."""
    can_be_key: bool = False
    in_flow: bool = False
    in_text: bool = False
    """On a later line of a block or of quoted text."""


class _Line(NamedTuple):
    levels: list[tuple[float, str | int]]
    """Each dash and key with its depth. A dash may stand in its key's column, so it counts more."""
    value_start: int


def _read_line(text: str, start: int, end: int) -> _Line:
    found = _LINE.match(text, start, min(end, start + _LONGEST_LINE))
    assert found is not None
    margin, dashes, key = found.groups()
    levels: list[tuple[float, str | int]] = [
        (len(margin) + at + 0.5, 0) for at, sign in enumerate(dashes) if sign == "-"
    ]
    if key is not None:
        levels.append((len(margin) + len(dashes), key.strip().strip("\"'")))
    properties = _PROPERTIES.match(text, found.end(), end)
    return _Line(levels, properties.end() if properties else found.end())


def locate(text: str, offset: int) -> Cursor:
    start = line_start(text, offset)
    own = _read_line(text, start, offset)
    depth = own.levels[0][0] if own.levels else own.value_start - start
    lines = [own]
    while start > 1 and depth > 0:
        end, start = start - 1, line_start(text, start - 1)
        content = text[start:end].strip()
        if not content or content.startswith("#"):
            continue
        if text.startswith(" " * (int(depth) + 1), start):
            continue
        line = _read_line(text, start, end - text.endswith("\r", start, end))
        if levels := [level for level in line.levels if level[0] < depth]:
            depth = levels[0][0]
            lines.append(_Line(levels, line.value_start if levels == line.levels else -1))
    path: KeyPath = ()
    for line in reversed(lines):
        path += tuple(name for _, name in line.levels)
        first = text[line.value_start : offset][:1] if line.value_start >= 0 else ""
        if first in ("[", "{") and path[-1:] != ("like",):
            return _in_flow(text, line.value_start, offset, path)
        if first in ("|", ">", '"', "'") and line is not own:
            return Cursor(path, own.value_start, in_text=True)
    has_key = bool(own.levels) and isinstance(own.levels[-1][1], str)
    return Cursor(path, own.value_start, can_be_key=not has_key)


def sibling_keys(text: str, cursor: Cursor) -> set[str]:
    """The keys on the other lines of the cursor's block mapping."""
    start = line_start(text, cursor.start)
    column = cursor.start - start
    before, after = text[:start], text[next_line(text, cursor.start) :]
    if column:
        outer = re.compile(rf"(?m)^ {{0,{column - 1}}}[^\s#]")
        starts_an_item = text[start : cursor.start].strip()
        opening = max((line.start() for line in outer.finditer(before)), default=0)
        before = "" if starts_an_item else before[opening:]
        after = after[: found.start()] if (found := outer.search(after)) else after
    return set(re.findall(rf"(?m)^[ -]{{{column}}}([^\s:#-][^:\n]*):", f"{before}\n{after}"))


def _in_flow(text: str, start: int, offset: int, path: KeyPath) -> Cursor:
    names: list[str | int | None] = []  # None where a mapping's key is still being typed.
    word = offset
    for token in _FLOW_TOKEN.finditer(text, start, offset):
        sign = token[0]
        if sign in ("[", "{"):
            names.append(0 if sign == "[" else None)
        elif sign in ("]", "}"):
            del names[-1:]
        elif sign == "," and names:
            names[-1] = 0 if names[-1] == 0 else None
        elif sign == ":" and names[-1:] == [None]:
            names[-1] = text[word : token.start()].strip().strip("\"'")
        else:
            word = min(word, token.start())
            continue
        word = offset
    if not names:
        return Cursor((*path, ""), offset)
    inner = tuple(name for name in names if name is not None)
    return Cursor(path + inner, word, can_be_key=names[-1] is None, in_flow=True)
