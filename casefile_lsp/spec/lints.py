"""Warnings for what YAML does silently, and for patterns that do not mean what they seem to."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from casefile_lsp import limits, patterns
from casefile_lsp.display import quoted
from casefile_lsp.problems import Code, Fix, Problem, replacement
from casefile_lsp.spec import keys, paths, render, spelling
from casefile_lsp.spec.case_reader import ParsedCase
from casefile_lsp.spec.document import Document
from casefile_lsp.spec.nodes import Collection, Mapping, Node, Scalar, Sequence, walk
from casefile_lsp.spec.source_map import SourceMap, head_span
from casefile_lsp.text import Span, column, insertion, line_end, next_line
from casefile_lsp.words import split_words

_SHELL_OPERATORS = frozenset(["|", "||", "&&", ">", ">>", "<", "2>&1", "2>", "2>/dev/null"])
_NEAR_WILDCARD = r"\{\{(?: +(?:\*|\.\.\.|cwd) *|(?:\*|\.\.\.|cwd) +|\.\.\.|\.\*|\.\.|…)\}\}"
_MOST_COMPARED_NAMES = 20_000


def lint_case(parsed: ParsedCase) -> list[Problem]:
    document = parsed.document
    if not isinstance(document.root, Mapping):
        return []
    found = [
        _cut_values(document),
        _unindented_lines(parsed, document.root),
        _near_fixtures(parsed, document.root),
        *(_step_lints(document.text, step) for step in step_nodes(document.root)),
    ]
    return [problem for lint in found for problem in islice(lint, limits.SHOWN_PROBLEMS)]


def lint_config(document: Document) -> list[Problem]:
    if not isinstance(document.root, Mapping):
        return []
    return [*_cut_values(document), *_command_lints(document.text, document.root.get("command"))]


def step_nodes(root: Mapping) -> list[Mapping]:
    then = root.get("then")
    later = then.children if isinstance(then, Sequence) else []
    return [root, *(step for step in later if isinstance(step, Mapping) and not step.origin)]


def _step_lints(text: str, step: Mapping) -> Iterator[Problem]:
    yield from _command_lints(text, step.get("command"))
    for name in ("args", "setup", "calls"):
        yield from _split_arguments(text, step.get(name))
    after = step.get("after")
    files = after.children[1::2] if isinstance(after, Mapping) else []
    for expectation in (step.get("stdout"), step.get("stderr"), *files):
        if isinstance(expectation, Mapping) and not expectation.origin:
            pattern = expectation.get("like")
            if isinstance(pattern, Scalar):
                yield from _pattern_lints(text, pattern)


def _command_lints(text: str, command: Node | None) -> Iterator[Problem]:
    yield from _split_arguments(text, command)
    if isinstance(command, Scalar):
        found = _SHELL_OPERATORS.intersection(command.value.split())
        if found := found and found.intersection(split_words(command.value) or ()):
            message = (
                f"`command` does not pass through a shell, so `{min(found)}` is a plain argument. "
                "For shell syntax, write `[sh, -c, '…']`."
            )
            yield Problem(Code.SHELL_SYNTAX, message, head_span(text, command))


def _split_arguments(text: str, node: Node | None) -> Iterator[Problem]:
    if not (isinstance(node, Sequence) and node.flow and not node.origin):
        return
    groups: list[list[Scalar]] = []
    for item in node.children:
        if isinstance(item, Scalar) and item.is_plain and not (item.origin or item.anchor):
            if groups and groups[-1][-1].end + 1 == item.start and not item.value.startswith("-"):
                groups[-1].append(item)
            else:
                groups.append([item])
    for group in groups:
        # `[a,b,c]` is only a tight style, but `[--select=E,F]` and `[-k, 1,2]` are slips.
        is_tight_style = len(group) == len(node.children) and not group[0].value.startswith("-")
        if len(group) > 1 and ("=" in group[0].value or not is_tight_style):
            span = Span(group[0].start, group[-1].end)
            whole = render.double_quoted(text[span.start : span.end])
            yield Problem(
                Code.COMMA_SPLITS_ARGUMENT,
                f"The comma makes this {len(group)} arguments. For one, write {quoted(whole)}.",
                span,
                (
                    replacement("Make it one argument", span, whole),
                    Fix("Keep them apart", tuple(insertion(item.start, " ") for item in group[1:])),
                ),
            )


def _cut_values(document: Document) -> Iterator[Problem]:
    text = document.text
    if document.root is None or "#" not in text:
        return
    comment = re.compile(r"[ \t]+#(?=[^\s#])")
    for parent in walk(document.root):
        if not isinstance(parent, Collection) or parent.flow or parent.origin:
            continue
        is_list = isinstance(parent, Sequence)
        for node in parent.children if is_list else parent.children[1::2]:
            if not (isinstance(node, Scalar) and node.is_plain) or node.origin or node.anchor:
                continue
            if (cut := comment.match(text, node.end)) and "\n" not in text[node.start : node.end]:
                whole = text[node.start : line_end(text, node.end)].strip()
                start = node.start if node.value else cut.end() - 1
                span = Span(start, start + len(whole))
                written = render.double_quoted(whole)
                kept = quoted(node.value) if node.value else "empty"
                yield Problem(
                    Code.COMMENT_CUTS_VALUE,
                    f"` #` starts a comment, so this value is {kept}. "
                    f"To keep the rest, write {quoted(written)}.",
                    span,
                    (
                        replacement("Put it in quotes", span, written),
                        Fix("Keep it as a comment", (insertion(cut.end(), " "),)),
                    ),
                )


def _unindented_lines(parsed: ParsedCase, root: Mapping) -> Iterator[Problem]:
    text = parsed.document.text
    arguments = {argument for step in parsed.case.steps for argument in step.args}
    for (above_key, above), (key, value) in pairwise(root.entries):
        if not (isinstance(value, Scalar) and not value.style and isinstance(key, Scalar)):
            continue
        while isinstance(above, Collection) and above.children and not above.origin:
            above = above.children[-1]
        if not (isinstance(above, Scalar) and above.is_block and key.is_plain):
            continue
        follows_output = isinstance(above_key, Scalar) and above_key.value in ("stdout", "stderr")
        is_prose = " " in key.value or not ("." in key.value or "/" in key.value)
        if key.value in keys.CASE.keys or key.value not in parsed.fixture_keys:
            continue
        if not (is_prose and (value.value or follows_output)):
            continue
        if key.value in arguments:
            continue
        first_line = text[next_line(text, above.start) : above.end].lstrip("\r\n")
        margin = len(first_line) - len(first_line.lstrip(" ")) or 2
        indent = " " * max(margin - column(text, key.start), 1)
        yield Problem(
            Code.UNINDENTED_LINE,
            f"This line ends the block above and makes a file named {quoted(key.value)}. "
            f"Indent it, or write {quoted('./' + key.value)} if you mean a file.",
            key.span,
            (
                Fix("Indent it into the block", (insertion(key.start, indent),)),
                Fix("Make it a file", (insertion(key.start, "./"),)),
            ),
        )


def _near_fixtures(parsed: ParsedCase, root: Mapping) -> Iterator[Problem]:
    fixtures = parsed.case.fixtures
    arguments = [
        (paths.canonical_or_none(item.value), item)
        for step in step_nodes(root)
        if isinstance(args := step.get("args"), Sequence)
        for item in args.children
        if isinstance(item, Scalar) and re.fullmatch(r"(?!-)(?=.*[./])[\w./~ -]+", item.value)
    ]
    unknown = [(path, item) for path, item in arguments if path and path not in fixtures]
    if not unknown:
        return
    used = {path for path, _ in arguments}
    unused = [path for path in fixtures if path not in used]
    made = {path for step in parsed.case.steps for path in step.after or ()}
    setup = set(re.findall(r"[\w./~-]+", " ".join(parsed.case.setup)))
    for path, item in unknown[: _MOST_COMPARED_NAMES // max(len(unused), 1)]:
        if path in made or not setup.isdisjoint((path, item.value)) or item.origin:
            continue
        meant = spelling.nearest_word(path, unused, 1 if len(path) < 10 else 2)
        if meant and not any(other.startswith(f"{path}/") for other in fixtures):
            yield Problem(
                Code.NEAR_FIXTURE,
                f"No fixture is named {quoted(item.value)}. Did you mean {quoted(meant)}?",
                item.span,
                (
                    replacement(
                        f"Change to {quoted(meant)}", item.span, render.word(meant, flow=True)
                    ),
                ),
            )


def _pattern_lints(text: str, pattern: Scalar) -> Iterator[Problem]:
    lines = [line.encode("utf-8", "replace") for line in pattern.value.split("\n")]
    if lines[-1] == b"":
        lines.pop()
    if patterns.matches_everything(lines):
        message = "This pattern matches any output, so it checks nothing. For that, write `{}`."
        yield Problem(Code.MATCHES_EVERYTHING, message, head_span(text, pattern))
    source: SourceMap | None = None
    for near in re.finditer(_NEAR_WILDCARD, pattern.value):
        start = pattern.value.rfind("\n", 0, near.start()) + 1
        line = pattern.value[start : line_end(pattern.value, start)]
        if patterns.is_gap(line.encode("utf-8", "replace")):
            continue
        is_gap = ".." in near[0] or "…" in near[0]
        alone = is_gap and line.strip() == near[0]
        meant = "{{cwd}}" if "cwd" in near[0] else "{{...}}" if alone else "{{*}}"
        source = source or SourceMap(text, pattern)
        span = source.source_span(*near.span())
        fixes = (replacement(f"Change to `{meant}`", span, meant),)
        message = f"`{near[0]}` is matched literally here. Did you mean `{meant}`?"
        yield Problem(Code.LITERAL_WILDCARD, message, span, () if pattern.origin else fixes)
