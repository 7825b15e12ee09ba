"""One case, from its fixtures to its last step."""

import os
import shutil

from casefile_lsp import limits
from casefile_lsp.display import quoted
from casefile_lsp.model import (
    Config,
    Ending,
    Exit,
    Files,
    Listed,
    Outcome,
    Plan,
    SetupFailure,
    Words,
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
from casefile_lsp.runner.stubs import Stubs, past_stubs

_TOO_MANY_FILES = f"left more than {limits.WATCHED_FILES:,} files, or 2 GiB, to watch; use `ignore`"

_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".sh", ".pl", ".php", ".lua", ".jar")


def _missing_script(command: Words | None, config: Config) -> str | None:
    """Its interpreter would start and exit non-zero, which a case might take for its own error."""
    for index, word in enumerate(command or () if command == config.command else ()):
        is_script = index == 1 or (index > 1 and word.endswith(_SCRIPTS))
        if is_script and word.startswith(config.root + os.sep) and not os.path.exists(word):
            return word
    return None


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
        # Only now, as a step's background process may call its stubs during later steps.
        return tuple(self._with_calls(*numbered) for numbered in enumerate(outcomes))

    def _step(self, number: int) -> Outcome:
        step, work = self.inputs.steps[number], self.sandbox.work
        if script := _missing_script(step.command, self.inputs.config):
            return Outcome(not_started(script, FileNotFoundError()))
        env = self.environment.for_step(self.sandbox, step.env)
        if step.stubs:
            stubs = self._stubs(number)
            stubs.install(step, self.plan.routes[number], work)
            env["PATH"] = stubs.bin + os.pathsep + env.get("PATH", os.defpath)
        listed = self.plan.watched[number]
        watcher = self._watcher(listed)
        argv = (*(step.command or ()), *step.args)
        launch = Launch(argv, work, env, step.stdin, self.inputs.fixtures, step.stubs)
        exit = self._start(past_stubs(launch)) if step.command else self._call_executor(launch)
        return Outcome(exit, self._files(watcher, listed) if exit.ending is Ending.EXITED else None)

    def _stubs(self, number: int) -> Stubs:
        return Stubs(os.path.join(self.sandbox.root, f"stubs-{number}"))

    def _with_calls(self, number: int, outcome: Outcome) -> Outcome:
        calls = self._stubs(number).calls() if self.inputs.steps[number].stubs else ()
        if any(len(call.stdin or b"") > limits.CAPTURED_BYTES for call in calls):
            return Outcome(Exit(Ending.OVERFLOWED, reason="wrote more than 64 MiB to a stub"))
        return outcome._replace(calls=calls)

    def _start(self, launch: Launch) -> Exit:
        if self.reproduction:
            self.reproduction.add(launch)
        return self.supervisor.run(launch)

    def _call_executor(self, launch: Launch) -> Exit:
        assert self.lease is not None
        if self.reproduction:
            self.reproduction.add(self.lease.standalone(launch))
        return self.lease.execute(launch, self.supervisor)

    def _watcher(self, listed: Listed | None) -> snapshot.Watcher | None:
        ignore = self.inputs.config.ignore
        if listed is not None:
            return snapshot.Watcher(self.sandbox, ignore, listed, snapshot.NEEDED)
        try:
            return (
                snapshot.Watcher(self.sandbox, ignore, {}, snapshot.SPARE) if self.eager else None
            )
        except snapshot.TooManyFilesError:
            return None

    def _files(self, watcher: snapshot.Watcher | None, listed: Listed | None) -> Files | None:
        try:
            return watcher.changes(with_home=self.eager) if watcher else None
        except snapshot.TooManyFilesError:
            if listed is not None:
                raise
            return None
