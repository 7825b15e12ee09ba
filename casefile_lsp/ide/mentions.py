"""Where a case mentions its fixtures: definition and references."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from casefile_lsp.core.loading import CaseFile
from casefile_lsp.model import KeyPath
from casefile_lsp.spec import keys, paths
from casefile_lsp.spec.keys import Shape
from casefile_lsp.spec.nodes import Mapping, Node, Scalar, Sequence
from casefile_lsp.spec.source_map import SourceMap
from casefile_lsp.text import Span, line_end, line_start

_LINE_AND_COLUMN = r"""(?:[:(]|", line )(\d{1,9})(?:[:,](\d{1,9}))?"""


class Role(Enum):
    KEY = auto()
    WORD = auto()
    COMMAND = auto()
    SHELL_LINE = auto()
    OUTPUT = auto()


class Site(NamedTuple):
    """A scalar that may mention fixtures."""

    node: Scalar
    role: Role
    in_flow: bool


class Mention(NamedTuple):
    site: Site
    within: Span
    """In the scalar's value."""
    span: Span


class Reference(NamedTuple):
    fixture: str
    span: Span
    line: int | None = None
    column: int | None = None


def mentions(file: CaseFile, fixture: str) -> list[Mention]:
    """In order, without the fixture's own key."""
    found = []
    for site in _sites(file.document.root, ()):
        if places := _places(file, site, fixture, site.node.value):
            source = SourceMap(file.text, site.node)
            found += [Mention(site, place, source.source_span(*place)) for place in places]
    return found


def reference_at(file: CaseFile, offset: int) -> Reference | None:
    for fixture, key in file.parsed.fixture_keys.items():
        if key.span.holds(offset):
            return Reference(fixture, key.span)
    site = next((s for s in _sites(file.document.root, ()) if s.node.span.holds(offset)), None)
    if site is None:
        return None
    source, value = SourceMap(file.text, site.node), site.node.value
    at = source.value_offset(offset) or 0
    start = line_start(value, at)
    line = value[start : line_end(value, at)]
    for fixture in sorted(file.case.fixtures, key=len, reverse=True):
        for place in _places(file, site, fixture, line):
            position = re.compile(_LINE_AND_COLUMN).match(line, place.end)
            if place.start <= at - start <= (position.end() if position else place.end):
                numbers = [int(n) for n in position.groups() if n] if position else []
                span = source.source_span(start + place.start, start + place.end)
                return Reference(fixture, span, *numbers)
    return None


def definition(file: CaseFile, offset: int) -> Span | None:
    """The fixture's key, or for `a.ts:3` that line of the fixture."""
    reference = reference_at(file, offset)
    if reference is None:
        return None
    key, root = file.parsed.fixture_keys[reference.fixture], file.document.root
    content = root.get(key.value) if isinstance(root, Mapping) else None
    if reference.line and isinstance(content, Scalar):
        content = content.origin if isinstance(content.origin, Scalar) else content
        lines = content.value.removesuffix("\n").split("\n")
        if reference.line <= len(lines):
            start = sum(map(len, lines[: reference.line - 1])) + reference.line - 1
            width = len(lines[reference.line - 1])
            column = min(max((reference.column or 1) - 1, 0), width)
            return SourceMap(file.text, content).source_span(start + column, start + width)
    return key.span


def _places(file: CaseFile, site: Site, fixture: str, text: str) -> list[Span]:
    if fixture not in text:
        return []
    if site.role in (Role.KEY, Role.WORD):
        whole = paths.canonical_or_none(text)
        if whole == fixture:
            return [Span(text.rindex(fixture), text.rindex(fixture) + len(fixture))]
        if site.role is Role.KEY or whole in file.case.fixtures:
            return []
    before = r"(?:(?<![\w./~-])(?:\./)?|\}\}/|\[[\d;]*m)"
    pattern = rf"{before}({re.escape(fixture)})(?![\w/-]|\.\w)"
    places = (Span(*found.span(1)) for found in re.finditer(pattern, text))
    longer = [other for other in file.case.fixtures if fixture in other and other != fixture]
    return [
        place
        for place in places
        if _names_a_file(file, site.role, text, place)
        and not any(text.startswith(name, place.start - name.index(fixture)) for name in longer)
    ]


def _names_a_file(file: CaseFile, role: Role, text: str, place: Span) -> bool:
    start = line_start(text, place.start)
    line = text[start : line_end(text, place.end)]
    name, before = text[place.start : place.end], text[start : place.start]
    if role is Role.OUTPUT:
        contents = (*file.case.fixtures.values(), *(step.stdin for step in file.case.steps))
        echo = line.encode(errors="replace")
        if line != name and any(echo in content for content in contents):
            return False  # The program only repeats its input.
    if "." in name or "/" in name or before.endswith("./"):
        return True
    # A bare word is only by chance a file's name in prose, or where a command belongs.
    if role is Role.OUTPUT:
        return re.compile(_LINE_AND_COLUMN).match(text, place.end) is not None
    return role is not Role.COMMAND and not re.search(r"(^|[;&|(])\s*$", before)


def _sites(node: Node | None, path: KeyPath, in_flow: bool = False) -> Iterator[Site]:
    if node is None or node.origin:
        return
    if isinstance(node, Scalar):
        if path and node.tag is None:
            yield Site(node, _role(path), in_flow)
    elif isinstance(node, Sequence):
        for item in node.children:
            yield from _sites(item, (*path, 0), node.flow)
    elif isinstance(node, Mapping):
        is_after = keys.meaning_at(path, keys.CASE)[0] is Shape.FILES
        for name, (key, value) in node.by_name.items():
            if is_after and not key.origin:
                yield Site(key, Role.KEY, node.flow)
            if path or (name in keys.CASE.keys and name not in ("skip", "xfail")):
                yield from _sites(value, (*path, name), node.flow)


def _role(path: KeyPath) -> Role:
    if path[-1] == "command":
        return Role.COMMAND
    if path[-2:] in (("args", 0), ("command", 0), ("run", 0)) or path[-2:-1] == ("env",):
        return Role.WORD
    in_list_of_lines = path[-2:] in (("setup", 0), ("calls", 0), ("run", "like"))
    return Role.SHELL_LINE if in_list_of_lines or path[-1] == "run" else Role.OUTPUT
