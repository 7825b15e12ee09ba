"""What the editor shows for one case: derived from its text and its last run."""

from functools import cached_property
from itertools import islice
from typing import NamedTuple

from casefile_lsp import limits
from casefile_lsp.compare.mismatch import Mismatch
from casefile_lsp.compare.verdict import STREAMS
from casefile_lsp.core.accept import obstacle
from casefile_lsp.core.loading import CaseFile
from casefile_lsp.core.marks import Mark, marks_of
from casefile_lsp.core.results import Result
from casefile_lsp.display import decode, quoted
from casefile_lsp.model import Status, step_path
from casefile_lsp.problems import Code, Problem, capped, left_out_note
from casefile_lsp.text import Span


class Marked(NamedTuple):
    mismatch: Mismatch
    mark: Mark


class Unchecked(NamedTuple):
    step: int
    stream: str
    span: Span
    output: bytes


class View:
    def __init__(
        self, file: CaseFile, result: Result | None = None, *, is_stale: bool = False
    ) -> None:
        self.file = file
        self.result = result
        self.is_stale = is_stale

    @property
    def can_accept(self) -> bool:
        return self.result is not None and obstacle(self.result) is None

    @cached_property
    def marks(self) -> list[Marked]:
        mismatches = self.result.mismatches[: limits.SHOWN_PROBLEMS] if self.result else ()
        share = max(limits.SHOWN_PROBLEMS // max(len(mismatches), 1), 1)
        return [
            Marked(mismatch, mark)
            for mismatch in mismatches
            for mark in islice(marks_of(self.file.document, mismatch), share)
        ]

    @cached_property
    def unchecked(self) -> list[Unchecked]:
        """The streams that a passing case wrote to and does not check."""
        result = self.result
        if not (result and result.run and result.status is Status.PASSED):
            return []
        steps = zip(self.file.case.steps, result.run.outcomes, strict=True)
        return [
            Unchecked(number, name, self.file.document.label_span(step_path(number)), output)
            for number, (step, outcome) in enumerate(steps)
            for name in STREAMS
            if getattr(step, name) is None
            and not self.file.config.strict
            and (output := getattr(outcome.exit, name))
        ]

    @cached_property
    def problems(self) -> list[Problem]:
        result, static = self.result, self.file.problems
        if result is None:
            return capped(static)
        from_run = [result.problem_at(*marked) for marked in self.marks]
        if (total := self._count_differences(result)) > len(from_run):
            from_run.append(left_out_note(from_run[-1], total, len(from_run)))
        from_run += [error for error in result.errors if error.code is Code.NO_COMMAND]
        repeated = {problem.code for problem in from_run}
        hints = [
            Problem(
                Code.UNCHECKED_OUTPUT,
                f"The program wrote to `{stream}`, which is not checked: "
                f"{quoted(decode(output[:400]).removesuffix(chr(10)))}",
                span,
            )
            for _, stream, span, output in self.unchecked
        ]
        return from_run + capped([p for p in static if p.code not in repeated] + hints)

    def _count_differences(self, result: Result) -> int:
        by_hunk = {id(mismatch) for mismatch, mark in self.marks if mark.hunk}
        return sum(
            len(mismatch.diff.hunks) if mismatch.diff and id(mismatch) in by_hunk else 1
            for mismatch in result.mismatches
        )
