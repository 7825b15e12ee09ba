"""Builds the tree from ruamel's events.

`load()` would retype scalars and `compose()` crashes on deep nesting, so depth, documents and
alias expansion are counted here.
"""

import copy
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import MarkedYAMLError

from casefile_lsp import limits
from casefile_lsp.problems import Code, Problem, replacement
from casefile_lsp.spec import syntax_errors
from casefile_lsp.spec.masking import Masked
from casefile_lsp.spec.nodes import Collection, Mapping, Node, Scalar, Sequence
from casefile_lsp.text import BOM, Span, line_end, line_start

_MOST_SYNTAX_ERRORS = 5
_TOP_LEVEL_KEY = r"\n(?=[\w./~][^:\n]*:\s)"
# What the C parser says of some valid YAML 1.2 that the much slower pure parser reads.
_C_PARSER_GAPS = "tab character|Unicode character escape|incompatible YAML|alphabetic or numeric"
_PURE_PARSER_CHARS = 2 * limits.MIB


class Tree(NamedTuple):
    root: Node | None
    problems: list[Problem]
    """With any, the tree holds only the entries that could be read."""


class _Anchored(NamedTuple):
    node: Node
    chars: int
    values: int
    height: int


class _RefusalError(Exception):
    def __init__(self, problem: Problem, complaint: str = "") -> None:
        self.problem = problem
        self.complaint = complaint


def read_tree(text: str) -> Tree:
    if len(text) > limits.FILE_BYTES:
        return Tree(None, [_too_large("is larger than 16 MiB", Span(0, 0))])
    if "\r" in text and "\n" not in text:
        whole, message = (
            Span(0, len(text)),
            "The file's lines end in CR alone. Save it with LF or CRLF.",
        )
        fix = replacement("End the lines with LF", whole, text.replace("\r", "\n"), certain=True)
        return Tree(None, [Problem(Code.YAML_SYNTAX, message, Span(0, text.index("\r")), (fix,))])
    root: Node | None = None
    problems: list[Problem] = []
    anchors: dict[str, _Anchored | None] = {}
    start = 1 if text.startswith(BOM) else 0
    while True:
        part, problem = _read_part(text, start, anchors)
        if root is None:
            root = part
        elif isinstance(root, Mapping) and isinstance(part, Mapping):
            root.children += part.children
            root.end = part.end
        if problem is None:
            return Tree(root, problems)
        problems.append(problem)
        # Go on at the next top-level key, so that one slip does not hide the rest of the file.
        resume = re.compile(_TOP_LEVEL_KEY).search(text, max(start, problem.span.start))
        if (
            resume is None
            or problem.code is not Code.YAML_SYNTAX
            or len(problems) == _MOST_SYNTAX_ERRORS
            or not (isinstance(root, Mapping) and not root.flow)
        ):
            return Tree(root, problems)
        start = resume.end()


def _read_part(
    text: str, start: int, anchors: dict[str, _Anchored | None]
) -> tuple[Node | None, Problem | None]:
    # Without an error, the C parser would read `[?x]` as a mapping.
    has_question = "?" in text and re.search(r"[\[,] *\?\S", text) is not None
    builder = _Builder(text, start, anchors, flow_punctuation=has_question)
    refusal = builder.build(_c_events)
    if refusal and re.search("unexpected ':'|flow", refusal.complaint):
        builder = _Builder(text, start, anchors, flow_punctuation=True)
        refusal = builder.build(_c_events)
    if refusal and re.search(_C_PARSER_GAPS, refusal.complaint) and len(text) < _PURE_PARSER_CHARS:
        pure = _Builder(text, start, anchors, flow_punctuation=True)
        second = pure.build(_pure_events)
        if second is None or second.problem.span.start > refusal.problem.span.end:
            builder, refusal = pure, second
    anchors |= builder.anchors
    if refusal is None:
        return builder.root, None
    return builder.readable_part(refusal.problem.span.start), refusal.problem


def _c_events(text: str) -> Callable[[], Any]:
    get_event: Callable[[], Any] = CParser(text).get_event
    return get_event


def _pure_events(text: str) -> Callable[[], Any]:
    stream = YAML(typ="safe", pure=True).parse(text)

    def get_event() -> Any:
        try:
            return next(stream, None)
        except (ValueError, OverflowError, AssertionError) as error:
            raise MarkedYAMLError(problem="an escape or directive is out of range") from error

    return get_event


class _Builder:
    def __init__(
        self,
        text: str,
        shift: int,
        anchors: dict[str, _Anchored | None],
        *,
        flow_punctuation: bool = False,
    ) -> None:
        self.text = text
        self.shift = shift
        self.masked = Masked(text[shift:], flow_punctuation=flow_punctuation)
        self.anchors = dict(anchors)
        self.documents = Sequence(False, 0, 0, None)
        self.open: list[Collection] = [self.documents]

    @property
    def root(self) -> Node | None:
        return self.documents.children[0] if self.documents.children else None

    def build(self, parser: Callable[[str], Callable[[], Any]]) -> _RefusalError | None:
        try:
            self._consume(parser(self.masked.text))
        except _RefusalError as refusal:
            return refusal
        except MarkedYAMLError as error:
            problem_at = self.shift + (error.problem_mark.index if error.problem_mark else 0)
            context_at = self.shift + error.context_mark.index if error.context_mark else problem_at
            context, complaint = error.context or "", error.problem or ""
            size = len(self.text)
            problem = syntax_errors.reword(
                self.text, context, complaint, min(context_at, size), min(problem_at, size)
            )
            return _RefusalError(problem, f"{context} {complaint}")
        return None

    def readable_part(self, error_at: int) -> Node | None:
        """The root without the entry that the error cut short."""
        root = self.root
        if not isinstance(root, Mapping):
            return None
        children = root.children
        broken_line = line_start(self.text, error_at)
        del children[len(children) // 2 * 2 :]
        while children and (children[-1] in self.open or children[-1].end > broken_line):
            del children[-2:]
        root.end = children[-1].end if children else root.start
        return root

    def _consume(self, get_event: Callable[[], Any]) -> None:
        """One loop with local state, since it runs on every keystroke."""
        shift, size = self.shift, len(self.text)
        restore = self.masked.restore if self.masked.hides_something else None
        siblings = self.documents.children
        chars = values = deepest = 0
        counts_at_opening: list[tuple[int, int, int]] = []
        while (event := get_event()) is not None:
            kind = type(event)
            start = event.start_mark.index + shift
            end = event.end_mark.index + shift
            if end > size:
                start, end = min(start, size), size
            if kind is events.ScalarEvent:
                value, style, anchor = event.value, event.style or "", event.anchor
                tag = None if event.ctag is None else str(event.tag)
                scalar = Scalar(
                    restore(value) if restore else value, style, start, end, tag, anchor
                )
                if style == '"' or style == "'":
                    self._check_quoted(scalar)
                siblings.append(scalar)
                chars += len(value)
                values += 1
                if anchor is not None:
                    self.anchors[anchor] = _Anchored(scalar, len(value), 1, 0)
            elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
                shape = Mapping if kind is events.MappingStartEvent else Sequence
                collection = shape(bool(event.flow_style), start, end, event.anchor)
                siblings.append(collection)
                self.open.append(collection)
                siblings = collection.children
                counts_at_opening.append((chars, values, deepest))
                deepest = len(counts_at_opening)
                values += 1
                if event.anchor is not None:
                    self.anchors[event.anchor] = None
            elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
                closed = self.open.pop()
                closed.end = end if closed.flow else max(closed.start, siblings[-1].end)
                siblings = self.open[-1].children
                chars_before, values_before, deepest_before = counts_at_opening.pop()
                if closed.anchor is not None and self.anchors[closed.anchor] is None:
                    height = deepest - len(counts_at_opening)
                    self.anchors[closed.anchor] = _Anchored(
                        closed, chars - chars_before, values - values_before, height
                    )
                deepest = max(deepest, deepest_before)
            elif kind is events.AliasEvent:
                named = self._resolve(event.anchor, Span(start, end))
                alias = copy.copy(named.node)
                alias.start, alias.end, alias.anchor, alias.origin = start, end, None, named.node
                siblings.append(alias)
                chars += named.chars
                values += named.values
                deepest = max(deepest, len(counts_at_opening) + named.height)
            elif kind is events.DocumentStartEvent and siblings:
                self._check_no_more(start)
                return
            if chars > limits.EXPANDED_TEXT or values > limits.VALUES or deepest > limits.NESTING:
                raise _RefusalError(_too_large(_excess(chars, values), Span(start, end)))

    def _resolve(self, name: str, span: Span) -> _Anchored:
        if name not in self.anchors:
            raise _RefusalError(syntax_errors.needs_quotes(self.text, span.start))
        named = self.anchors[name]
        if named is None:
            message = "This alias is inside the value that it names, so it would never end."
            raise _RefusalError(Problem(Code.YAML_SYNTAX, message, span))
        return named

    def _check_quoted(self, scalar: Scalar) -> None:
        text = self.text
        # ruamel lets a quote run on over unindented lines, where it would swallow whole keys.
        if text.find("\n", scalar.start, scalar.end) >= 0:
            in_block = len(self.open) > 1 and not self.open[1].flow
            if in_block and re.search(r"\n[^ \t\r\n]", text[scalar.start : scalar.end]):
                opening = text.index(scalar.style, scalar.start)
                raise _RefusalError(syntax_errors.unclosed_quote(text, opening))
        # JSON writes a character beyond U+FFFF as two escapes.
        if not scalar.value.isascii() and re.search("[\ud800-\udfff]", scalar.value):
            units = scalar.value.encode("utf-16", "surrogatepass")
            scalar.value = units.decode("utf-16", "surrogatepass")

    def _check_no_more(self, start: int) -> None:
        rest = self.text[start:].splitlines()
        if any(not re.fullmatch(r"(---|\.\.\.)?\s*(#.*)?", line) for line in rest):
            message = "A file holds one case. Move this one to its own file, or use `then`."
            span = Span(start, line_end(self.text, start))
            raise _RefusalError(Problem(Code.SEVERAL_DOCUMENTS, message, span))


def _excess(chars: int, values: int) -> str:
    if chars > limits.EXPANDED_TEXT:
        return "holds more than 16 MiB of text once its aliases are expanded"
    if values > limits.VALUES:
        return f"holds more than {limits.VALUES:,} values once its aliases are expanded"
    return f"nests more than {limits.NESTING} deep"


def _too_large(excess: str, span: Span) -> Problem:
    return Problem(Code.TOO_LARGE, f"The file {excess}, which is past the limit.", span)
