"""`node: ./executor.mjs`: calls a `casefile-runner` executor in long-lived Node processes."""

import json
import os
from binascii import a2b_base64
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from casefile_lsp import limits
from casefile_lsp.display import quoted
from casefile_lsp.model import Config, Ending, Exit
from casefile_lsp.runner import agents, system
from casefile_lsp.runner.environment import Environment
from casefile_lsp.runner.executor import Lease
from casefile_lsp.runner.process import Launch, Supervisor, not_started
from casefile_lsp.runner.sandbox import Sandbox, fresh_root
from casefile_lsp.runner.stubs import past_stubs
from casefile_lsp.runner.warm.pool import Pool
from casefile_lsp.runner.warm.worker import SOCKET_FD, Worker, as_line


class NodeExecutor:
    def __init__(self, config: Config, environment: Environment) -> None:
        self._root = config.root
        self._module = config.node or ""
        self._agent = ("node", agents.NODE, self._module)
        self._environment = environment
        self._failure: Exit | None = None
        self._pool = Pool(self._start_worker)
        self._sandboxes: list[Sandbox] = []

    @contextmanager
    def lease(self, supervisor: Supervisor, *, keep: bool) -> Iterator[Lease]:
        yield Lease(self._run_warm if system.CAN_FORK else self._run_once, self._standalone)

    def _standalone(self, launch: Launch) -> Launch:
        return past_stubs(launch._replace(argv=(*self._agent, "once"), stdin=_request(launch)))

    def close(self) -> None:
        self._pool.close()
        while self._sandboxes:
            self._sandboxes.pop().remove()

    def _run_warm(self, launch: Launch, supervisor: Supervisor) -> Exit:
        worker = self._pool.take(supervisor)
        if isinstance(worker, Exit):
            return worker
        is_reusable = False
        try:
            with suppress(ConnectionError):  # Receiving then says how it died.
                worker.channel.ours.sendall(_request(launch))
            reply = worker.receive(supervisor)
            if isinstance(reply, Exit):
                return reply
            is_reusable = not reply["isSpent"]
            worker.streams.take_output()
            return self._exit(reply)
        finally:
            self._pool.give_back(worker, is_reusable=is_reusable)

    def _start_worker(self, supervisor: Supervisor) -> Worker | Exit:
        if self._failure:
            return self._failure
        sandbox = Sandbox(fresh_root())
        self._sandboxes.append(sandbox)
        sandbox.create({})
        env = self._environment.for_step(sandbox)
        try:
            # The module loads in the project, as it does under a test runner.
            worker = Worker(Launch((*self._agent, "serve", SOCKET_FD), self._root, env))
        except OSError as error:
            return not_started("node", error)
        try:
            greeting = worker.receive(supervisor)
        except BaseException:
            worker.close()
            raise
        if not isinstance(greeting, Exit) and "loadError" not in greeting:
            return worker
        worker.close()
        if isinstance(greeting, Exit):
            return greeting
        self._failure = self._exit(greeting)
        return self._failure

    def _run_once(self, launch: Launch, supervisor: Supervisor) -> Exit:
        """For a system that cannot pass a socket to a child."""
        reply_path = f"{launch.cwd}.reply"
        once = self._standalone(launch)
        exit = supervisor.run(once._replace(argv=(*once.argv, reply_path), cwd=self._root))
        if exit.ending is not Ending.EXITED:
            return exit
        if not os.path.exists(reply_path):
            return exit._replace(ending=Ending.CRASHED, reason="the executor gave no result")
        with open(reply_path, "rb") as file:
            reply = json.load(file)
        os.remove(reply_path)
        return self._exit(reply)

    def _exit(self, reply: dict[str, Any]) -> Exit:
        if "loadError" in reply:
            reason = f"cannot load {quoted(os.path.basename(self._module))}"
            stack = reply["loadError"].encode(errors="replace")
            return Exit(Ending.NOT_STARTED, stderr=stack, reason=reason)
        if "error" in reply:
            stack = reply["error"].encode(errors="replace")
            return Exit(Ending.CRASHED, stderr=stack, reason="the executor threw an error")
        stdout, stderr = a2b_base64(reply["stdout"]), a2b_base64(reply["stderr"])
        if max(len(stdout), len(stderr)) > limits.CAPTURED_BYTES:
            return Exit(Ending.OVERFLOWED, reason="returned more than 64 MiB in a stream")
        return Exit(Ending.EXITED, int(reply["exitCode"]), stdout, stderr)


def _request(launch: Launch) -> bytes:
    files = [
        {"path": path, "content": content.decode(errors="replace")}
        for path, content in launch.fixtures.items()
    ]
    stdin = launch.stdin.decode(errors="replace")
    return as_line(
        {"files": files, "args": launch.argv, "stdin": stdin, "env": launch.env, "cwd": launch.cwd}
    )
