"""Changes values in a file by span edits, so that comments and layout stay."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from casefile_lsp.model import KeyPath
from casefile_lsp.spec import render
from casefile_lsp.spec.comments import comments_in
from casefile_lsp.spec.document import Document, Place
from casefile_lsp.spec.nodes import BINARY_TAG, Collection, Mapping, Node, Scalar, Sequence, walk
from casefile_lsp.spec.render import Layout, Value
from casefile_lsp.spec.source_map import body_start, content_end
from casefile_lsp.spec.tree import read_tree
from casefile_lsp.spec.values import is_null
from casefile_lsp.text import (
    Edit,
    Span,
    apply_edits,
    column,
    insertion,
    line_end,
    line_start,
    newline_of,
    next_line,
)

_KEY_ORDER = ("stdout", "stderr", "exit_code", "after", "calls", "then")


class Kept(NamedTuple):
    """An item of a list that stays as it is written."""

    position: int
    changed: tuple[str, Value] | None = None
    """One of its keys, and that key's new value."""


class Relisting(NamedTuple):
    items: list[Kept | Value]


Changes = dict[KeyPath, Value | Relisting]
"""New values by path. What does not exist yet is added."""


def rewrite(document: Document, changes: Changes) -> str:
    """No other value changes: an alias that shares a changed value is written out first."""
    old, newline = document.text, newline_of(document.text)
    lacks_newline = not old.endswith("\n")
    if lacks_newline:
        document = _with_text(document, old + newline)
    if unsharing := list(_Editor(document, lacks_newline).unshare(changes)):
        document = _with_text(document, apply_edits(document.text, unsharing))
    new = apply_edits(document.text, _Editor(document, lacks_newline).edits(changes))
    return new.removesuffix(newline) if lacks_newline else new


def _with_text(document: Document, text: str) -> Document:
    return document._replace(text=text, root=read_tree(text).root)


def value_of(node: Node, *, is_word: bool = False) -> Value:
    if isinstance(node, Mapping):
        return {name: value_of(value) for name, (_, value) in node.by_name.items()}
    if isinstance(node, Sequence):
        return [value_of(item, is_word=True) for item in node.children]
    assert isinstance(node, Scalar)
    if node.tag == BINARY_TAG:
        return base64.b64decode(node.value)
    if is_null(node):
        return None
    return node.value if is_word or "\n" not in node.value else node.value.encode()


class _Editor:
    def __init__(self, document: Document, loses_last_newline: bool) -> None:
        self.loses_last_newline = loses_last_newline
        self.document = document
        self.text = document.text
        self.newline = newline_of(self.text)
        root = document.root
        first_key = root.children[0] if isinstance(root, Mapping) and root.children else None
        self.json_style = isinstance(first_key, Scalar) and first_key.style == '"'
        self.indent = self._usual_indent()

    def unshare(self, changes: Changes) -> Iterator[Edit]:
        root = self.document.root
        if root is None or "*" not in self.text:
            return
        touched = {id(root)}
        for path in changes:
            trail = self.document.trail(path)
            touched.update(id(place.node) for place in trail)
            if len(trail) == len(path):
                touched.update(id(node) for node in walk(trail[-1].node))
        for parent in walk(root):
            if isinstance(parent, Collection) and not parent.origin:
                for index, node in enumerate(parent.children):
                    if node.origin and (id(node) in touched or id(node.origin) in touched):
                        yield self._write_out(parent, index)

    def _write_out(self, parent: Collection, index: int) -> Edit:
        node = parent.children[index]
        key = parent.children[index - 1] if isinstance(parent, Mapping) and index % 2 else None
        if isinstance(key, Scalar):
            return self.replace(Place(parent, key, node), value_of(node))
        return Edit(node.span, render.flow_value(value_of(node, is_word=True)))

    def edits(self, changes: Changes) -> list[Edit]:
        edits: list[Edit] = []
        additions: dict[KeyPath, dict[str, Value]] = defaultdict(dict)
        for path, change in changes.items():
            trail = self.document.trail(path)
            exists = len(trail) == len(path)
            if isinstance(change, Relisting):
                if exists and isinstance(trail[-1].node, Sequence) and trail[-1].node.children:
                    edits += self._relist(trail[-1], trail[-1].node, change.items)
                    continue
                change = [item for item in change.items if not isinstance(item, Kept)]
            if exists:
                edits.append(self.replace(trail[-1], change))
            else:
                _put(additions[path[: len(trail)]], path[len(trail) :], change)
        # A nested mapping may end where its parent does, so its additions come first.
        for path in sorted(additions, key=len, reverse=True):
            edits += self._add(path, additions[path])
        return edits

    def replace(self, place: Place, value: Value) -> Edit:
        """For the value of a key."""
        parent, key, node = place
        assert key is not None
        text = self.text
        colon = re.compile(r"\s*:").match(text, key.end)
        anchor = f" &{node.anchor}" if node.anchor and isinstance(node, Scalar) else ""
        if parent.flow:
            written = render.flow_value(value, json_style=self.json_style)
            if colon is None:
                return insertion(key.end, f": {written}")
            if node.start == node.end:
                return insertion(colon.end(), f" {written}")
            return Edit(node.span, f"{anchor} {written}".lstrip())
        start = colon.end() if colon else key.end
        end = line_end(text, max(content_end(text, node), start))
        key_column = column(text, key.start)
        layout = self._layout(key_column, end, self._block_indent(node, key_column))
        lines = render.block_value(value, layout)
        lines[0] = anchor + lines[0]
        comments = comments_in(text, Span(start, end), node)
        if comments:
            # A comment cannot stand inside quotes that go on over several lines.
            lines[-1 if lines[0].endswith("\\") else 0] += _spaced(comments[0])
            lines += [" " * key_column + comment.lstrip() for comment in comments[1:]]
        return Edit(Span(start, end), self.newline.join(lines))

    def _add(self, path: KeyPath, entries: dict[str, Value]) -> Iterator[Edit]:
        mapping = self.document.find(path)
        if not (isinstance(mapping, Mapping) and mapping.children):
            last = self.document.trail(path)[-1] if path else None
            if last and last.key:
                yield self.replace(last, entries)
            elif mapping is not None:
                yield Edit(mapping.span, render.flow_value(entries))
        elif mapping.flow:
            written = render.flow_entries(entries, json_style=self.json_style)
            end = mapping.children[-1].end
            yield insertion(end, " " * self.text.endswith(":", 0, end) + f", {written}")
        else:
            key_column = column(self.text, mapping.children[0].start)
            is_step = path[-1:] != ("after",)
            last_value = mapping.children[-1]
            for name in sorted(entries, key=_rank) if is_step else entries:
                above = _value_above(mapping, name) if is_step else last_value
                end = line_end(self.text, content_end(self.text, above))
                layout = self._layout(key_column, end)
                lines = render.block_entries({name: entries[name]}, layout)
                yield self._lines_after(end, lines)

    def _relist(self, place: Place, old: Sequence, items: list[Kept | Value]) -> Iterator[Edit]:
        text = self.text
        if old.flow:
            written = [
                self._kept(old, item, old.children[item.position].span)
                if isinstance(item, Kept)
                else render.flow_value(item, json_style=self.json_style)
                for item in items
            ]
            opening = body_start(text, old)
            yield Edit(Span(opening, old.end), f"[{', '.join(written)}]")
            if comments := comments_in(text, old.span, old):
                margin = " " * column(text, place.key.start if place.key else opening)
                end = line_end(text, old.end)
                yield self._lines_after(end, [margin + comment.lstrip() for comment in comments])
            return
        if not items:
            yield self.replace(place, [])
            return
        dash = body_start(text, old)
        dash = dash if text.startswith("-", dash) else text.index("-", dash)
        dash_column = column(text, dash)
        # Each item takes along the comments above it.
        ends = [line_end(text, content_end(text, item)) for item in old.children]
        starts = [line_start(text, dash), *(next_line(text, end) for end in ends[:-1])]
        kept = {item.position for item in items if isinstance(item, Kept)}
        orphans: dict[int | None, list[str]] = defaultdict(list)
        heir = None
        for position, node in enumerate(old.children):
            if position in kept:
                heir = position
            else:
                found = comments_in(text, Span(starts[position], ends[position]), node)
                orphans[heir] += [" " * dash_column + comment.lstrip() for comment in found]
        lines = orphans[None]
        layout = Layout(dash_column, self.indent, allow_blocks=False)
        for item in items:
            if isinstance(item, Kept):
                lines += [
                    self._kept(old, item, Span(starts[item.position], ends[item.position])),
                    *orphans[item.position],
                ]
            else:
                lines += render.block_item(item, layout)
        yield Edit(Span(starts[0], ends[-1]), self.newline.join(lines))

    def _kept(self, items: Sequence, item: Kept, span: Span) -> str:
        node = items.children[item.position]
        if not (item.changed and isinstance(node, Mapping)):
            return self.text[span.start : span.end]
        name, value = item.changed
        (start, end), new = self.replace(Place(node, *node.by_name[name]), value)
        return self.text[span.start : start] + new + self.text[end : span.end]

    def _lines_after(self, end: int, lines: list[str]) -> Edit:
        """`end` is the end of a line."""
        return insertion(next_line(self.text, end), self.newline.join([*lines, ""]))

    def _layout(self, key_column: int, end: int, indent: int | None = None) -> Layout:
        """What a value that ends at `end` may be, given the lines that follow."""
        indent = indent or self.indent
        start = next_line(self.text, end)
        following = re.compile(r"[ \r\n]*").match(self.text, start)
        assert following is not None
        margin = following[0].rpartition("\n")[2]
        blank_lines = following[0].removesuffix(margin)
        tab = self.text.startswith("\t", following.end())
        is_comment = self.text.startswith("#", following.end())
        at_end = following.end() == len(self.text)
        would_be_content = (
            " " * (key_column + indent + 1) in blank_lines
            or tab
            or (len(margin) >= key_column + indent and (is_comment or at_end))
        )
        return Layout(
            key_column,
            indent,
            allow_blocks=not would_be_content,
            allow_kept_newlines=not blank_lines
            and not (at_end and (margin or self.loses_last_newline)),
        )

    def _block_indent(self, node: Node, key_column: int) -> int | None:
        if not (isinstance(node, Scalar) and node.is_block and node.value.strip()):
            return None
        source = self.text[next_line(self.text, body_start(self.text, node)) : node.end]
        indent = _first_margin(source) - _first_margin(node.value) - key_column
        return indent if 0 < indent < 10 else None

    def _usual_indent(self) -> int:
        root = self.document.root
        for key, value in root.entries if isinstance(root, Mapping) else ():
            if indent := self._block_indent(value, column(self.text, key.start)):
                return indent
        return 2


def _first_margin(text: str) -> int:
    first = len(text) - len(text.lstrip(" \r\n"))
    return first - (text.rfind("\n", 0, first) + 1)


def _spaced(comment: str) -> str:
    return comment if comment[0] in " \t" else f" {comment}"


def _rank(name: str) -> int:
    return _KEY_ORDER.index(name) if name in _KEY_ORDER else -1


def _value_above(step: Mapping, name: str) -> Node:
    """The value after which a new key reads most naturally."""
    values = [value for other, (_, value) in step.by_name.items() if _rank(other) <= _rank(name)]
    return values[-1] if values else step.children[-1]


def _put(entries: dict[str, Value], path: KeyPath, value: Value) -> None:
    for name in path[:-1]:
        nested = entries.setdefault(str(name), {})
        assert isinstance(nested, dict)
        entries = nested
    entries[str(path[-1])] = value
