"""Makes a new case from a real run."""

import shlex
from collections.abc import Mapping
from typing import NamedTuple

from casefile_lsp.core.accept import CannotAcceptError
from casefile_lsp.core.generalise import generalised
from casefile_lsp.core.loading import CaseFile
from casefile_lsp.core.repair import repaired
from casefile_lsp.core.results import Result, judge, run_case
from casefile_lsp.display import encode
from casefile_lsp.model import Status, Words
from casefile_lsp.runner.session import Session
from casefile_lsp.spec import render
from casefile_lsp.spec.rewrite import Changes, rewrite
from casefile_lsp.spec.spelling import fixture_key

_WATCH_FILES = "after: {}\n"


class Recording(NamedTuple):
    args: Words
    fixtures: Mapping[str, bytes]
    executables: Words
    stdin: bytes


def record(blank: CaseFile, recording: Recording, session: Session) -> Result:
    """The result of running the new case once more. Raises `CannotAcceptError`."""
    inputs = _inputs_text(recording)
    result = run_case(blank.with_text(inputs + _WATCH_FILES), session)
    if result.status is Status.ERROR or result.run is None:
        raise CannotAcceptError(result.findings()[0].problem.message.rstrip("."))
    if not any(outcome.files and outcome.files.changes for outcome in result.run.outcomes):
        result = judge(blank.with_text(inputs), result.run) or result
    file = result.file if result.status is Status.PASSED else repaired(result, session)
    step = file.case.steps[0]
    if file.config.strict or (step.stdout is not None and step.stderr is None):
        file = file.with_text(file.text.replace("\nexit_code: 0\n", "\n"))  # It is implied.
    again = run_case(file, session)
    changes: Changes = {}
    for mismatch in again.mismatches:
        changes |= generalised(mismatch) or {}
    if changes and again.run:
        return judge(file.with_text(rewrite(file.document, changes)), again.run) or again
    return again


def _inputs_text(recording: Recording) -> str:
    entries: dict[str, render.Value] = {}
    if recording.executables:
        entries["setup"] = [shlex.join(["chmod", "+x", *(f"./{p}" for p in recording.executables)])]
    entries |= {fixture_key(path): content for path, content in recording.fixtures.items()}
    if recording.stdin:
        entries["stdin"] = recording.stdin
    args = render.flow_value([render.text_or_binary(encode(arg)) for arg in recording.args])
    return "\n".join([f"args: {args}", *render.block_entries(entries, render.Layout()), ""])
