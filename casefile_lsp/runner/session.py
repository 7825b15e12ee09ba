"""Carries out plans. A session lasts for one run, so a change to the program is always seen."""

import os
import shutil
import threading
import time
from contextlib import ExitStack
from typing import Self

from casefile_lsp import limits
from casefile_lsp.display import quoted
from casefile_lsp.model import (
    Config,
    Ending,
    Exit,
    Files,
    Outcome,
    Plan,
    Run,
    SetupFailure,
)
from casefile_lsp.runner import snapshot
from casefile_lsp.runner.environment import Environment
from casefile_lsp.runner.executor import Execute, Executor
from casefile_lsp.runner.process import (
    CancelledError,
    IsCancelled,
    Launch,
    Supervisor,
    not_started,
)
from casefile_lsp.runner.reproduce import Reproduction
from casefile_lsp.runner.sandbox import Sandbox, fresh_root
from casefile_lsp.runner.stubs import Stubs

_TOO_MANY_FILES = f"left more than {limits.WATCHED_FILES:,} files, or 2 GiB, to watch; use `ignore`"


class Session:
    """Safe to share between threads."""

    def __init__(self, *, keep: bool = False, executor: Executor | None = None) -> None:
        self.keep = keep
        self.is_cancelled = False
        self._own_executor = executor
        self._lock = threading.Lock()
        self._environments: dict[Config, Environment] = {}
        self._executors: dict[Config, Executor] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._executors:
            self._executors.popitem()[1].close()

    @property
    def has_own_executor(self) -> bool:
        return self._own_executor is not None

    def observe(
        self, plan: Plan, *, eager: bool = False, is_cancelled: IsCancelled = lambda: False
    ) -> Run:
        """`eager` also notes files that nothing asks about yet. Raises `CancelledError`."""
        inputs = plan.inputs
        started = time.perf_counter()
        supervisor = Supervisor(inputs.timeout, lambda: self.is_cancelled or is_cancelled())
        if supervisor.is_cancelled():
            raise CancelledError
        with ExitStack() as cleanup:
            root, execute, executor = fresh_root(), None, None
            if any(step.command is None for step in inputs.steps):
                executor = self._executor(inputs.config)
                root, execute = cleanup.enter_context(executor.lease(supervisor, keep=self.keep))
            sandbox = Sandbox(root)
            attempt = _Attempt(plan, sandbox, self._environment(inputs.config), supervisor, eager)
            attempt.execute, attempt.executor = execute, executor
            try:
                with supervisor:
                    failure = attempt.prepare(keep=self.keep)
                    outcomes = () if failure else attempt.run_steps()
                    seconds = time.perf_counter() - started
            except BaseException:
                sandbox.remove()
                raise
            if attempt.reproduction is None:
                sandbox.remove()
        script = attempt.reproduction.path if attempt.reproduction else None
        return Run(inputs, sandbox.work, seconds, outcomes, failure, script)

    def _environment(self, config: Config) -> Environment:
        with self._lock:
            if config not in self._environments:
                self._environments[config] = Environment(config)
            return self._environments[config]

    def _executor(self, config: Config) -> Executor:
        if self._own_executor is not None:
            return self._own_executor
        environment = self._environment(config)
        with self._lock:
            if config in self._executors:
                return self._executors[config]
            if config.python:
                from casefile_lsp.runner.warm.python import PythonExecutor

                self._executors[config] = PythonExecutor(config, environment)
            else:
                from casefile_lsp.runner.warm.node import NodeExecutor

                self._executors[config] = NodeExecutor(config, environment)
            return self._executors[config]


class _Attempt:
    """One case, from its fixtures to its last step."""

    def __init__(
        self,
        plan: Plan,
        sandbox: Sandbox,
        environment: Environment,
        supervisor: Supervisor,
        eager: bool,
    ) -> None:
        self.plan = plan
        self.inputs = plan.inputs
        self.sandbox = sandbox
        self.environment = environment
        self.supervisor = supervisor
        self.eager = eager
        self.executor: Executor | None = None
        self.execute: Execute | None = None
        self.reproduction: Reproduction | None = None

    def prepare(self, *, keep: bool) -> SetupFailure | None:
        fixtures = self.inputs.fixtures
        try:
            self.sandbox.create(fixtures)
            if keep:
                self.reproduction = Reproduction(self.sandbox, fixtures, self.environment.inherited)
        except OSError as error:
            name = quoted(os.path.basename(error.filename or "the work directory"))
            reason = f"cannot write {name}: {error.strerror}"
            return SetupFailure(None, Exit(Ending.NOT_STARTED, reason=reason))
        for number, line in enumerate(self.inputs.setup):
            env = self.environment.for_step(self.sandbox, self.inputs.steps[0].env)
            shell = shutil.which("sh", path=os.defpath) or "sh"
            exit = self._start(Launch((shell, "-ec", line), self.sandbox.work, env))
            if exit.ending is not Ending.EXITED or exit.status:
                return SetupFailure(number, exit)
        return None

    def run_steps(self) -> tuple[Outcome, ...]:
        outcomes = []
        for number in range(len(self.inputs.steps)):
            try:
                outcomes.append(self._step(number))
            except snapshot.TooManyFilesError:
                outcomes.append(Outcome(Exit(Ending.OVERFLOWED, reason=_TOO_MANY_FILES)))
            except OSError as error:
                reason = f"cannot be run: {error.strerror}"
                outcomes.append(Outcome(Exit(Ending.NOT_STARTED, reason=reason)))
            if outcomes[-1].exit.ending is not Ending.EXITED:
                break
        return tuple(outcomes)

    def _step(self, number: int) -> Outcome:
        step, work = self.inputs.steps[number], self.sandbox.work
        env = self.environment.for_step(self.sandbox, step.env)
        command, stubs = step.command, None
        if step.stubs:
            path = env.get("PATH", os.defpath)
            if command and command[0] in step.stubs:
                # The program under test is always the real one.
                real = shutil.which(command[0], path=path)
                if real is None:
                    return Outcome(not_started(command[0], FileNotFoundError()))
                command = (real, *command[1:])
            stubs = Stubs(os.path.join(self.sandbox.root, f"stubs-{number}"))
            stubs.install(step, self.plan.routes[number], work)
            env["PATH"] = stubs.bin + os.pathsep + path
        listed = self.plan.watched[number]
        watcher = self._watcher(listed)
        launch = Launch((*(command or ()), *step.args), work, env, step.stdin, self.inputs.fixtures)
        exit = self._start(launch) if command else self._call_executor(launch)
        if exit.ending is not Ending.EXITED:
            return Outcome(exit)
        calls = stubs.calls() if stubs else ()
        if any(len(call.stdin or b"") > limits.CAPTURED_BYTES for call in calls):
            return Outcome(Exit(Ending.OVERFLOWED, reason="wrote more than 64 MiB to a stub"))
        return Outcome(exit, self._files(watcher, listed), calls)

    def _start(self, launch: Launch) -> Exit:
        if self.reproduction:
            self.reproduction.add(launch)
        return self.supervisor.run(launch)

    def _call_executor(self, launch: Launch) -> Exit:
        assert self.executor and self.execute
        if self.reproduction:
            self.reproduction.add(self.executor.standalone(launch))
        return self.execute(launch, self.supervisor)

    def _watcher(self, listed: frozenset[str] | None) -> snapshot.Watcher | None:
        ignore = self.inputs.config.ignore
        if listed is not None:
            return snapshot.Watcher(self.sandbox, ignore, listed, snapshot.NEEDED)
        try:
            return (
                snapshot.Watcher(self.sandbox, ignore, frozenset(), snapshot.SPARE)
                if self.eager
                else None
            )
        except snapshot.TooManyFilesError:
            return None

    def _files(
        self, watcher: snapshot.Watcher | None, listed: frozenset[str] | None
    ) -> Files | None:
        try:
            return watcher.changes(with_home=self.eager) if watcher else None
        except snapshot.TooManyFilesError:
            if listed is not None:
                raise
            return None
