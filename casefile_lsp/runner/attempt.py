"""One case, from its fixtures to its last step."""

import os
import shutil

from casefile_lsp import limits
from casefile_lsp.display import quoted
from casefile_lsp.model import (
    Ending,
    Exit,
    Files,
    Outcome,
    Plan,
    SetupFailure,
)
from casefile_lsp.runner import snapshot
from casefile_lsp.runner.environment import Environment
from casefile_lsp.runner.executor import Lease
from casefile_lsp.runner.process import (
    Launch,
    Supervisor,
    not_started,
)
from casefile_lsp.runner.reproduce import Reproduction
from casefile_lsp.runner.sandbox import Sandbox
from casefile_lsp.runner.stubs import Stubs

_TOO_MANY_FILES = f"left more than {limits.WATCHED_FILES:,} files, or 2 GiB, to watch; use `ignore`"


class Attempt:
    def __init__(
        self,
        plan: Plan,
        sandbox: Sandbox,
        environment: Environment,
        supervisor: Supervisor,
        lease: Lease | None,
        *,
        eager: bool,
    ) -> None:
        self.plan = plan
        self.inputs = plan.inputs
        self.sandbox = sandbox
        self.environment = environment
        self.supervisor = supervisor
        self.eager = eager
        self.lease = lease
        self.reproduction: Reproduction | None = None

    def prepare(self, spare: Sandbox | None, *, keep: bool) -> SetupFailure | None:
        fixtures = self.inputs.fixtures
        try:
            self.sandbox.create(fixtures, spare)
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
        assert self.lease is not None
        if self.reproduction:
            self.reproduction.add(self.lease.standalone(launch))
        return self.lease.execute(launch, self.supervisor)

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
