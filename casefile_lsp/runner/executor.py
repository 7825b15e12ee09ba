"""What stands in for `command`: a warm Python or Node process, or the caller's own function."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from casefile_lsp.model import Exit
from casefile_lsp.runner.process import Launch, Supervisor

Execute = Callable[[Launch, Supervisor], Exit]


class Lease(NamedTuple):
    root: str
    """Where the case's directories are to be made."""
    execute: Execute


class Executor(Protocol):
    def lease(self, supervisor: Supervisor, *, keep: bool) -> AbstractContextManager[Lease]:
        """For one case. `keep` says that its directory will stay after the run."""

    def standalone(self, launch: Launch) -> Launch:
        """The same start as a process of its own."""

    def close(self) -> None: ...
