"""Everything that differs between Linux, macOS and Windows."""

import os
import select
import shlex
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from casefile_lsp import limits

WINDOWS = sys.platform == "win32"
CAN_FORK = not WINDOWS
VENV_BIN = "Scripts" if WINDOWS else "bin"
PYTHON = "python" if WINDOWS else "python3"
NEEDED_ENV = (
    ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMDATA") if WINDOWS else ()
)
HOME_ENV = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA") if WINDOWS else ("HOME",)
TEMP_ENV = ("TMPDIR", "TEMP", "TMP") if WINDOWS else ("TMPDIR",)
OPEN_BINARY: int = getattr(os, "O_BINARY", 0)
OPEN_INERT: int = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
"""Opening neither follows a link nor waits on a pipe."""

_CHUNK = 1 << 16
_LARGEST_PIPE = 1 << 20

if sys.platform == "win32":
    import ctypes
    import tempfile

    SPAWN_OPTIONS: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    class Streams:
        """Windows cannot poll pipes, so a child's streams are temporary files."""

        def __init__(self, stdin: bytes) -> None:
            self._files = [tempfile.TemporaryFile(buffering=0) for _ in range(3)]  # noqa: SIM115
            self._files[0].write(stdin)
            self._files[0].seek(0)
            self.child_ends = [file.fileno() for file in self._files]
            self.is_open = False

        def hand_over(self) -> None:
            pass

        def pump(self, seconds: float, wake: int | None = None) -> None:
            time.sleep(min(seconds, 0.002))

        def drain(self, seconds: float) -> None:
            pass

        def size(self) -> int:
            return max(os.fstat(end).st_size for end in self.child_ends[1:])

        def take_output(self) -> tuple[bytes, bytes]:
            for file in self._files:
                file.seek(0)
            return self._files[1].read(), self._files[2].read()

        def close(self) -> None:
            for file in self._files:
                file.close()

    def executable(program: str, cwd: str, env: dict[str, str]) -> str | None:
        """CreateProcess would search our own directory and PATH, not the child's."""
        local = os.path.join(cwd, program) if os.path.dirname(program) else program
        return shutil.which(local, path=env.get("PATH", ""))

    def signal_group(leader: int, *, force: bool) -> None:
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(leader)], capture_output=True)

    def group_is_alive(leader: int) -> bool:
        return process_is_alive(leader)

    def process_is_alive(pid: int) -> bool:
        synchronize, still_waiting = 0x100000, 0x102
        kernel = ctypes.windll.kernel32
        handle = kernel.OpenProcess(synchronize, False, pid)
        try:
            return bool(handle) and kernel.WaitForSingleObject(handle, 0) == still_waiting
        finally:
            kernel.CloseHandle(handle)

    def write_launcher(path: str, argv: list[str]) -> None:
        with open(f"{path}.cmd", "w", encoding="utf-8") as file:
            file.write(f"@{subprocess.list2cmdline(argv)} %*\n")

    def _remove_stubborn_tree(root: str) -> None:
        subprocess.run(["cmd", "/c", "rmdir", "/s", "/q", root], capture_output=True)

else:
    SPAWN_OPTIONS: dict[str, Any] = {"start_new_session": True, "umask": 0o022}

    class Streams:
        """The pipes to a child. Nothing here blocks for longer than asked."""

        def __init__(self, stdin: bytes) -> None:
            self._poll = select.poll()
            self._output = (bytearray(), bytearray())
            self._reading: dict[int, bytearray] = {}
            self._unwritten = memoryview(stdin)
            self._writing: int | None = None
            if stdin:
                child_stdin, self._writing = os.pipe()
                os.set_blocking(self._writing, False)
                self._poll.register(self._writing, select.POLLOUT)
            else:
                # Some programs read a pipe where they would otherwise work on the directory.
                child_stdin = os.open(os.devnull, os.O_RDONLY)
            self.child_ends = [child_stdin]
            for output in self._output:
                ours, theirs = os.pipe()
                self.child_ends.append(theirs)
                self._reading[ours] = output
                self._poll.register(ours, select.POLLIN)

        @property
        def is_open(self) -> bool:
            return bool(self._reading)

        def hand_over(self) -> None:
            while self.child_ends:
                os.close(self.child_ends.pop())

        def pump(self, seconds: float, wake: int | None = None) -> None:
            """Waits until there is something to move, or `wake` can be read."""
            if wake is not None:
                self._poll.register(wake, select.POLLIN)
            elif not self._reading:
                seconds = min(seconds, 0.001)
            ready = self._poll.poll(seconds * 1000)
            if wake is not None:
                self._poll.unregister(wake)
            for fd, events in ready:
                if fd == self._writing:
                    self._write(fd)
                elif fd in self._reading:
                    if events & select.POLLIN and (chunk := os.read(fd, _CHUNK)):
                        self._reading[fd] += chunk
                    else:
                        del self._reading[fd]
                        self._drop(fd)

        def drain(self, seconds: float) -> None:
            """Reads until the pipes close. After that long, only what they already hold."""
            enough = time.monotonic() + seconds
            while self._reading and self.size() <= limits.CAPTURED_BYTES:
                if (left := enough - time.monotonic()) <= 0:
                    break
                self.pump(left)
            for _ in range(_LARGEST_PIPE // _CHUNK):
                if self._reading:
                    self.pump(0)

        def _write(self, fd: int) -> None:
            try:
                self._unwritten = self._unwritten[os.write(fd, self._unwritten[:_CHUNK]) :]
            except BlockingIOError:
                return
            except BrokenPipeError:
                self._unwritten = self._unwritten[:0]
            if not self._unwritten:
                self._writing = None
                self._drop(fd)

        def _drop(self, fd: int) -> None:
            self._poll.unregister(fd)
            os.close(fd)

        def size(self) -> int:
            return max(map(len, self._output))

        def take_output(self) -> tuple[bytes, bytes]:
            stdout, stderr = self._output
            taken = bytes(stdout), bytes(stderr)
            stdout.clear()
            stderr.clear()
            return taken

        def close(self) -> None:
            self.hand_over()
            for fd in (*self._reading, self._writing):
                if fd is not None:
                    os.close(fd)
            self._reading, self._writing = {}, None

    def executable(program: str, cwd: str, env: dict[str, str]) -> str | None:
        """None leaves the search to the child, which has the right directory and PATH."""
        return None

    def signal_group(leader: int, *, force: bool) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL if force else signal.SIGTERM)

    def group_is_alive(leader: int) -> bool:
        return process_is_alive(-leader)

    def process_is_alive(pid: int) -> bool:
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return False
        except PermissionError:
            pass
        return True

    def write_launcher(path: str, argv: list[str]) -> None:
        with open(path, "wb") as file:
            file.write(os.fsencode(f'#!/bin/sh\nexec {shlex.join(argv)} "$@"\n'))
        os.chmod(path, 0o755)

    def _remove_stubborn_tree(root: str) -> None:
        # These walk any depth, and follow no link.
        unlock = ["-type", "d", "!", "-perm", "-700", "-exec", "chmod", "u+rwx", "{}", ";"]
        for command in (["find", root, *unlock], ["rm", "-rf", root]):
            subprocess.run(command, capture_output=True, env={"PATH": os.defpath})


def exit_notifier(pid: int) -> int | None:
    """A descriptor that can be read once the process ends, where the system has such a thing."""
    if sys.platform == "linux" and hasattr(os, "pidfd_open"):
        with suppress(OSError):
            return os.pidfd_open(pid)
    return None


def remove_tree(root: str) -> None:
    try:
        shutil.rmtree(root)
    except (OSError, RecursionError):
        _remove_stubborn_tree(root)


def is_link(status: os.stat_result) -> bool:
    """A junction on Windows is a link too."""
    return stat.S_ISLNK(status.st_mode) or bool(getattr(status, "st_reparse_tag", 0))


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_termination(react: Callable[[], object]) -> None:
    """For Ctrl-C, `kill` and a closed terminal, unless we were started ignoring one."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda *_: react())


def wait_briefly() -> None:
    time.sleep(0.002)
