"""Accepts the actual output: one piece of code for `update`, `review` and the editor."""

from typing import NamedTuple

from casefile_lsp import limits
from casefile_lsp.compare.contents import Reading, expectation_for, mended
from casefile_lsp.compare.matching import TooSlowError
from casefile_lsp.compare.mismatch import Mismatch
from casefile_lsp.compare.verdict import STREAMS, StepComparison
from casefile_lsp.core.accept_calls import relisted_calls
from casefile_lsp.core.loading import CaseFile
from casefile_lsp.core.marks import value_path
from casefile_lsp.core.results import Result, judge
from casefile_lsp.model import Inputs, KeyPath, Like, Presence, Status, step_path
from casefile_lsp.problems import Code
from casefile_lsp.spec.render import Value
from casefile_lsp.spec.rewrite import Changes, rewrite


class CannotAcceptError(Exception):
    """Its text says why."""


class Part(NamedTuple):
    """One expectation, or one hunk of it."""

    where: KeyPath
    hunk: int | None = None


class Accepted(NamedTuple):
    file: CaseFile
    needs_run: bool = False
    """The list of calls changed, and with it the replies, so the program may now do otherwise."""


def obstacle(result: Result) -> str | None:
    """Why the case as a whole cannot be accepted, if it cannot."""
    if result.status is not Status.FAILED:
        return "it is in error" if result.status is Status.ERROR else "it did not fail"
    if result.file.case.xfail is not None:
        return "it is marked `xfail`"
    if stuck := next((m for m in result.mismatches if m.actual is None), None):
        return f"{stuck.subject}: {stuck.summary.partition(chr(10))[0]}"
    return None


def acceptable_parts(result: Result) -> list[Mismatch]:
    """The mismatches that can be accepted one by one."""
    if result.status is not Status.FAILED or result.file.case.xfail is not None:
        return []
    # Whatever else differs may only follow from the calls.
    candidates = [m for m in result.mismatches if m.is_call_list] or result.mismatches
    return [m for m in candidates if m.actual is not None and m.code is not Code.NO_EXPECTATION]


def accept(result: Result, part: Part | None = None) -> Accepted:
    """The new text is parsed and compared before it is given out."""
    if part is None:
        if reason := obstacle(result):
            raise CannotAcceptError(reason)
        chosen = acceptable_parts(result)
    elif not (chosen := [m for m in acceptable_parts(result) if m.where == part.where]):
        raise CannotAcceptError("that expectation no longer differs")
    changes: Changes = {}
    for mismatch in chosen:
        changes |= _change(result, mismatch, part.hunk if part else None)
    needs_run = any(mismatch.is_call_list for mismatch in chosen)
    if part is None and not needs_run:
        changes |= _omitted(result)
    file = _rewritten(result, changes)
    if needs_run:
        _require(_without_stubs(file.plan.inputs) == _without_stubs(result.file.plan.inputs))
    else:
        _prove(result, file, part)
    return Accepted(file, needs_run)


def check_stream(result: Result, step: int, stream: str) -> Accepted:
    """Makes a passing case check a stream that it omits."""
    changes = _stream_changes(result, step, (stream,))
    file = _rewritten(result, changes)
    _prove(result, file, None)
    return Accepted(file)


def _change(result: Result, mismatch: Mismatch, hunk: int | None) -> Changes:
    actual, expected, diff = mismatch.actual, mismatch.expected, mismatch.diff
    if isinstance(actual, tuple):
        return {mismatch.where: relisted_calls(result.file, mismatch, actual)}
    if isinstance(actual, Presence):
        return {mismatch.where: {} if actual is Presence.ANY else None}
    if not isinstance(actual, bytes):
        return {mismatch.where: actual}
    if (
        diff
        and isinstance(expected, bytes | Like)
        and (hunk is not None or isinstance(expected, Like))
    ):
        hunks = diff.hunks if hunk is None else diff.hunks[hunk : hunk + 1]
        if not hunks:
            raise CannotAcceptError("that difference is gone")
        new = mended(expected, diff, hunks, mismatch.reading)
        if isinstance(expected, Like) and isinstance(new, Like):
            return {value_path(mismatch): _sized(new.pattern)}
        return {mismatch.where: _value(new)}
    return {mismatch.where: _written(actual, mismatch.reading)}


def _omitted(result: Result) -> Changes:
    """The non-empty streams that a failing step omits, and the status that goes with them."""
    is_new = not (result.file.case.expects_something or result.file.config.strict)
    failing = range(len(result.file.case.steps)) if is_new else {m.step for m in result.mismatches}
    changes: Changes = {}
    for number in failing:
        changes |= _stream_changes(result, number, STREAMS, always_status=is_new)
    return changes


def _stream_changes(
    result: Result, number: int, streams: tuple[str, ...], *, always_status: bool = False
) -> Changes:
    assert result.run is not None
    case, path = result.file.case, step_path(number)
    outcome = result.run.outcomes[number]
    comparison = StepComparison(case, result.run, number, outcome)
    changes: Changes = {}
    for name in streams:
        try:
            output = comparison.output(name) if getattr(case.steps[number], name) is None else b""
        except TooSlowError:
            raise CannotAcceptError(f"{name} is too much for `replace` to get through") from None
        if output:
            changes[(*path, name)] = _written(output, comparison.reading(name))
    # A second stream would otherwise allow any status.
    if (changes or always_status) and case.steps[number].exit_code is None:
        changes[(*path, "exit_code")] = outcome.exit.status
    return changes


def _written(actual: bytes, reading: Reading) -> Value:
    return _value(expectation_for(_sized(actual), reading))


def _value(expectation: bytes | Like) -> Value:
    return {"like": expectation.pattern} if isinstance(expectation, Like) else expectation


def _sized(content: bytes) -> bytes:
    if len(content) > limits.FILE_BYTES:
        raise CannotAcceptError("the output is larger than a case may be (16 MiB)")
    return content


def _rewritten(result: Result, changes: Changes) -> CaseFile:
    text = rewrite(result.file.document, changes)
    _sized(text.encode("utf-8", "surrogatepass"))
    file = result.file.with_text(text)
    if file.errors:
        raise CannotAcceptError(f"the case would be invalid. {file.errors[0].message.rstrip('.')}")
    return file


def _prove(before: Result, file: CaseFile, part: Part | None) -> None:
    assert before.run is not None
    after = judge(file, before.run)
    _require(after is not None)
    assert after is not None
    if part is None:
        _require(after.status is Status.PASSED)
    else:
        allowed = {mismatch.where for mismatch in before.mismatches}
        if part.hunk is None:
            allowed.remove(part.where)
        _require(all(mismatch.where in allowed for mismatch in after.mismatches))


def _without_stubs(inputs: Inputs) -> Inputs:
    steps = tuple(step._replace(stubs=frozenset(), replies=()) for step in inputs.steps)
    return inputs._replace(steps=steps)


def _require(holds: bool) -> None:
    if not holds:
        raise CannotAcceptError("the rewritten case would not pass; edit it by hand")
