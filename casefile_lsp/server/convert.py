"""Our values as the protocol's."""

import os
from collections.abc import Iterable
from typing import Any

from lsprotocol import types

from casefile_lsp.compare.presentation import hunk_lines
from casefile_lsp.core.accept import acceptable_parts
from casefile_lsp.ide.commands import Offer, Verb
from casefile_lsp.problems import Problem, Severity
from casefile_lsp.server.client import Client
from casefile_lsp.server.store import Snapshot, uri_of
from casefile_lsp.text import Edit

RUN = "casefile.run"
RUN_FAILED = "casefile.runFailed"
ACCEPT = "casefile.accept"
CANCEL = "casefile.cancel"

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}


def diagnostic(snapshot: Snapshot, problem: Problem) -> dict[str, Any]:
    positions = snapshot.positions
    converted: dict[str, Any] = {
        "range": positions.plain_range(problem.span),
        "message": problem.message,
        "severity": _SEVERITIES[problem.severity],
        "code": problem.code,
        "source": "casefile",
    }
    if related := problem.related:
        location = {"uri": snapshot.uri, "range": positions.plain_range(related.span)}
        converted["relatedInformation"] = [{"location": location, "message": related.message}]
    return converted


def command(offer: Offer, snapshot: Snapshot, client: Client) -> types.Command | None:
    """None for what this client cannot do."""
    name, arguments = {
        Verb.RUN: (RUN, [snapshot.uri]),
        Verb.RUN_FOLDER: (RUN, [uri_of(os.path.dirname(snapshot.file.path))]),
        Verb.RUN_WORKSPACE: (RUN, []),
        Verb.RUN_FAILED: (RUN_FAILED, []),
        Verb.ACCEPT: (ACCEPT, [snapshot.uri]),
        Verb.CANCEL: (CANCEL, [snapshot.uri]),
        Verb.CANCEL_ALL: (CANCEL, []),
        Verb.DIFF: (client.diff_command, [snapshot.uri]),
    }[offer.verb]
    part = [offer.part._asdict() | {"version": snapshot.version}] if offer.part else []
    return types.Command(offer.title, name, arguments=[*arguments, *part]) if name else None


def workspace_edit(
    changes: list[tuple[Snapshot, Iterable[Edit]]], client: Client
) -> dict[str, Any]:
    """With versions wherever the client takes them, so that it cannot land on other text."""
    if not client.checks_versions:
        return {"changes": {file.uri: file.positions.edits(edits) for file, edits in changes}}
    return {
        "documentChanges": [
            {
                "textDocument": {"uri": file.uri, "version": file.version},
                "edits": file.positions.edits(edits),
            }
            for file, edits in changes
        ]
    }


def result(snapshot: Snapshot, *, is_running: bool, from_run: bool = False) -> dict[str, Any]:
    """The parameters of `casefile/result`."""
    view = snapshot.view
    outcome = view.result if view else None
    state = outcome.status if outcome else "stale" if view and view.is_stale else "none"
    return {
        "uri": snapshot.uri,
        "state": "running" if is_running else state,
        "fromRun": from_run,
        "durationMs": round(outcome.seconds * 1000, 1) if outcome else 0,
        "canAccept": bool(view and view.can_accept and not is_running),
        "output": outcome.output() if outcome and from_run else "",
        "failures": _failures(snapshot),
    }


def _failures(snapshot: Snapshot) -> list[dict[str, Any]]:
    view, positions = snapshot.view, snapshot.positions
    if not (view and view.result):
        return []
    acceptable = {id(mismatch) for mismatch in acceptable_parts(view.result)}
    failures = []
    for finding in view.result.findings():
        problem, mismatch = finding
        failure: dict[str, Any] = {
            "code": problem.code,
            "message": problem.message,
            "range": positions.plain_range(problem.span),
            "hunks": [],
        }
        if sides := finding.sides():
            failure["expected"], failure["actual"] = sides
        if mismatch and id(mismatch) in acceptable:
            failure["where"] = mismatch.where
        for marked, mark in view.marks:
            if marked is mismatch and marked.diff:
                for hunk in [mark.hunk] if mark.hunk else marked.diff.hunks[:10]:
                    expected, actual = hunk_lines(marked.diff, hunk)
                    span = positions.plain_range(mark.span)
                    failure["hunks"].append({"range": span, "expected": expected, "actual": actual})
        failures.append(failure)
    return failures
