"""Joins a case with its config, and finds everything that can be said without running it."""

import os
from collections.abc import Callable
from functools import cached_property

from casefile_lsp.compare.verdict import watches_files
from casefile_lsp.display import quoted, visible
from casefile_lsp.model import Config, Inputs, Invocation, Listed, Plan, Presence, Step, step_path
from casefile_lsp.problems import Code, Problem, Severity, replacement
from casefile_lsp.project import discovery
from casefile_lsp.project.files import UnreadableError, read_text
from casefile_lsp.project.names import CONFIG_NAME
from casefile_lsp.spec.case_reader import parse_case
from casefile_lsp.spec.config_reader import parse_config
from casefile_lsp.spec.nodes import Scalar, Sequence
from casefile_lsp.spec.source_map import SourceMap
from casefile_lsp.text import Span, place


class ConfigFile:
    def __init__(self, path: str, text: str, unreadable: Problem | None = None) -> None:
        self.path = path
        self.text = text
        self.config, self.document, errors = parse_config(text, os.path.dirname(path))
        self.errors = [unreadable] if unreadable else errors

    def with_text(self, text: str) -> "ConfigFile":
        return ConfigFile(self.path, text)

    @cached_property
    def bare_project_paths(self) -> list[str]:
        """Words of `command` that name a project file, but will be sought among the fixtures."""
        return [
            word
            for word in (self.config.command or ())[1:]
            if not os.path.isabs(word) and os.path.isfile(os.path.join(self.config.root, word))
        ]

    @cached_property
    def problems(self) -> list[Problem]:
        from casefile_lsp.spec.lints import lint_config

        return [*self.errors, *lint_config(self.document), *self._project_path_warnings()]

    def _project_path_warnings(self) -> list[Problem]:
        command = self.document.find(("command",))
        nodes = command.children if isinstance(command, Sequence) else [command]
        warnings = []
        for word in self.bare_project_paths:
            for node in nodes:
                if isinstance(node, Scalar) and (at := f" {node.value} ".find(f" {word} ")) >= 0:
                    span = SourceMap(self.text, node).source_span(at, at + len(word))
                    fix = replacement(
                        f"Change to {quoted('./' + word)}", span._replace(end=span.start), "./"
                    )
                    problem = Problem(Code.PROJECT_PATH, _bare_path_message(word), span, (fix,))
                    warnings.append(problem._replace(severity_override=Severity.WARNING))
        return warnings


def _listed(step: Step) -> Listed:
    return {path: not isinstance(value, Presence) for path, value in (step.after or {}).items()}


def _bare_path_message(word: str) -> str:
    return (
        f"{quoted(word)} is a project file, but the program runs in a fresh directory. "
        f"Write {quoted('./' + word)} in the config's `command`."
    )


class CaseFile:
    def __init__(
        self,
        path: str,
        text: str,
        config_file: ConfigFile | None,
        unreadable: Problem | None = None,
    ) -> None:
        self.path = path
        self.text = text
        self.config_file = config_file
        self.config = config_file.config if config_file else Config(os.path.dirname(path))
        self.parsed = parse_case("" if unreadable else text)
        self.case = self.parsed.case
        self.document = self.parsed.document
        self.own_errors = [unreadable] if unreadable else self.parsed.errors
        self.errors = self.own_errors + self._config_errors()

    def with_text(self, text: str) -> "CaseFile":
        return CaseFile(self.path, text, self.config_file)

    @property
    def config_name(self) -> str:
        """The config's path, from the case's folder."""
        assert self.config_file is not None
        return os.path.relpath(self.config_file.path, os.path.realpath(os.path.dirname(self.path)))

    @property
    def mentions_command(self) -> bool:
        """True also where the key or its value is malformed."""
        is_cut_short = not self.document.is_whole and "\ncommand:" in f"\n{self.text}"
        is_misspelt = any("Did you mean `command`" in error.message for error in self.own_errors)
        in_a_step = any(step.command for step in self.case.steps)
        return is_cut_short or is_misspelt or in_a_step or bool(self.document.find(("command",)))

    @property
    def has_program(self) -> bool:
        return self.config.has_program or self.case.steps[0].command is not None

    @cached_property
    def problems(self) -> list[Problem]:
        """Errors and warnings, in order of position."""
        from casefile_lsp.spec.lints import lint_case

        found = self.errors + lint_case(self.parsed)
        if not self.errors:
            if not self.has_program:
                found.append(self.no_command)
            if not (self.case.expects_something or self.config.strict or self.case.skip):
                message = (
                    "This case checks nothing yet. Run it and accept the output, or add `stdout`."
                )
                found.append(Problem(Code.NO_EXPECTATION, message, self.document.headline))
            found += self._unstubbed_steps()
        return sorted(found, key=lambda problem: problem.span)

    def _unstubbed_steps(self) -> list[Problem]:
        message = (
            "No program is stubbed, so this checks nothing. Name some under the config's `stubs`."
        )
        return [
            Problem(Code.NO_STUBS, message, self.document.label_span((*step_path(number), "calls")))
            for number, step in enumerate(self.case.steps)
            if step.calls == () and not self.config.stubs
        ]

    @property
    def no_command(self) -> Problem:
        message = (
            "Nothing says which program to run. Add `command: my-program` here, or to a "
            "`casefile.yaml` in this folder or above (`casefile init -- my-program` writes one)."
        )
        return Problem(Code.NO_COMMAND, message, self.document.headline)

    @cached_property
    def plan(self) -> Plan:
        case, config = self.case, self.config
        first = case.steps[0]
        steps = tuple(
            Invocation(
                step.command or first.command or config.command,
                step.args,
                step.stdin,
                step.env if step is first else first.env + step.env,
                frozenset([*config.stubs, *(call.program for call in step.calls or ())]),
                tuple(call.reply for call in step.calls or ()),
            )
            for step in case.steps
        )
        return Plan(
            Inputs(config, case.fixtures, case.setup, case.timeout or config.timeout, steps),
            tuple(
                _listed(step) if watches_files(step, strict=config.strict) else None
                for step in case.steps
            ),
            tuple(tuple(call.run for call in step.calls or ()) for step in case.steps),
        )

    def _config_errors(self) -> list[Problem]:
        config_file = self.config_file
        if config_file is None:
            return []
        if config_file.errors:
            first = config_file.errors[0]
            name = visible(self.config_name)
            line, column = place(config_file.text, first.span.start)
            message = f"The config has an error. {name}:{line}:{column}: {first.message}"
            return [Problem(Code.INVALID_CONFIG, message, self.document.headline)]
        if self.case.steps[0].command is not None or not self.document.is_whole:
            return []
        return [
            Problem(Code.PROJECT_PATH, _bare_path_message(word), self.document.headline)
            for word in config_file.bare_project_paths
            if os.path.normpath(word).replace(os.sep, "/") not in self.case.fixtures
        ]


class Loader:
    """Reads each config once, so it serves one moment: a run, a check, or one keystroke."""

    def __init__(self, unsaved: Callable[[str], str | None] = lambda path: None) -> None:
        """`unsaved` gives an editor's text for a path, which counts in place of the disk's."""
        self._unsaved = unsaved
        self._by_folder: dict[str, ConfigFile | None] = {}
        self._by_path: dict[str, ConfigFile] = {}

    def case(self, path: str) -> CaseFile:
        """The path must be absolute."""
        config_file = self.config_above(os.path.dirname(path))
        try:
            return CaseFile(path, self.text(path), config_file)
        except UnreadableError as error:
            return CaseFile(path, error.text, config_file, error.problem)

    def config(self, path: str) -> ConfigFile:
        if not discovery.is_config(path):
            message = f"This file is not read. Rename it to `{CONFIG_NAME}`."
            return ConfigFile(path, "", Problem(Code.UNREADABLE_FILE, message, Span(0, 0)))
        try:
            return ConfigFile(path, self.text(path))
        except UnreadableError as error:
            return ConfigFile(path, error.text, error.problem)

    def config_above(self, folder: str) -> ConfigFile | None:
        if folder not in self._by_folder:
            # By its real path, so that the way a case was named never changes its config.
            path = discovery.nearest_config(os.path.realpath(folder), self._exists)
            if path and path not in self._by_path:
                self._by_path[path] = self.config(path)
            self._by_folder[folder] = self._by_path[path] if path else None
        return self._by_folder[folder]

    def _exists(self, path: str) -> bool:
        return os.path.lexists(path) or self._unsaved(path) is not None

    def text(self, path: str) -> str:
        text = self._unsaved(path)
        return read_text(path) if text is None else text
