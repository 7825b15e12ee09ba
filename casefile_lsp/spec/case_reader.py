"""Reads a case. Parsing always returns a value: the case as far as it could be read."""

import re
from typing import Any, NamedTuple

from casefile_lsp import patterns
from casefile_lsp.display import decode, quoted
from casefile_lsp.model import (
    Call,
    Case,
    Expectation,
    KeyPath,
    Like,
    Presence,
    Reply,
    Step,
    Words,
    step_path,
)
from casefile_lsp.problems import Code, Problem, replacement
from casefile_lsp.spec import keys, paths, render, spelling
from casefile_lsp.spec.document import Document
from casefile_lsp.spec.nodes import Mapping, Node, Scalar
from casefile_lsp.spec.source_map import SourceMap
from casefile_lsp.spec.tree import read_tree
from casefile_lsp.spec.values import ValueReader, is_null
from casefile_lsp.text import Span


class ParsedCase(NamedTuple):
    case: Case
    document: Document
    errors: list[Problem]
    fixture_keys: dict[str, Scalar]
    """By canonical path."""


def parse_case(text: str) -> ParsedCase:
    root, problems = read_tree(text)
    reader = _CaseReader(text)
    case = Case({})
    if isinstance(root, Mapping):
        case = reader.case(root)
    elif not problems:
        message = "A case is a mapping of keys such as `args:` and `stdout:`"
        if root is None or root.start == root.end:
            problems = [Problem(Code.WRONG_TYPE, f"{message}; this file is empty.", Span(0, 0))]
        else:
            reader.report(Code.WRONG_TYPE, root, f"{message}, each with a space after its colon.")
    document = Document(text, root, not problems, reader.spellings)
    errors = sorted(problems + reader.problems, key=lambda problem: problem.span)
    return ParsedCase(case, document, errors, reader.fixture_keys)


class _CaseReader(ValueReader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.fixture_keys: dict[str, Scalar] = {}
        self.spellings: dict[KeyPath, str] = {}
        self.step_number = 0

    def case(self, root: Mapping) -> Case:
        others: list[tuple[Scalar, Node]] = []
        found = self.fields(root, keys.CASE, lambda key, value: others.append((key, value)))
        steps = (_step(found), *found.get("then", ()))
        setup = found.get("setup", ())
        fixtures = {}
        for key, value in others:
            self.blame = key
            if self.has_said_enough:
                break
            if spelling.could_be_key(key.value) and self._is_misplaced(key, root, steps, setup):
                continue
            if path := self._path(key, self.fixture_keys):
                fixtures[path] = self.text(value, "A fixture") or b""
        self._check_folders(self.fixture_keys)
        self._check_unindented_entries(root)
        return Case(
            fixtures, steps, setup, found.get("timeout"), found.get("skip"), found.get("xfail")
        )

    def _is_misplaced(
        self, key: Scalar, root: Mapping, steps: tuple[Step, ...], setup: Words
    ) -> bool:
        """Reports a bare word that would become a file although a key was surely meant."""
        name = key.value
        meant = spelling.nearest_key(name, keys.CASE.keys)
        everyday = spelling.everyday_key(name, keys.CASE.keys)
        used = {word for step in steps for word in (*step.args, *(step.command or ()))}
        is_used = name in re.findall(r"[\w-]+", " ".join([*used, *setup]))
        if meant is None and (is_used or _reads_as_a_file(root.by_name[name][1], everyday, root)):
            return False
        as_file = replacement("Make it a file", key.span, render.word(f"./{name}"))
        for_file = f"For a file of that name, write {quoted(f'./{name}')}."
        if meant := meant or everyday:
            certain = not (is_used or everyday)
            fix = self.respelling(key, keys.CASE.keys[meant], root, certain=certain)
            message = f"{quoted(name)} is not a key. Did you mean `{meant}`? {for_file}"
            self.report(Code.MISSPELT_KEY, key, message, fix, as_file)
        else:
            home = {
                "like": "belongs under `stdout`, `stderr` or a file in `after`: indent it",
                "<<": "merges nothing in YAML 1.2: write the keys out",
            }.get(name, "belongs in `casefile.yaml`")
            self.report(Code.MISSPELT_KEY, key, f"`{name}` {home}. {for_file}", as_file)
        return True

    def _check_unindented_entries(self, root: Mapping) -> None:
        """A file meant for `after` would become a fixture, and the case would pass."""
        for name in ("after", "env"):
            value = root.get(name)
            if isinstance(value, Scalar) and value.is_empty:
                following = root.children[root.children.index(value) + 1 :][:1]
                if following and following[0] in self.fixture_keys.values():
                    message = (
                        f"`{name}` is empty, and this is a fixture. Indent it to put it under "
                        f"`{name}`, or write `{name}: {{}}`."
                    )
                    self.report(Code.WRONG_TYPE, following[0], message)

    def _path(self, key: Scalar, taken: dict[str, Scalar]) -> str | None:
        try:
            path = paths.canonical(key.value)
        except paths.UnsafePathError as error:
            slashed = key.value.replace("\\", "/")
            fix = replacement("Use `/`", key.span, render.word(slashed, flow=True), certain=True)
            fixes = [fix] if paths.canonical_or_none(slashed) else []
            self.report(Code.UNSAFE_PATH, key, f"{quoted(key.value)} {error}.", *fixes)
            return None
        if (first := taken.setdefault(path, key)) is not key:
            message = f"{quoted(key.value)} is the same file as on line {{line}}. Remove one."
            self.report(Code.PATH_CONFLICT, key, message, first=first)
            return None
        return path

    def _check_folders(self, files: dict[str, Scalar]) -> None:
        checked = {""}
        for path, key in files.items():
            folder = path.rpartition("/")[0]
            while folder not in checked:
                checked.add(folder)
                if folder in files:
                    first, second = sorted((files[folder], key), key=lambda node: node.start)
                    message = (
                        f"{quoted(folder)} cannot be both a file and a folder; see line {{line}}. "
                        "Rename one."
                    )
                    self.report(Code.PATH_CONFLICT, second, message, first=first)
                folder = folder.rpartition("/")[0]

    # One method for each shape that only cases have.

    def expectation(self, node: Node, what: str) -> Expectation | None:
        if not isinstance(node, Mapping):
            return self.text(node, what)
        if not node.children:
            return Presence.ANY
        if not any(spelling.nearest_key(name, keys.LIKE.keys) for name in node.by_name):
            return self.text(node, what)
        like: Like | None = self.fields(node, keys.LIKE).get("like")
        return like

    def pattern(self, node: Node, what: str) -> Like | None:
        pattern = self.text(node, what)
        if pattern is None or not isinstance(node, Scalar):
            return None
        at = 0
        for line in pattern.split(b"\n") if b"{{/" in pattern else ():
            parts = patterns.split_wildcards(line)
            if patterns.regexes_within(parts) and (problem := self._pattern_problem(parts)):
                start = len(decode(pattern[: at + line.index(b"{{/")]))
                end = len(decode(pattern[: at + (line.rfind(b"/}}") + 3 or len(line))]))
                span = SourceMap(self.source, node).source_span(start, end)
                self.problems.append(Problem(*problem, span))
                return None
            at += len(line) + 1
        return Like(pattern)

    def _pattern_problem(self, parts: list[bytes]) -> tuple[Code, str] | None:
        # Each alone too, since `a)(b` would compile inside the line's group.
        return self.regex_problem(*patterns.regexes_within(parts), patterns.regex_of(parts, b""))

    def files(self, node: Node, what: str) -> dict[str, Expectation] | None:
        mapping = self.mapping(node, what, "{out.txt: text}")
        if mapping is None:
            return None
        taken: dict[str, Scalar] = {}
        files: dict[str, Expectation] = {}
        for key, value in self.entries(mapping):
            if path := self._path(key, taken):
                if path != key.value:
                    self.spellings[(*step_path(self.step_number), "after", path)] = key.value
                expected = Presence.ABSENT if is_null(value) else self.expectation(value, "A file")
                files[path] = Presence.ANY if expected is None else expected
        return files

    def calls(self, node: Node, what: str) -> tuple[Call, ...]:
        calls = [self._call(item) for item in self.items(node, what)]
        return tuple(call for call in calls if call)

    def _call(self, node: Node) -> Call | None:
        found: dict[str, Any] = {}
        if isinstance(node, Mapping) and any(
            name == "like" or spelling.nearest_key(name, keys.CALL.keys) for name in node.by_name
        ):
            advice = "For a pattern, write `run: {like: …}`." if "like" in node.by_name else ""
            found = self.fields(
                node, keys.CALL, lambda key, _: self.unknown_key(key, node, keys.CALL, advice)
            )
            if "run" not in node.by_name and not advice:
                self.report(Code.INVALID_VALUE, node, "A call needs `run`: its command line.")
            run = found.get("run")
        else:
            run = self._program_line(self.command(node, "A call"), node)
        if run is None:
            return None
        stdin = found.get("stdin")
        reply = Reply(
            found.get("stdout", b""),
            found.get("stderr", b""),
            found.get("exit_code", 0),
            reads_stdin=stdin is not None,
        )
        return Call(_program(run), run, stdin, reply)

    def call_line(self, node: Node, what: str) -> Words | Like | None:
        if not (isinstance(node, Mapping) and "like" in node.by_name):
            return self._program_line(self.command(node, what), node)
        like: Like | None = self.fields(node, keys.LIKE).get("like")
        try:
            problem = self._pattern_problem(patterns.call_parts(like.pattern)) if like else None
        except patterns.PatternError as error:
            problem = Code.INVALID_PATTERN, f"This pattern cannot be split into words: {error}."
        if problem is None:
            return self._program_line(like, node)
        self.report(problem[0], node.get("like") or node, problem[1])
        return None

    def _program_line(self, run: Words | Like | None, node: Node) -> Words | Like | None:
        if run is not None and not is_program_name(_program(run)):
            message = "A call must start with a plain program name, since stubs are found on PATH."
            self.report(Code.INVALID_VALUE, node, message)
            return None
        return run

    def steps(self, node: Node, what: str) -> tuple[Step, ...]:
        steps = []
        for item in self.items(node, what):
            self.step_number += 1
            if isinstance(item, Mapping):
                steps.append(self._later_step(item))
            else:
                message = "A step must be a mapping, such as `args: [--check]`."
                self.report(Code.WRONG_TYPE, item, message)
        self.step_number = 0
        return tuple(steps)

    def _later_step(self, node: Mapping) -> Step:
        advice = "Fixtures and settings of the whole case belong at the top level."
        return _step(
            self.fields(
                node, keys.STEP, lambda key, _: self.unknown_key(key, node, keys.STEP, advice)
            )
        )

    def reason(self, node: Node, what: str) -> str | None:
        scalar = self.scalar(node, what)
        if scalar and scalar.value.strip().lower() in ("", "false", "no", "off", "null", "~", "0"):
            message = (
                f"{what} takes a reason, and any reason turns it on. To turn it off, remove it."
            )
            self.report(Code.INVALID_VALUE, node, message)
            return None
        return scalar.value.strip() if scalar else None


def _reads_as_a_file(value: Node, everyday_key: str | None, root: Mapping) -> bool:
    """For a name such as `output` or `node`, which only may have been meant as a key."""
    if everyday_key == "exit_code":
        return not (isinstance(value, Scalar) and value.value.isdigit())
    if everyday_key:
        return everyday_key in root.by_name
    return isinstance(value, Scalar) and value.is_block and "like" not in root.by_name


def _step(found: dict[str, Any]) -> Step:
    return Step(**{name: value for name, value in found.items() if name in keys.STEP.keys})


def _program(run: Words | Like) -> str:
    if not isinstance(run, Like):
        return run[0]
    parts = patterns.call_parts(run.pattern)
    name, word_break, _ = parts[0].partition(patterns.WORD_BREAK)
    return decode(name) if word_break or len(parts) == 1 else ""


def is_program_name(name: str) -> bool:
    return re.fullmatch(r"[^/\\\0]{1,200}", name) is not None and name not in (".", "..")
