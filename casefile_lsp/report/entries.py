"""What every format reports of one case. Small, so that a large suite holds no outputs."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from casefile_lsp.compare.presentation import Row, row_text, rows
from casefile_lsp.core.loading import CaseFile, ConfigFile
from casefile_lsp.core.results import Finding, Result
from casefile_lsp.model import Status
from casefile_lsp.problems import Code, Problem, Severity, capped
from casefile_lsp.text import place


class Located(NamedTuple):
    """A problem. Lines and columns count from 1."""

    path: str
    line: int
    column: int
    code: Code
    severity: Severity
    message: str
    rows: tuple[Row, ...] = ()
    sides: tuple[str, str] | None = None

    @property
    def diff(self) -> str:
        return "\n".join(map(row_text, self.rows))


class Entry(NamedTuple):
    path: str
    """As shown: relative to the current directory where it is below it."""
    status: Status
    seconds: float = 0.0
    problems: tuple[Located, ...] = ()
    config_problems: tuple[Located, ...] = ()
    reason: str = ""
    """Of `skip` or `xfail`."""
    can_accept: bool = False
    flakiness: str = ""
    reproduce: str | None = None

    @property
    def own_problems(self) -> tuple[Located, ...]:
        """Without the note that stands in for `config_problems`."""
        return tuple(p for p in self.problems if p.code is not Code.INVALID_CONFIG)


def shown_path(path: str) -> str:
    return path.removeprefix(os.getcwd().rstrip(os.sep) + os.sep).replace(os.sep, "/")


def run_entry(result: Result) -> Entry:
    file = result.file
    entry = Entry(
        shown_path(file.path),
        result.status,
        result.seconds,
        reason=file.case.skip or file.case.xfail or "",
        reproduce=result.run.reproduce if result.run else None,
    )
    if not (result.errors or result.mismatches):
        return entry
    from casefile_lsp.core.accept import obstacle

    findings = result.findings()
    if result.status is Status.FAILED:
        # What YAML did silently is often the cause.
        warnings = [p for p in file.problems if p.code is not Code.NO_EXPECTATION]
        findings += map(Finding, warnings[:5])
    config = file.config_file
    return entry._replace(
        problems=tuple(_located(file, finding) for finding in findings),
        config_problems=_all_located(config, config.errors) if config else (),
        can_accept=obstacle(result) is None,
    )


def check_entry(file: CaseFile | ConfigFile) -> Entry:
    status = Status.ERROR if file.errors else Status.PASSED
    config = file.config_file if isinstance(file, CaseFile) else None
    return Entry(
        shown_path(file.path),
        status,
        problems=_all_located(file, file.problems),
        config_problems=_all_located(config, config.errors) if config else (),
    )


def _all_located(file: CaseFile | ConfigFile, problems: list[Problem]) -> tuple[Located, ...]:
    return tuple(_located(file, Finding(problem)) for problem in capped(problems))


def _located(file: CaseFile | ConfigFile, finding: Finding) -> Located:
    problem, mismatch = finding
    return Located(
        shown_path(file.path),
        *place(file.text, problem.span.start),
        problem.code,
        problem.severity,
        problem.message,
        tuple(rows(mismatch.diff)) if mismatch and mismatch.diff else (),
        finding.sides(),
    )


def count_statuses(entries: Iterable[Entry]) -> dict[Status, int]:
    counts = Counter(entry.status for entry in entries)
    return {status: counts[status] for status in Status}
