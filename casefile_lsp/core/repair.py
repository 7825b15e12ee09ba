"""Repairs a whole file: accepts until it passes, or fixes until nothing is left to fix."""

from collections.abc import Callable

from casefile_lsp.core.accept import CannotAcceptError, accept
from casefile_lsp.core.loading import CaseFile
from casefile_lsp.core.results import Result, run_case
from casefile_lsp.model import Status
from casefile_lsp.problems import Problem
from casefile_lsp.runner.session import Session
from casefile_lsp.text import Edit, apply_edits

_MOST_RERUNS = 50
_MOST_RERUNS_WITHOUT_PROGRESS = 10
_MOST_FIX_ROUNDS = 20


def repaired(result: Result, session: Session) -> CaseFile:
    """Runs again after each change to `calls`, since new replies change what the program does."""
    runs_without_progress = 0
    for _ in range(_MOST_RERUNS):
        accepted = accept(result)
        if not accepted.needs_run:
            return accepted.file
        # A script that stops at its first failing call shows one more call with each run.
        runs_without_progress += _listed_calls(accepted.file) <= _listed_calls(result.file)
        result = run_case(accepted.file, session)
        if result.status is Status.PASSED:
            return result.file
        if runs_without_progress == _MOST_RERUNS_WITHOUT_PROGRESS:
            break
    raise CannotAcceptError("its calls still differ after several runs; use `like` for what varies")


def _listed_calls(file: CaseFile) -> int:
    return sum(len(step.calls or ()) for step in file.case.steps)


def fixed(text: str, problems_of: Callable[[str], list[Problem]]) -> str:
    """With every fix applied that is the one right answer."""
    for _ in range(_MOST_FIX_ROUNDS):
        edits: list[Edit] = []
        for problem in sorted(problems_of(text), key=lambda problem: problem.span):
            fix = next((fix for fix in problem.fixes if fix.certain), None)
            if fix and (not edits or edits[-1].span.end < fix.edits[0].span.start):
                edits += fix.edits
        if not edits:
            break
        text = apply_edits(text, edits)
    return text
