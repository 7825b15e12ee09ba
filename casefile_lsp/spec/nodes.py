"""A YAML tree in which every value is text as typed and knows where it stands."""

from collections.abc import Iterator

from casefile_lsp.text import Span

BINARY_TAG = "tag:yaml.org,2002:binary"


class Node:
    """Spans take in a node's anchor and tag.

    An alias is a copy of the node that it names, with the alias's own span and `origin` set.
    """

    __slots__ = ("anchor", "end", "origin", "start")

    start: int
    end: int
    anchor: str | None
    origin: "Node | None"

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Scalar(Node):
    __slots__ = ("style", "tag", "value")

    def __init__(
        self, value: str, style: str, start: int, end: int, tag: str | None, anchor: str | None
    ) -> None:
        self.value = value
        self.style = style
        """Empty for plain text, or one of `'`, `"`, `|` and `>`."""
        self.start = start
        self.end = end
        self.tag = tag
        self.anchor = anchor
        self.origin = None

    @property
    def is_block(self) -> bool:
        return self.style in ("|", ">") and self.origin is None

    @property
    def is_plain(self) -> bool:
        return not self.style and self.tag is None

    @property
    def is_empty(self) -> bool:
        return self.is_plain and not self.value


class Collection(Node):
    __slots__ = ("children", "flow")

    def __init__(self, flow: bool, start: int, end: int, anchor: str | None) -> None:
        self.children: list[Node] = []
        self.flow = flow
        self.start = start
        self.end = end
        self.anchor = anchor
        self.origin = None


class Sequence(Collection):
    __slots__ = ()


class Mapping(Collection):
    """Its children are keys and values in turn."""

    __slots__ = ("_by_name",)

    _by_name: dict[str, tuple[Scalar, Node]]

    @property
    def entries(self) -> Iterator[tuple[Node, Node]]:
        children = iter(self.children)
        return zip(children, children, strict=False)

    @property
    def by_name(self) -> dict[str, tuple[Scalar, Node]]:
        if not hasattr(self, "_by_name"):
            self._by_name = {}
            for key, value in self.entries:
                if isinstance(key, Scalar):
                    self._by_name.setdefault(key.value, (key, value))
        return self._by_name

    def get(self, name: str) -> Node | None:
        entry = self.by_name.get(name)
        return entry[1] if entry else None


def walk(node: Node) -> Iterator[Node]:
    """Every node as written, in order. An alias is not entered."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Collection) and node.origin is None:
            pending += reversed(node.children)
