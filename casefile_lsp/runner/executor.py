"""What stands in for `command`: a warm Python or Node process, or the caller's own function."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from casefile_lsp.model import Exit
from casefile_lsp.runner.process import Launch, Supervisor


class Lease(NamedTuple):
    """An executor's service to one case."""

    execute: Callable[[Launch, Supervisor], Exit]
    standalone: Callable[[Launch], Launch] = lambda launch: launch
    """Gives the same start as a process of its own."""
    root: str | None = None
    """Where the case's directories must be, if it matters."""


class Executor(Protocol):
    def lease(self, supervisor: Supervisor, *, keep: bool) -> AbstractContextManager[Lease]:
        """`keep` says that the case's directories will stay after the run."""

    def close(self) -> None: ...
