"""One way in which a run differs from its case."""

from typing import NamedTuple

from casefile_lsp.compare.contents import Reading
from casefile_lsp.compare.diff import Diff
from casefile_lsp.model import CallMade, Expectation, KeyPath, Presence
from casefile_lsp.problems import Code


class NotObservedError(Exception):
    """The stored run cannot answer the case as it now stands, so it must run again."""


class Mismatch(NamedTuple):
    code: Code
    where: KeyPath
    """The expectation, which the case may omit."""
    subject: str
    """Such as `stdout` or `step 2: out.txt`."""
    summary: str = ""
    """Empty where the diff says it all."""
    diff: Diff | None = None
    expected: Expectation | int | None = None
    """None where the case omits it."""
    actual: bytes | Presence | int | tuple[CallMade, ...] | None = None
    """None where there is nothing that could be accepted."""
    reading: Reading = Reading(b"")

    @property
    def step(self) -> int:
        return int(self.where[1]) + 1 if self.where[:1] == ("then",) else 0

    @property
    def is_call_list(self) -> bool:
        return isinstance(self.actual, tuple)
