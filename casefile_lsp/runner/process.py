"""Starts a case's processes, watches them, and sees that none outlives the case."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol, Self

from casefile_lsp import limits
from casefile_lsp.display import quoted
from casefile_lsp.model import Ending, Exit, Words
from casefile_lsp.runner import system

_TICK = 0.05
_STRAGGLER_SECONDS = 0.2  # For output on its way through a child such as `tee`.
_TERM_SECONDS = 0.5

IsCancelled = Callable[[], bool]


class CancelledError(Exception):
    pass


class Launch(NamedTuple):
    """One start of a program. For an executor, `argv` holds just the arguments."""

    argv: Words
    cwd: str
    env: dict[str, str]
    stdin: bytes = b""
    fixtures: Mapping[str, bytes] = {}
    stubs: frozenset[str] = frozenset()
    """The programs in the first folder of PATH."""
    executable: str | None = None
    """In place of searching PATH for the first word."""


class Child(Protocol):
    """The leader of its own process group."""

    pid: int

    def poll(self) -> int | None:
        """The exit status, or minus the signal's number."""


class Supervisor:
    """Owns the processes of one case. Background children live until it closes."""

    def __init__(self, timeout: float, is_cancelled: IsCancelled) -> None:
        self.deadline = time.monotonic() + timeout
        self.is_cancelled = is_cancelled
        self._groups: list[Child] = []
        self._streams: list[system.Streams] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        end_groups(self._groups)
        for streams in self._streams:
            streams.close()

    def run(self, launch: Launch) -> Exit:
        streams = self.streams(launch.stdin)
        try:
            child = spawn(launch, streams)
        except OSError as error:
            return not_started(launch.argv[0], error)
        notifier = system.exit_notifier(child.pid)
        try:
            return self.finish(child, streams, notifier)
        finally:
            if notifier is not None:
                os.close(notifier)

    def streams(self, stdin: bytes) -> system.Streams:
        self._streams.append(system.Streams(stdin))
        return self._streams[-1]

    def finish(self, child: Child, streams: system.Streams, wake: int | None) -> Exit:
        self._groups.append(child)
        if stopped := self.wait(lambda: child.poll() is not None, streams, wake):
            return stopped
        streams.drain(_STRAGGLER_SECONDS)
        if not system.group_is_alive(child.pid):
            self._groups.pop()  # Its number is free for another process now.
        if streams.size() > limits.CAPTURED_BYTES:
            return _overflowed(streams)
        return exit_of(child.poll() or 0, *streams.take_output())

    def wait(
        self, is_done: Callable[[], bool], streams: system.Streams, wake: int | None
    ) -> Exit | None:
        """Moves output until done. Returns how it ended if it had to be stopped first."""
        while True:
            if self.is_cancelled():
                raise CancelledError
            left = self.deadline - time.monotonic()
            # A background process of an earlier step would block once its pipe was full.
            earlier = [other for other in self._streams if other.is_open and other is not streams]
            for other in earlier:
                other.drain(0)
                other.take_output()
            streams.pump(max(min(left, _TICK / 10 if earlier else _TICK), 0), wake)
            if streams.size() > limits.CAPTURED_BYTES:
                return _overflowed(streams)
            if is_done():
                return None
            if left <= 0:
                return Exit(Ending.TIMED_OUT, 0, *streams.take_output())


def spawn(
    launch: Launch, streams: system.Streams, pass_fds: tuple[int, ...] = ()
) -> "subprocess.Popen[bytes]":
    stdin, stdout, stderr = streams.child_ends
    try:
        return subprocess.Popen(
            launch.argv,
            executable=launch.executable
            or system.executable(launch.argv[0], launch.cwd, launch.env),
            cwd=launch.cwd,
            env=launch.env,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            pass_fds=pass_fds,
            **system.SPAWN_OPTIONS,
        )
    finally:
        streams.hand_over()


def end_groups(leaders: list[Child]) -> None:
    """TERM, then KILL."""
    for force in (False, True):
        for leader in leaders:
            system.signal_group(leader.pid, force=force)
        patience = time.monotonic() + _TERM_SECONDS
        while leaders and time.monotonic() < patience:
            # After KILL only the leader is waited for: an orphan's zombie is not ours to reap.
            leaders = [
                leader
                for leader in leaders
                if leader.poll() is None or (not force and system.group_is_alive(leader.pid))
            ]
            if leaders:
                system.wait_briefly()


def exit_of(status: int, stdout: bytes, stderr: bytes) -> Exit:
    if status >= 0:
        return Exit(Ending.EXITED, status, stdout, stderr)
    name = next((known.name for known in signal.Signals if known == -status), f"signal {-status}")
    return Exit(Ending.CRASHED, 0, stdout, stderr, f"killed by {name}")


def not_started(program: str, error: OSError) -> Exit:
    reason = error.strerror or "unknown error"
    if isinstance(error, FileNotFoundError):
        if os.path.basename(error.filename or program) != os.path.basename(program):
            reason = "the work directory is gone"
        elif os.path.isabs(program) and os.path.exists(program):
            reason = "the interpreter on its `#!` line does not exist"
        else:
            reason = "no such file" if os.path.dirname(program) else "it is not on PATH"
    elif isinstance(error, PermissionError):
        reason = "it is not executable; use `chmod +x`, under `setup` for a fixture"
    return Exit(Ending.NOT_STARTED, reason=f"cannot start {quoted(program, 200)}: {reason}")


def _overflowed(streams: system.Streams) -> Exit:
    stdout, stderr = streams.take_output()
    name = "stdout" if len(stdout) > len(stderr) else "stderr"
    reason = f"wrote more than 64 MiB to {name}, and was stopped"
    return Exit(Ending.OVERFLOWED, 0, stdout[-200:], stderr[-200:], reason)
