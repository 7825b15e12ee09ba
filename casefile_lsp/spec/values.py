"""Reads the values that cases and configs share, reporting each one that is malformed."""

import binascii
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from casefile_lsp import limits, patterns
from casefile_lsp.display import quoted
from casefile_lsp.model import Env, Words
from casefile_lsp.problems import Code, Fix, Problem, Related, replacement
from casefile_lsp.spec import render, spelling
from casefile_lsp.spec.keys import Key, Scope, Shape
from casefile_lsp.spec.nodes import BINARY_TAG, Collection, Mapping, Node, Scalar, Sequence
from casefile_lsp.spec.source_map import entry_lines, head_span
from casefile_lsp.text import line_end, line_start, place
from casefile_lsp.words import split_words

_STANDARD_TAGS = "tag:yaml.org,2002:"
_STATUSES = range(-(2**31), 2**32) if os.name == "nt" else range(256)

Read = Callable[[Node, str], Any]
"""Takes a node and what to call it in a message; gives None for a malformed value."""


class ValueReader:
    def __init__(self, text: str) -> None:
        self.source = text
        self.problems: list[Problem] = []
        self._regex_instructions = 0
        self._respelt: set[tuple[int, str]] = set()
        self.blame: Scalar | None = None
        """The key being read, which stands in for a value that has no text to mark."""

    def reader_for(self, shape: Shape) -> Read:
        """Each shape is read by the method of its name."""
        read: Read = getattr(self, shape.name.lower())
        return read

    @property
    def has_said_enough(self) -> bool:
        """Nobody reads so many problems, and looking for more is slow."""
        return len(self.problems) >= limits.SOUGHT_PROBLEMS

    def report(
        self, code: Code, node: Node, message: str, *fixes: Fix, first: Node | None = None
    ) -> None:
        if self.has_said_enough:
            return
        span = head_span(self.source, self.blame if self.blame and node.start == node.end else node)
        related = None
        if first is not None:
            related = Related(head_span(self.source, first), "The other one is here.")
            message = message.replace("{line}", str(place(self.source, first.start)[0]))
        self.problems.append(Problem(code, message, span, fixes, related))

    # Mappings

    def entries(self, node: Mapping) -> Iterator[tuple[Scalar, Node]]:
        seen: dict[str, Scalar] = {}
        for key, value in node.entries:
            if self.has_said_enough:
                return
            if not isinstance(key, Scalar):
                self.report(Code.WRONG_TYPE, key, "A key must be text. Put it in quotes.")
            elif (first := seen.setdefault(key.value, key)) is not key:
                message = f"{quoted(key.value)} is already set on line {{line}}. Remove one."
                fixes = self._removal(key, value, node.get(key.value))
                self.report(Code.DUPLICATE_KEY, key, message, *fixes, first=first)
            else:
                self.blame = key
                yield key, value

    def _removal(self, key: Scalar, value: Node, first: Node | None) -> list[Fix]:
        """For a duplicate that only says the same again."""
        lines = entry_lines(self.source, key, value)
        if lines and isinstance(value, Scalar) and isinstance(first, Scalar) and not value.anchor:
            is_same = (value.value, value.tag) == (first.value, first.tag)
            certain = "#" not in self.source[lines.start : lines.end]
            return [replacement("Remove the repeat", lines, "", certain=certain)] * is_same
        return []

    def fields(
        self, node: Mapping, scope: Scope, other: Callable[[Scalar, Node], None] | None = None
    ) -> dict[str, Any]:
        """The well-formed values of the scope's keys. `other` takes the remaining entries."""
        found = {}
        for key, value in self.entries(node):
            if known := scope.keys.get(key.value):
                if (read := self.reader_for(known.shape)(value, f"`{known.name}`")) is not None:
                    found[known.name] = read
            elif other:
                other(key, value)
            else:
                self.unknown_key(key, node, scope)
        return found

    def unknown_key(self, key: Scalar, parent: Mapping, scope: Scope, advice: str = "") -> None:
        meant = spelling.nearest_key(key.value, scope.keys)
        message = f"{quoted(key.value)} is not a key of {scope.noun}. "
        if meant is None:
            message += advice or "It takes " + ", ".join(f"`{k}`" for k in scope.keys) + "."
            self.report(Code.UNKNOWN_KEY, key, message)
        else:
            fix = self.respelling(key, scope.keys[meant], parent)
            self.report(Code.UNKNOWN_KEY, key, f"{message}Did you mean `{meant}`?", fix)

    def respelling(self, key: Scalar, meant: Key, parent: Mapping, *, certain: bool = True) -> Fix:
        written = f"{key.style}{meant.name}{key.style}"
        is_taken = meant.name in parent.by_name or (id(parent), meant.name) in self._respelt
        self._respelt.add((id(parent), meant.name))
        # Turning a fixture into `skip` or `xfail` would hide a failure.
        certain = certain and not is_taken and meant.shape is not Shape.REASON
        if certain := certain and spelling.is_surely(key.value, meant.name):
            trial = type(self)(self.source)
            trial.reader_for(meant.shape)(parent.by_name[key.value][1], meant.name)
            certain = not trial.problems
        return replacement(f"Change to `{meant.name}`", key.span, written, certain=certain)

    def mapping(self, node: Node, what: str, example: str) -> Mapping | None:
        if isinstance(node, Mapping):
            return node
        if isinstance(node, Scalar) and node.is_empty:
            return Mapping(False, node.start, node.end, None)
        self.report(Code.WRONG_TYPE, node, f"{what} must be a mapping, such as `{example}`.")
        return None

    def items(self, node: Node, what: str, *, split: bool = False) -> list[Node]:
        if isinstance(node, Sequence):
            return node.children
        if isinstance(node, Mapping):
            message = f"{what} must be a list. Start each item with `- `."
            self.report(Code.WRONG_TYPE, node, message)
        elif isinstance(node, Scalar) and not node.is_empty:
            line = node.value.strip()
            words = (split and split_words(line)) or line.split("\n")
            listed = render.flow_value([*words])
            certain = node.is_plain and len(line.split()) == 1
            fixes = [replacement("Make it a list", node.span, listed, certain=certain)]
            message = f"{what} must be a list. Write {quoted(listed)}."
            self.report(Code.WRONG_TYPE, node, message, *([] if node.is_block else fixes))
        return []

    # Scalars

    def scalar(self, node: Node, what: str) -> Scalar | None:
        if not isinstance(node, Scalar):
            self._not_text(node, what)
        elif node.tag is not None and not node.tag.startswith(_STANDARD_TAGS):
            message = "YAML reads a leading `!` as a tag and drops it. Put the value in quotes."
            self.report(Code.INVALID_VALUE, node, message)
        elif not node.value.isascii() and re.search("[\ud800-\udfff]", node.value):
            message = f"{what} holds half of a surrogate pair. For raw bytes, use `!!binary`."
            self.report(Code.INVALID_VALUE, node, message)
        else:
            return node
        return None

    def _not_text(self, node: Node, what: str) -> None:
        kind = "a mapping" if isinstance(node, Mapping) else "a list"
        message = f"{what} must be text, but YAML reads this as {kind}. "
        starts_its_line = not self.source[line_start(self.source, node.start) : node.start].strip()
        is_inline = not starts_its_line or (isinstance(node, Collection) and node.flow)
        if is_inline and node.origin is None and node.end <= line_end(self.source, node.start):
            written = render.double_quoted(self.source[node.start : node.end])
            is_pair = isinstance(node, Collection) and not node.flow
            fix = replacement("Put it in quotes", node.span, written, certain=is_pair)
            self.report(Code.WRONG_TYPE, node, f"{message}Write {quoted(written)}.", fix)
        else:
            advice = "Put `|` after the key to make it text."
            if what == "A fixture" and isinstance(node, Mapping):
                advice += " For several files, give each its own top-level key: its path."
            self.report(Code.WRONG_TYPE, node, message + advice)

    def text(self, node: Node, what: str) -> bytes | None:
        scalar = self.scalar(node, what)
        if scalar is None:
            return None
        if scalar.tag != BINARY_TAG:
            return scalar.value.encode()
        try:
            return binascii.a2b_base64("".join(scalar.value.split()), strict_mode=True)
        except ValueError:
            self.report(Code.INVALID_VALUE, node, "`!!binary` must be followed by base64.")
            return None

    def word(self, node: Node, what: str) -> str | None:
        """Text that is handed to the operating system."""
        content = self.text(node, what)
        if content is not None and b"\0" in content:
            self.report(Code.INVALID_VALUE, node, f"{what} cannot hold a NUL character.")
            return None
        return None if content is None else content.decode("utf-8", "surrogateescape")

    def words(self, node: Node, what: str) -> Words:
        items = self.items(node, what, split=what != "`setup`")
        return tuple([self.word(item, f"An item of {what}") or "" for item in items])

    def command(self, node: Node, what: str) -> Words | None:
        known_problems = len(self.problems)
        if isinstance(node, Sequence):
            words: Words | None = self.words(node, what)
        elif (words := split_words(self.word(node, what) or "")) is None:
            self.report(Code.INVALID_VALUE, node, f"{what} has a quote that is never closed.")
        if len(self.problems) == known_problems and not (words and words[0]):
            self.report(Code.INVALID_VALUE, node, f"{what} must name a program.")
        return words if len(self.problems) == known_problems else None

    def env(self, node: Node, what: str) -> Env | None:
        is_plain = isinstance(node, Scalar) and node.is_plain
        if is_plain and (pair := re.fullmatch(r"(\w+)=(\S*)", self.source[node.start : node.end])):
            written = render.flow_value({pair[1]: pair[2]})
            fix = replacement("Make it a mapping", node.span, written, certain=True)
            self.report(
                Code.WRONG_TYPE, node, f"{what} must be a mapping. Write {quoted(written)}.", fix
            )
            return None
        mapping = self.mapping(node, what, "{NAME: value}")
        if mapping is None:
            return None
        variables = []
        for key, value in self.entries(mapping):
            name = self.word(key, "A variable's name")
            if name is not None and (
                not name or "=" in name or (":" in name and key.end >= value.end)
            ):
                message = f"{quoted(name)} cannot name a variable. Write `NAME: value`."
                self.report(Code.INVALID_VALUE, key, message)
            elif name is not None:
                variables.append((name, None if is_null(value) else self.word(value, quoted(name))))
        return tuple(variables)

    def regex_problem(self, *sources: bytes) -> tuple[Code, str] | None:
        for source in sources:
            if self._regex_instructions > limits.REGEX_INSTRUCTIONS:
                return Code.TOO_LARGE, "The file's regular expressions are too large together."
            try:
                self._regex_instructions += 50 + patterns.compile_regex(source).programsize
            except patterns.PatternError as error:
                self._regex_instructions += limits.REGEX_INSTRUCTIONS // 20
                return Code.INVALID_PATTERN, (
                    f"This regular expression is not valid: {quoted(str(error))}. "
                    "The syntax is RE2's, without lookaround or backreferences."
                )
        return None

    def seconds(self, node: Node, what: str) -> float | None:
        written = node.value if isinstance(node, Scalar) else ""
        is_number = re.fullmatch(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", written)
        if is_number and 0 < float(written) <= limits.TIMEOUT_SECONDS:
            return float(written)
        fixes = []
        if with_unit := re.fullmatch(r"([0-9.]+) ?s", written):
            fixes.append(replacement("Drop the unit", node.span, with_unit[1], certain=True))
        message = f"{what} must be a number of seconds, above 0 and at most a week, such as `2.5`."
        self.report(Code.INVALID_VALUE if is_number else Code.WRONG_TYPE, node, message, *fixes)
        return None

    def status(self, node: Node, what: str) -> int | None:
        written = node.value if isinstance(node, Scalar) else ""
        is_number = re.fullmatch(r"-?[0-9]{1,10}", written)
        if is_number and int(written) in _STATUSES:
            return int(written) % 2**32
        message = f"{what} must be a whole number from 0 to 255."
        self.report(Code.INVALID_VALUE if is_number else Code.WRONG_TYPE, node, message)
        return None


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and node.is_plain and node.value == "null"
