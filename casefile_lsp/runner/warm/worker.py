"""A long-lived agent process, spoken to in JSON lines on a socket that only it holds."""

import json
import socket
from contextlib import suppress
from typing import Any

from casefile_lsp import limits
from casefile_lsp.model import Ending, Exit
from casefile_lsp.runner import system
from casefile_lsp.runner.process import Launch, Supervisor, exit_of, spawn

_MOST_REPLY_BYTES = 3 * limits.CAPTURED_BYTES
SOCKET_FD = "<socket>"
"""In a worker's arguments, stands for the number of its end of the socket."""


class Channel:
    """Reads lines without ever blocking."""

    def __init__(self) -> None:
        self.ours, self.theirs = socket.socketpair()
        self.is_closed = False
        self._unread = bytearray()
        self._lines = 0

    def has_answer(self) -> bool:
        """A whole line has come, or none will."""
        with suppress(BlockingIOError):
            while not (self._lines or self.is_closed):
                try:
                    chunk = self.ours.recv(1 << 18, socket.MSG_DONTWAIT)
                except ConnectionError:
                    chunk = b""
                self._unread += chunk
                self._lines += chunk.count(b"\n")
                self.is_closed = not chunk or len(self._unread) > _MOST_REPLY_BYTES
        return bool(self._lines) or self.is_closed

    def take(self) -> Any:
        """The next message, or None if the other side has gone."""
        if not self._lines:
            return None
        line, _, self._unread = self._unread.partition(b"\n")
        self._lines -= 1
        return json.loads(line)

    def close(self) -> None:
        self.ours.close()
        self.theirs.close()


def as_line(message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


class Worker:
    def __init__(self, launch: Launch) -> None:
        """Raises `OSError` if it cannot start."""
        self.channel = Channel()
        self.streams = system.Streams(launch.stdin)
        fd = self.channel.theirs.fileno()
        argv = tuple(str(fd) if word == SOCKET_FD else word for word in launch.argv)
        try:
            self.process = spawn(launch._replace(argv=argv), self.streams, pass_fds=(fd,))
        except OSError:
            self.streams.close()
            self.channel.close()
            raise
        self.channel.theirs.close()

    def receive(self, supervisor: Supervisor) -> dict[str, Any] | Exit:
        """The next message, or how the worker ended without one."""

        def is_done() -> bool:
            return self.channel.has_answer() or self.process.poll() is not None

        if stopped := supervisor.wait(is_done, self.streams, self.channel.ours.fileno()):
            return stopped
        self.channel.has_answer()
        message: dict[str, Any] | None = self.channel.take()
        if message is not None:
            return message
        for _ in range(100):  # The socket closes a moment before the process ends.
            if self.process.poll() is None or self.streams.is_open:
                self.streams.pump(0.002)
        exit = exit_of(self.process.poll() or 0, *self.streams.take_output())
        reason = exit.reason or f"the executor exited with {exit.status} without giving a result"
        return exit._replace(ending=Ending.CRASHED, reason=reason)

    def close(self) -> None:
        if self.process.poll() is None or system.group_is_alive(self.process.pid):
            system.signal_group(self.process.pid, force=True)
        self.process.wait()
        self.channel.close()
        self.streams.close()
