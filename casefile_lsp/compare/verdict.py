"""The only place that decides whether a run meets its case."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from casefile_lsp.compare.calls import call_difference
from casefile_lsp.compare.contents import Reading, apply_replacements, difference
from casefile_lsp.compare.diff import diff_lines, split_lines
from casefile_lsp.compare.matching import TooSlowError
from casefile_lsp.compare.mismatch import Mismatch, NotObservedError
from casefile_lsp.display import clip, encode, quoted, tail, visible
from casefile_lsp.model import (
    Case,
    Change,
    Config,
    Ending,
    Exit,
    Expectation,
    FileKind,
    Files,
    FileState,
    KeyPath,
    Like,
    Outcome,
    Presence,
    Run,
    SetupFailure,
    Status,
    Step,
    step_path,
)
from casefile_lsp.problems import Code

STREAMS = ("stdout", "stderr")
_ERRORS = (Code.START_MISMATCH, Code.SETUP_MISMATCH)
_ALWAYS_FAIL = (
    Code.TIMEOUT_MISMATCH,
    Code.CRASH_MISMATCH,
    Code.LIMIT_MISMATCH,
    Code.NO_EXPECTATION,
)
_ENDINGS = {
    Ending.NOT_STARTED: Code.START_MISMATCH,
    Ending.TIMED_OUT: Code.TIMEOUT_MISMATCH,
    Ending.CRASHED: Code.CRASH_MISMATCH,
    Ending.OVERFLOWED: Code.LIMIT_MISMATCH,
}


def decide(case: Case, run: Run) -> tuple[Status, list[Mismatch]]:
    """Raises `NotObservedError` where the case now asks for something that the run did not note."""
    if run.setup_failure:
        return Status.ERROR, [_setup_mismatch(run.setup_failure, run)]
    mismatches = [
        mismatch
        for number, outcome in enumerate(run.outcomes)
        for mismatch in StepComparison(case, run, number, outcome).mismatches()
    ]
    if not (mismatches or case.expects_something or run.inputs.config.strict):
        mismatches = [_no_expectation(run.outcomes[-1].exit)]
    codes = {mismatch.code for mismatch in mismatches}
    if codes.intersection(_ERRORS):
        return Status.ERROR, mismatches
    if case.xfail is None or codes.intersection(_ALWAYS_FAIL):
        return Status.FAILED if mismatches else Status.PASSED, mismatches
    if mismatches:
        return Status.XFAILED, mismatches
    summary = "the case passes now. Remove `xfail`"
    return Status.FAILED, [Mismatch(Code.XFAIL_MISMATCH, ("xfail",), "xfail", summary)]


def _setup_mismatch(failure: SetupFailure, run: Run) -> Mismatch:
    where: KeyPath = () if failure.line is None else ("setup", failure.line)
    summary = _how_it_ended(failure.exit, run) + _last_output(failure.exit)
    return Mismatch(Code.SETUP_MISMATCH, where, "setup", summary)


def _no_expectation(exit: Exit) -> Mismatch:
    summary = f"the case checks nothing yet. The program exited with {exit.status}"
    diff = diff_lines([], split_lines(exit.stdout + exit.stderr))
    shown = diff if diff.hunks else None
    return Mismatch(Code.NO_EXPECTATION, (), "no expectation", summary, shown, actual=exit.status)


def _how_it_ended(exit: Exit, run: Run) -> str:
    if exit.ending is Ending.TIMED_OUT:
        return f"still running after {run.inputs.timeout:g} s, and stopped"
    return exit.reason or f"exited with {exit.status}"


def _last_output(exit: Exit) -> str:
    streams = zip(STREAMS, (exit.stdout, exit.stderr), strict=True)
    return "".join(f"\n{name}:\n{tail(data)}" for name, data in streams if data)


class StepComparison:
    def __init__(self, case: Case, run: Run, number: int, outcome: Outcome) -> None:
        self.step = case.steps[number]
        self.run = run
        self.config = run.inputs.config
        self.outcome = outcome
        self.path = step_path(number)
        self.prefix = f"step {number + 1}: " if number else ""
        self.of_calls = Reading(encode(run.cwd))
        self.plain = Reading(_replaced_cwd(encode(run.cwd), self.config))

    def mismatches(self) -> Iterator[Mismatch]:
        exit = self.outcome.exit
        if exit.ending is not Ending.EXITED:
            key = "timeout" if exit.ending is Ending.TIMED_OUT else "command"
            where = (key,) if not self.path else (*self.path, key)
            summary = _how_it_ended(exit, self.run) + _last_output(exit)
            yield Mismatch(_ENDINGS[exit.ending], where, f"{self.prefix}program", summary)
            return
        try:
            yield from self._calls()
            yield from self._stream("stdout", self.step.stdout, Code.STDOUT_MISMATCH)
            yield from self._stream("stderr", self.step.stderr, Code.STDERR_MISMATCH)
            yield from self._status()
            yield from self._files()
        except TooSlowError:
            summary = "too much for a pattern or for `replace` to get through"
            yield Mismatch(Code.LIMIT_MISMATCH, self.path, f"{self.prefix}output", summary)

    def reading(self, stream: str) -> Reading:
        return Reading(self.plain.cwd, self.config.readable_escapes, stream == "stderr")

    def output(self, stream: str) -> bytes:
        return apply_replacements(getattr(self.outcome.exit, stream), self.config.replace)

    def _mismatch(self, code: Code, where: KeyPath, subject: str, summary: str = "") -> Mismatch:
        return Mismatch(
            code, (*self.path, *where), self.prefix + subject, summary, reading=self.plain
        )

    def _stream(self, name: str, expected: Expectation | None, code: Code) -> Iterator[Mismatch]:
        if isinstance(expected, Presence) or (expected is None and not self.config.strict):
            return
        actual, reading = self.output(name), self.reading(name)
        if diff := difference(b"" if expected is None else expected, actual, reading):
            summary = "must be empty, as the case omits it" if expected is None else ""
            yield self._mismatch(code, (name,), name, summary)._replace(
                diff=diff, expected=expected, actual=actual, reading=reading
            )

    def _status(self) -> Iterator[Mismatch]:
        status, expected = self.outcome.exit.status, self.step.exit_code
        if expected is not None:
            holds, wanted = status == expected, str(expected)
        elif self.config.strict or not _is_checked(self.step.stderr):
            holds, wanted = status == 0, "0"
        else:
            holds = status != 0 or _is_checked(self.step.stdout)
            wanted = "non-zero (as `stderr` is the only stream checked)"
        if holds:
            return
        summary = f"expected {wanted}, got {status}"
        # The cause is usually on a stream that nothing else will show.
        if self.outcome.exit.stderr and self.step.stderr is None and not self.config.strict:
            summary += f"\nstderr:\n{tail(self.outcome.exit.stderr)}"
        yield self._mismatch(
            Code.EXIT_CODE_MISMATCH, ("exit_code",), "exit_code", summary
        )._replace(expected=expected, actual=status)

    def _calls(self) -> Iterator[Mismatch]:
        calls, made = self.step.calls or (), self.outcome.calls
        if not (calls or made):
            return
        if diff := call_difference(calls, made, self.of_calls.cwd):
            yield self._mismatch(Code.CALLS_MISMATCH, ("calls",), "calls")._replace(
                diff=diff, actual=made, reading=self.of_calls
            )
            return
        for index, (call, seen) in enumerate(zip(calls, made, strict=True)):
            if seen.reply != index:
                raise NotObservedError
            if isinstance(call.stdin, bytes | Like):
                actual = apply_replacements(seen.stdin or b"", self.config.replace)
                if diff := difference(call.stdin, actual, self.plain):
                    subject = f"stdin of {quoted(call.program)}"
                    where = ("calls", index, "stdin")
                    yield self._mismatch(Code.CALLS_MISMATCH, where, subject)._replace(
                        diff=diff, expected=call.stdin, actual=actual
                    )

    def _files(self) -> Iterator[Mismatch]:
        if not watches_files(self.step, strict=self.config.strict):
            return
        files, listed = self.outcome.files, self.step.after or {}
        if files is None:
            raise NotObservedError
        for path, expected in listed.items():
            if mismatch := self._listed_file(path, expected, files.states):
                yield mismatch
        for path in sorted(files.changes.keys() - listed.keys()):
            yield self._unlisted_file(path, files)

    def _file_mismatch(self, path: str, summary: str = "") -> Mismatch:
        subject = visible(clip(path, 200))
        return self._mismatch(Code.AFTER_MISMATCH, ("after", path), subject, summary)

    def _listed_file(
        self, path: str, expected: Expectation, states: Mapping[str, FileState]
    ) -> Mismatch | None:
        if obstacle := _obstacle_above(path, states):
            return self._file_mismatch(path, obstacle)
        state = states.get(path)
        if state is None:
            if expected is Presence.ABSENT:
                return None
            missing = self._file_mismatch(path, "does not exist")
            return missing._replace(expected=expected, actual=Presence.ABSENT)
        if expected is Presence.ANY:
            return None
        if state.kind is FileKind.UNWATCHED:
            raise NotObservedError
        if isinstance(expected, Presence):
            return self._unwanted(path, state, "should not exist")._replace(expected=expected)
        if state.kind is not FileKind.FILE:
            return self._file_mismatch(path, f"is {state.kind.value}, so it cannot be compared")
        if state.content is None:
            raise NotObservedError
        actual = apply_replacements(state.content, self.config.replace)
        if diff := difference(expected, actual, self.plain):
            return self._file_mismatch(path)._replace(diff=diff, expected=expected, actual=actual)
        return None

    def _unlisted_file(self, path: str, files: Files) -> Mismatch:
        change = files.changes[path]
        summary = f"was {change.value}, but is not listed under `after`"
        if change is Change.DELETED:
            return self._file_mismatch(path, summary)._replace(actual=Presence.ABSENT)
        return self._unwanted(path, files.states[path], summary)

    def _unwanted(self, path: str, state: FileState, summary: str) -> Mismatch:
        if state.content is not None:
            actual = apply_replacements(state.content, self.config.replace)
            diff = diff_lines([], split_lines(actual)) if actual else None
            return self._file_mismatch(path, summary)._replace(diff=diff, actual=actual)
        if state.kind in (FileKind.LINK, FileKind.FOLDER):
            mismatch = self._file_mismatch(path, f"{summary} (it is {state.kind.value})")
            return mismatch._replace(actual=Presence.ANY)
        kind = "too large to keep" if state.kind is FileKind.FILE else state.kind.value
        return self._file_mismatch(path, f"{summary} (it is {kind}; `{{}}` would allow it)")


def _replaced_cwd(cwd: bytes, config: Config) -> bytes:
    """The work directory as it reads after `replace`, unless a rule has put it out of sight."""
    with suppress(TooSlowError):
        replaced = apply_replacements(cwd, config.replace)
        if os.path.basename(os.path.dirname(cwd)) in replaced:
            return replaced
    return cwd


def watches_files(step: Step, *, strict: bool) -> bool:
    return strict or step.after is not None


def _is_checked(stream: Expectation | None) -> bool:
    return isinstance(stream, bytes | Like)


def _obstacle_above(path: str, states: Mapping[str, FileState]) -> str | None:
    while path := path.rpartition("/")[0]:
        kind = states[path].kind if path in states else None
        if kind is FileKind.UNWATCHED:
            raise NotObservedError
        if kind in (FileKind.LINK, FileKind.UNREADABLE):
            return f"cannot be checked, since {quoted(path)} is {kind.value}"
    return None
