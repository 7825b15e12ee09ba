"""Completion of keys, fixture paths and wildcards."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import count
from typing import NamedTuple

from casefile_lsp.ide.cursor import Cursor, locate, sibling_keys
from casefile_lsp.ide.hover import key_doc
from casefile_lsp.spec import keys, render
from casefile_lsp.spec.keys import Shape
from casefile_lsp.text import Span, line_end, line_start

MOST_COMPLETIONS = 100
_ENV_PLACEHOLDERS = {"{{root}}": "The config's folder.", "{{cwd}}": "The work directory."}


class Kind(Enum):
    KEY = auto()
    FILE = auto()
    VALUE = auto()


class Completion(NamedTuple):
    label: str
    kind: Kind
    span: Span
    text: str
    snippet: str | None = None
    doc: str = ""
    prefix: str = ""
    """What the span holds before the label, which editors need for filtering."""


def complete(
    text: str, offset: int, top: keys.Scope, fixtures: Iterable[str] = ()
) -> list[Completion]:
    cursor = locate(text, offset)
    typed = text[cursor.start : offset]
    shape, scope = keys.meaning_at(cursor.path, top)
    parent_shape, _ = keys.meaning_at(cursor.path[:-1], top)
    if shape is Shape.PATTERN:
        return _placeholders(text, cursor, offset, keys.WILDCARDS)
    if typed.startswith("#") or " #" in typed:
        return []
    if parent_shape is Shape.ENV:
        return _placeholders(text, cursor, offset, _ENV_PLACEHOLDERS) if "{" in typed else []
    span = Span(cursor.start, offset)
    if shape is Shape.FLAG:
        return [Completion(value, Kind.VALUE, span, value) for value in ("true", "false")]
    if scope and cursor.can_be_key:
        return _keys(text, cursor, offset, scope)
    if shape is Shape.FILES and cursor.can_be_key:
        return _paths(text, cursor, offset, fixtures, as_key=True)
    if parent_shape is Shape.WORDS and cursor.path[-2:] == ("args", 0):
        in_work_directory = [path for path in fixtures if not path.startswith("~/")]
        folders = {path[:end] for path in in_work_directory for end in _slashes(path)}
        return _paths(text, cursor, offset, [*in_work_directory, *sorted(folders)])
    return []


def _slashes(path: str) -> list[int]:
    return [found.start() for found in re.finditer("/", path)]


def _keys(text: str, cursor: Cursor, offset: int, scope: keys.Scope) -> list[Completion]:
    rest = re.match(r"""\w*(["']?\s*:)?""", text[offset : line_end(text, offset)])
    assert rest is not None
    is_quoted = text.startswith(('"', "'"), cursor.start, offset)
    span = Span(cursor.start + is_quoted, offset + len(rest[0]) - len(rest[1] or ""))
    present = set() if cursor.in_flow else sibling_keys(text, cursor)
    # Editors indent a snippet's lines like the first, which leaves out the width of a dash.
    past_dash = " " * len(text[line_start(text, offset) : cursor.start].lstrip(" "))
    completions = []
    for name, key in scope.keys.items():
        if name not in present:
            only_name = bool(rest[1]) or is_quoted
            snippet = _snippet(name + ":" + key.example.replace("\n", "\n" + past_dash))
            completions.append(
                Completion(
                    name,
                    Kind.KEY,
                    span,
                    name if only_name else f"{name}: ",
                    None if only_name or cursor.in_flow else snippet,
                    key_doc(key),
                )
            )
    return completions


def _snippet(example: str) -> str:
    stops = count(1)
    escaped = re.sub(r"[$}\\]", r"\\\g<0>", example)
    return re.sub("«(.*?)»", lambda found: f"${{{next(stops)}:{found[1]}}}", escaped)


def _paths(
    text: str, cursor: Cursor, offset: int, paths: Iterable[str], *, as_key: bool = False
) -> list[Completion]:
    typed = text[cursor.start : offset]
    quote = typed[:1] if typed.startswith(('"', "'")) else ""
    option = re.match(r"(--?[\w-]+=)?", typed[len(quote) :])
    rest = re.match(r"""([^\s,:\]}"']*)(["']?\s*:)?""", text[offset : line_end(text, offset)])
    assert option is not None and rest is not None
    start, end = cursor.start + len(quote) + option.end(), offset + len(rest[1])
    ending = ": " if as_key and not (rest[2] or quote) else ""

    def completion(path: str) -> Completion:
        if quote:
            escaped = path.replace("'", "''") if quote == "'" else render.double_quoted(path)[1:-1]
            return Completion(path, Kind.FILE, Span(start, end), escaped)
        word = render.word(option[0] + path, flow=cursor.in_flow)
        if word == option[0] + path:
            return Completion(path, Kind.FILE, Span(start, end), path + ending)
        return Completion(path, Kind.FILE, Span(cursor.start, end), word + ending, prefix=option[0])

    # Editors filter more cleverly, but a long list must keep what is being typed.
    wanted = text[start:offset].lower()
    ordered = sorted(paths, key=lambda path: wanted not in path.lower())
    return list(map(completion, ordered[:MOST_COMPLETIONS]))


def _placeholders(text: str, cursor: Cursor, offset: int, docs: dict[str, str]) -> list[Completion]:
    opened = re.search(r"\{\{?[\w*./]*$", text[max(cursor.start, offset - 20) : offset])
    span = Span(offset, offset)
    if opened:
        # Editors close braces as they are typed.
        closed = re.match(r"\}{0,2}", text[offset : offset + opened[0].count("{")])
        span = Span(offset - len(opened[0]), offset + (closed.end() if closed else 0))
    before = text[cursor.start : span.start]
    is_plain = not (cursor.in_text or before.startswith(('"', "'")))
    # YAML would take bare braces here for a mapping.
    needs_quotes = is_plain and (cursor.in_flow or not before)

    def completion(name: str, doc: str) -> Completion:
        written = render.double_quoted(before + name) if needs_quotes else name
        snippet = _snippet(written.replace("/regex/", "/«regex»/")) if "regex" in name else None
        replaced = span._replace(start=cursor.start) if needs_quotes else span
        return Completion(name, Kind.VALUE, replaced, written, snippet, doc, before * needs_quotes)

    return [completion(name, doc) for name, doc in docs.items()]
