"""Carries out plans. A session lasts for one run, so a change to the program is always seen."""

import threading
import time
from contextlib import AbstractContextManager, nullcontext
from typing import Self

from casefile_lsp.model import (
    Config,
    Inputs,
    Plan,
    Run,
)
from casefile_lsp.runner.attempt import Attempt
from casefile_lsp.runner.environment import Environment
from casefile_lsp.runner.executor import Executor, Lease
from casefile_lsp.runner.process import (
    CancelledError,
    IsCancelled,
    Supervisor,
)
from casefile_lsp.runner.sandbox import Sandbox, fresh_root


class Session:
    """Safe to share between threads."""

    def __init__(self, *, keep: bool = False, executor: Executor | None = None) -> None:
        self.keep = keep
        self.is_cancelled = False
        self._own_executor = executor
        self._lock = threading.Lock()
        self._environments: dict[Config, Environment] = {}
        self._executors: dict[Config, Executor] = {}
        self._spares: list[Sandbox] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._executors:
            self._executors.popitem()[1].close()
        while self._spares:
            self._spares.pop().remove()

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
        environment = self._environment(inputs.config)
        with self._lease(inputs, supervisor) as lease:
            fixed_root = lease.root if lease else None
            sandbox = Sandbox(fixed_root or fresh_root())
            attempt = Attempt(plan, sandbox, environment, supervisor, lease, eager=eager)
            try:
                with supervisor:
                    failure = attempt.prepare(self._spare(), keep=self.keep)
                    outcomes = () if failure else attempt.run_steps()
                    seconds = time.perf_counter() - started
            except BaseException:
                sandbox.remove()
                raise
            if attempt.reproduction is None:
                self._discard(sandbox, can_be_spare=fixed_root is None)
        script = attempt.reproduction.path if attempt.reproduction else None
        return Run(inputs, sandbox.work, seconds, outcomes, failure, script)

    def _lease(
        self, inputs: Inputs, supervisor: Supervisor
    ) -> AbstractContextManager[Lease | None]:
        if all(step.command for step in inputs.steps):
            return nullcontext()
        return self._executor(inputs.config).lease(supervisor, keep=self.keep)

    def _spare(self) -> Sandbox | None:
        with self._lock:
            return self._spares.pop() if self._spares else None

    def _discard(self, sandbox: Sandbox, *, can_be_spare: bool) -> None:
        if can_be_spare and sandbox.remove_work():
            self._spares.append(sandbox)
        else:
            sandbox.remove()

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
