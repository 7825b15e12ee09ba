"""`python: module:function`: imports once, and forks for each case.

A fork must give the verdict of a real process. The agent notes what the import depended on:
if it read the paths of its directories, that parent serves one case at a time at those same
paths; if it used anything else of a case's, every case gets a fresh interpreter.
"""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from casefile_lsp.display import encode, quoted
from casefile_lsp.model import Config, Ending, Exit
from casefile_lsp.runner import agents, system
from casefile_lsp.runner.environment import Environment
from casefile_lsp.runner.executor import Lease
from casefile_lsp.runner.process import Launch, Supervisor, not_started
from casefile_lsp.runner.sandbox import Sandbox, fresh_root
from casefile_lsp.runner.stubs import past_stubs
from casefile_lsp.runner.warm.worker import SOCKET_FD, Channel, Worker, as_line

_IMPORT_FAILED = "import-failed"


class _Parent:
    """An interpreter with the program imported."""

    def __init__(self, worker: Worker, root: str, *, knows_its_paths: bool) -> None:
        self.worker = worker
        self.root = root
        self.knows_its_paths = knows_its_paths
        worker.streams.drain(0)
        self.import_output = worker.streams.take_output()
        self.sending = threading.Lock()

    @property
    def is_alive(self) -> bool:
        return self.worker.process.poll() is None


class _Fork:
    def __init__(self, channel: Channel, pid: int) -> None:
        self.pid = pid
        self._channel = channel
        self._status: int | None = None

    def poll(self) -> int | None:
        if self._status is None and self._channel.has_answer():
            status = self._channel.take()
            self._status = -9 if status is None else status  # None: it killed its parent.
            self._channel.close()
        return self._status


class PythonExecutor:
    def __init__(self, config: Config, environment: Environment) -> None:
        self._agent = (system.PYTHON, agents.PYTHON, config.root, config.python or "")
        self._name = config.python or ""
        self._environment = environment
        self._can_fork = system.CAN_FORK
        self._failure: Exit | None = None
        self._lock = threading.Lock()
        self._idle: list[_Parent] = []
        self._all: list[_Parent] = []

    @contextmanager
    def lease(self, supervisor: Supervisor, *, keep: bool) -> Iterator[Lease]:
        parent = None if keep else self._parent(supervisor)
        if isinstance(parent, Exit):
            failure = parent
            yield Lease(lambda *_: failure, self._standalone)
        elif parent is None:
            yield Lease(self._run_fresh, self._standalone)
        elif parent.knows_its_paths:
            try:
                yield Lease(partial(self._run_forked, parent), root=parent.root)
            finally:
                self._idle.append(parent)
        else:
            yield Lease(partial(self._run_forked, parent))

    def _standalone(self, launch: Launch) -> Launch:
        return past_stubs(launch._replace(argv=(*self._agent, "once", *launch.argv)))

    def close(self) -> None:
        while self._all:
            self._all.pop().worker.close()

    def _parent(self, supervisor: Supervisor) -> _Parent | Exit | None:
        with self._lock:
            self._idle[:] = [parent for parent in self._idle if parent.is_alive]
            if self._failure or not self._can_fork:
                return self._failure
            if self._idle:
                return self._idle.pop() if self._idle[-1].knows_its_paths else self._idle[-1]
            if not any(parent.knows_its_paths for parent in self._all):
                # The others wait, as they can probably share this one.
                return self._start_parent(supervisor)
        return self._start_parent(supervisor)

    def _start_parent(self, supervisor: Supervisor) -> _Parent | Exit | None:
        sandbox = Sandbox(fresh_root())
        worker = None
        try:
            sandbox.create({})
            env = self._environment.for_step(sandbox)
            # The agent finds this byte gone if the import reads its standard input.
            worker = Worker(Launch((*self._agent, "serve", SOCKET_FD), sandbox.work, env, b"\n"))
            greeting = worker.receive(supervisor)
            if isinstance(greeting, Exit):
                return greeting
            if not greeting["can_fork"]:
                self._can_fork = False
            elif greeting["error"]:
                self._failure = self._import_failure(encode(greeting["error"]))
            else:
                parent = _Parent(worker, sandbox.root, knows_its_paths=greeting["knows_its_paths"])
                worker = None
                self._all.append(parent)
                if not parent.knows_its_paths:
                    self._idle.append(parent)
                return parent
            return self._failure
        except OSError as error:
            return not_started(system.PYTHON, error)
        finally:
            if worker:
                worker.close()
            sandbox.remove()

    def _import_failure(self, traceback: bytes) -> Exit:
        reason = f"cannot import {quoted(self._name)}"
        return Exit(Ending.NOT_STARTED, stderr=traceback, reason=reason)

    def _run_fresh(self, launch: Launch, supervisor: Supervisor) -> Exit:
        exit = supervisor.run(self._standalone(launch))
        # The agent says so in a file, since any status or output could be the program's own.
        try:
            with open(f"{launch.cwd}.{_IMPORT_FAILED}", "rb") as file:
                return self._import_failure(file.read())
        except OSError:
            return exit

    def _run_forked(self, parent: _Parent, launch: Launch, supervisor: Supervisor) -> Exit:
        sandbox = Sandbox(os.path.dirname(launch.cwd))
        has_files = os.listdir(sandbox.home) or os.listdir(sandbox.tmp)
        if has_files or launch.env != self._environment.for_step(sandbox):
            return self._run_fresh(launch, supervisor)
        streams, channel = supervisor.streams(launch.stdin), Channel()
        request = as_line({"args": launch.argv, "cwd": launch.cwd, "env": launch.env})
        try:
            with parent.sending:
                fds = [*streams.child_ends, channel.theirs.fileno()]
                socket.send_fds(parent.worker.channel.ours, [b"."], fds)
            streams.hand_over()
            channel.theirs.close()
            channel.ours.sendall(request)
            with channel.ours.makefile("rb", buffering=0) as answers:
                fork = _Fork(channel, int(answers.readline()))
        except (OSError, ValueError):  # The parent has just died.
            channel.close()
            return self._run_fresh(launch, supervisor)
        exit = supervisor.finish(fork, streams, channel.ours.fileno())
        stdout, stderr = parent.import_output
        return exit._replace(stdout=stdout + exit.stdout, stderr=stderr + exit.stderr)
