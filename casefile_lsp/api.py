"""Load a case, run it, and read the result. This module is the whole of the public Python API."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from casefile_lsp.core.loading import CaseFile, Loader
from casefile_lsp.core.results import run_case
from casefile_lsp.display import encode
from casefile_lsp.model import Ending, Exit, Status
from casefile_lsp.project.discovery import cases_below
from casefile_lsp.report.entries import Entry, check_entry, run_entry
from casefile_lsp.report.text import failure_text
from casefile_lsp.runner.executor import Lease
from casefile_lsp.runner.process import Launch, Supervisor
from casefile_lsp.runner.session import Session

__all__ = [
    "Case",
    "Executor",
    "Output",
    "Problem",
    "Request",
    "Result",
    "Status",
    "find",
    "load",
    "run",
]


@dataclass(frozen=True)
class Problem:
    """Lines and columns count from 1."""

    code: str
    severity: str
    message: str
    line: int
    column: int
    diff: str


@dataclass(frozen=True)
class Case:
    path: str
    description: str
    args: tuple[str, ...]
    files: Mapping[str, bytes]
    problems: tuple[Problem, ...]
    """What `casefile check` would report."""
    _file: CaseFile = field(repr=False, compare=False)


@dataclass(frozen=True)
class Request:
    """One step's inputs. The files are also in `cwd`, which is not the current directory."""

    args: list[str]
    files: Mapping[str, bytes]
    stdin: bytes
    env: Mapping[str, str]
    cwd: str


@dataclass(frozen=True)
class Output:
    stdout: str | bytes = b""
    stderr: str | bytes = b""
    exit_code: int = 0


Executor = Callable[[Request], Output]


@dataclass(frozen=True)
class Result:
    status: Status
    seconds: float
    problems: tuple[Problem, ...]
    outputs: tuple[Output, ...]
    """One for each step that exited, with the streams as bytes."""
    report: str
    """The problems and their diffs, as `casefile run` prints them."""

    @property
    def ok(self) -> bool:
        """Passed, skipped or xfailed."""
        return not self.status.is_bad


def find(folder: str | os.PathLike[str]) -> list[str]:
    """The paths of the cases below a folder, honouring `.gitignore`."""
    if not os.path.isdir(folder):
        raise NotADirectoryError(os.fspath(folder))
    return cases_below(os.path.abspath(folder))


def load(path: str | os.PathLike[str]) -> Case:
    """Reads a case with its config. One that is malformed or missing has `problems`."""
    file = Loader().case(os.path.abspath(path))
    problems = _problems(check_entry(file))
    args = file.case.steps[0].args
    return Case(file.path, file.document.description, args, file.case.fixtures, problems, file)


def run(case: Case | str | os.PathLike[str], executor: Executor | None = None) -> Result:
    """An executor stands in for the command. It has no timeout, and its exceptions propagate."""
    file = (case if isinstance(case, Case) else load(case))._file
    with Session(executor=_FunctionExecutor(executor) if executor else None) as session:
        try:
            result = run_case(file, session)
        except _ExecutorError as error:
            raise error.args[0] from None
    exits = [outcome.exit for outcome in result.run.outcomes] if result.run else []
    outputs = [Output(e.stdout, e.stderr, e.status) for e in exits if e.ending is Ending.EXITED]
    entry = run_entry(result)
    return Result(
        result.status, result.seconds, _problems(entry), tuple(outputs), failure_text(entry)
    )


def _problems(entry: Entry) -> tuple[Problem, ...]:
    return tuple(
        Problem(p.code.value, p.severity.value, p.message, p.line, p.column, p.diff)
        for p in entry.problems
    )


class _ExecutorError(Exception):
    """Carries the caller's `OSError` past the runner, which would take it for its own."""


class _FunctionExecutor:
    def __init__(self, function: Executor) -> None:
        self._function = function

    @contextmanager
    def lease(self, supervisor: Supervisor, *, keep: bool) -> Iterator[Lease]:
        yield Lease(self._execute)

    def close(self) -> None:
        pass

    def _execute(self, launch: Launch, supervisor: Supervisor) -> Exit:
        request = Request(
            list(launch.argv), dict(launch.fixtures), launch.stdin, launch.env, launch.cwd
        )
        try:
            output = self._function(request)
        except OSError as error:
            raise _ExecutorError(error) from error
        stdout, stderr = (
            encode(stream) if isinstance(stream, str) else stream
            for stream in (output.stdout, output.stderr)
        )
        return Exit(Ending.EXITED, output.exit_code, stdout, stderr)
