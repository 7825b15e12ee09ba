"""Runs a case and judges it. The CLI, pytest and the server all come through here."""

from typing import NamedTuple

from casefile_lsp import limits
from casefile_lsp.compare import presentation
from casefile_lsp.compare.mismatch import Mismatch, NotObservedError
from casefile_lsp.compare.verdict import decide
from casefile_lsp.core.loading import CaseFile
from casefile_lsp.core.marks import Mark, marks_of
from casefile_lsp.display import counted, tail
from casefile_lsp.model import Like, Presence, Run, Status
from casefile_lsp.problems import Code, Fix, Problem, Severity, left_out_note, replacement
from casefile_lsp.runner.process import IsCancelled
from casefile_lsp.runner.session import Session
from casefile_lsp.spec.source_map import entry_lines


class Finding(NamedTuple):
    """A problem to report, with the mismatch behind it if it comes from a run."""

    problem: Problem
    mismatch: Mismatch | None = None

    def sides(self) -> tuple[str, str] | None:
        """Expected and actual as text, where the mismatch has two sides."""
        mismatch = self.mismatch
        if mismatch is None:
            return None
        expected, actual = mismatch.expected, mismatch.actual
        if mismatch.diff and not isinstance(actual, bytes):
            expected, actual = b"".join(mismatch.diff.expected), b"".join(mismatch.diff.actual)
        is_implied = mismatch.code is Code.EXIT_CODE_MISMATCH and expected is None
        if actual is None or isinstance(actual, tuple) or (is_implied and actual == 0):
            return None
        return "0" if is_implied else _as_text(expected), _as_text(actual)


def _as_text(side: bytes | Like | Presence | int | None) -> str:
    side = side.pattern if isinstance(side, Like) else side
    if not isinstance(side, bytes):
        return str(side) if isinstance(side, int) else ""
    text = side[: limits.SHOWN_TEXT_BYTES].decode(errors="backslashreplace")
    left_out = len(side) - limits.SHOWN_TEXT_BYTES
    return f"{text}\n… {counted(left_out, 'more byte')} left out" if left_out > 0 else text


class Result(NamedTuple):
    file: CaseFile
    status: Status
    run: Run | None = None
    mismatches: tuple[Mismatch, ...] = ()
    errors: tuple[Problem, ...] = ()
    """Why the case could not run."""

    @property
    def seconds(self) -> float:
        return self.run.seconds if self.run else 0.0

    def findings(self) -> list[Finding]:
        """One for each error or mismatch, up to the limit; the last says what was left out."""
        most = limits.SHOWN_PROBLEMS
        found = [Finding(error) for error in self.errors[:most]]
        for mismatch in self.mismatches[:most]:
            mark = next(marks_of(self.file.document, mismatch))
            found.append(Finding(self.problem_at(mismatch, mark), mismatch))
        if (total := len(self.errors) + len(self.mismatches)) > most:
            found.append(Finding(left_out_note(found[-1].problem, total)))
        return found

    def output(self) -> str:
        """The end of what the program printed, ready to show."""
        outcomes = self.run.outcomes if self.run else ()
        streams = [
            data for outcome in outcomes for data in (outcome.exit.stdout, outcome.exit.stderr)
        ]
        return "".join(tail(data, 200, 16_000) + "\n" for data in streams[-20:] if data)

    def problem_at(self, mismatch: Mismatch, mark: Mark) -> Problem:
        severity = Severity.HINT if self.status is Status.XFAILED else Severity.ERROR
        message = presentation.describe(mismatch, mark.hunk)
        fixes = self._without_xfail() if mismatch.code is Code.XFAIL_MISMATCH else ()
        return Problem(mismatch.code, message, mark.span, fixes, severity_override=severity)

    def _without_xfail(self) -> tuple[Fix, ...]:
        [(_, key, value)] = self.file.document.trail(("xfail",))
        lines = entry_lines(self.file.text, key or value, value)
        return (replacement("Remove `xfail`", lines, ""),) if lines else ()


def run_case(
    file: CaseFile,
    session: Session,
    *,
    eager: bool = False,
    is_cancelled: IsCancelled = lambda: False,
) -> Result:
    """Raises `CancelledError`."""
    if result := without_running(file, has_executor=session.has_own_executor):
        return result
    plan = file.plan
    if session.has_own_executor:
        steps = tuple(step._replace(command=None) for step in plan.inputs.steps)
        plan = plan._replace(inputs=plan.inputs._replace(steps=steps))
    try:
        return _decided(file, session.observe(plan, eager=eager, is_cancelled=is_cancelled))
    except NotObservedError:
        message = "A stub was killed, or its record changed, so the calls cannot be checked."
        error = Problem(Code.CALLS_MISMATCH, message, file.document.label_span(("calls",)))
        return Result(file, Status.ERROR, errors=(error,))


def without_running(file: CaseFile, *, has_executor: bool = False) -> Result | None:
    """The result of a case that cannot or must not run."""
    if file.errors:
        return Result(file, Status.ERROR, errors=tuple(file.errors))
    if file.case.skip is not None:
        return Result(file, Status.SKIPPED)
    if not (file.has_program or has_executor):
        error = file.no_command._replace(severity_override=Severity.ERROR)
        return Result(file, Status.ERROR, errors=(error,))
    return None


def judge(file: CaseFile, run: Run) -> Result | None:
    """Compares a stored run with the case as it now stands. None if the run is stale."""
    if file.errors or file.case.skip is not None or file.plan.inputs != run.inputs:
        return None
    try:
        return _decided(file, run)
    except NotObservedError:
        return None


def _decided(file: CaseFile, run: Run) -> Result:
    status, mismatches = decide(file.case, run)
    return Result(file, status, run, tuple(mismatches))
