"""A parsed file, and the way from a key path to its place in the text."""

import re
from bisect import bisect_right
from typing import NamedTuple

from casefile_lsp.model import KeyPath
from casefile_lsp.spec.nodes import Collection, Mapping, Node, Scalar, Sequence
from casefile_lsp.spec.source_map import head_span
from casefile_lsp.text import Span, line_end


class Place(NamedTuple):
    parent: Collection
    key: Scalar | None
    """None for an item of a list."""
    node: Node


class Document(NamedTuple):
    text: str
    root: Node | None
    is_whole: bool
    """False after a syntax error, when `root` holds only what could be read."""
    spellings: dict[KeyPath, str]
    """The keys under `after` that are not written in their canonical form."""

    def trail(self, path: KeyPath) -> list[Place]:
        """The places along the path, as far as it exists."""
        places: list[Place] = []
        node = self.root
        for depth, name in enumerate(path, 1):
            if isinstance(node, Sequence) and isinstance(name, int) and name < len(node.children):
                places.append(Place(node, None, node.children[name]))
            elif isinstance(node, Mapping) and isinstance(name, str):
                entry = node.by_name.get(self.spellings.get(path[:depth], name))
                if entry is None:
                    break
                places.append(Place(node, *entry))
            else:
                break
            node = places[-1].node
        return places

    def find(self, path: KeyPath) -> Node | None:
        if not path:
            return self.root
        trail = self.trail(path)
        return trail[-1].node if len(trail) == len(path) else None

    def at(self, offset: int) -> tuple[KeyPath, Place] | None:
        """The innermost entry or item that holds the offset, with its path as written."""
        path: KeyPath = ()
        name: str | int
        found = None
        node = self.root
        while isinstance(node, Collection) and node.origin is None:
            index = bisect_right(node.children, offset, key=lambda child: child.start) - 1
            if index < 0:
                break
            if isinstance(node, Mapping):
                key, value = node.children[index // 2 * 2 :][:2]
                if not isinstance(key, Scalar):
                    break
                name, place = key.value, Place(node, key, value)
            else:
                name, place = index, Place(node, None, node.children[index])
            if offset > place.node.end:
                break
            path, node = (*path, name), place.node
            found = path, place
        return found

    @property
    def headline(self) -> Span:
        """The first key, where anything about the whole file is marked."""
        if isinstance(self.root, Mapping) and self.root.children:
            return head_span(self.text, self.root.children[0])
        start = self.root.start if self.root and self.root.start < self.root.end else 0
        return Span(start, line_end(self.text, start))

    def label_span(self, path: KeyPath) -> Span:
        """The key or item at the path, or the nearest one above it that exists."""
        trail = self.trail(path)
        if not trail:
            return self.headline
        # Past an alias, positions belong to the anchor, which may be another expectation's.
        last = next((place for place in trail if place.node.origin), trail[-1])
        return head_span(self.text, last.key or last.node)

    @property
    def description(self) -> str:
        """The leading comment."""
        header = re.match(r"\ufeff?(?:[ \t]*(?:---[ \t]*)?\r?\n)*((?:#.*\n?)*)", self.text)
        lines = header[1].split("\n") if header else []
        return " ".join(line.lstrip("#").strip() for line in lines).strip()
