"""The commands, and the requests about results."""

import asyncio
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from casefile_lsp.core.accept import CannotAcceptError, Part, accept
from casefile_lsp.display import counted, quoted
from casefile_lsp.ide.edits import edits_between
from casefile_lsp.model import Status
from casefile_lsp.project.discovery import cases_below
from casefile_lsp.server import convert
from casefile_lsp.server.app import Handlers, Server
from casefile_lsp.server.handlers.sync import look_at_disk
from casefile_lsp.server.runs import CANCELLED, Batch, covered, folder_of
from casefile_lsp.server.store import Snapshot, path_of, uri_of
from casefile_lsp.text import Edit

handlers = Handlers()

_CLIENT_PATIENCE = 8.0  # Emacs gives up on a command after 10 s, and Helix after 20.
_PROGRESS_INTERVAL = 0.1


@handlers.command(convert.RUN)
async def run(ls: Server, *uris: Any) -> dict[str, int] | None:
    return await _run(ls, _paths(uris) or ls.folders or list(ls.store.buffers))


@handlers.command(convert.RUN_FAILED)
async def run_failed(ls: Server, *_: Any) -> dict[str, int] | None:
    return await _run(ls, [path for path, stored in ls.store.runs.items() if stored.status.is_bad])


@handlers.command(convert.CANCEL)
async def cancel(ls: Server, *uris: Any) -> None:
    ls.runs.cancel(_paths(uris))


@handlers.command(convert.ACCEPT)
async def accept_output(ls: Server, uri: Any = None, part: Any = None, *_: Any) -> bool:
    [target] = _paths([uri])
    look_at_disk(ls)
    paths = [target]
    if folder_of(target):
        failed = (path for path, stored in ls.store.runs.items() if stored.status is Status.FAILED)
        paths = covered(target, failed)
    changes: list[tuple[Snapshot, Iterable[Edit]]] = []
    reasons = {} if paths else {target: "no case below it has failed"}
    for path in paths:
        snapshot = ls.store.snapshot(path)
        try:
            text = _accepted_text(snapshot, _part(part, snapshot))
            changes.append((snapshot, edits_between(snapshot.file.text, text)))
        except CannotAcceptError as error:
            reasons[path] = str(error)
    is_applied = False
    if changes:
        params = {"label": "Accept output", "edit": convert.workspace_edit(changes, ls.client)}
        answer = await ls.protocol.send_request_async(types.WORKSPACE_APPLY_EDIT, params)
        if not (is_applied := bool(answer.applied)):
            reasons = {target: "the editor refused the edit, perhaps as the text has changed"}
    if reasons:
        path, reason = next(iter(reasons.items()))
        others = f" Nor for {counted(len(reasons) - 1, 'other case')}." * (len(reasons) > 1)
        message = f"Nothing was accepted for {quoted(os.path.basename(path))}: {reason}.{others}"
        ls.tell(message, types.MessageType.Warning)
    return is_applied


@handlers.feature("casefile/preview")
def preview(ls: Server, params: Any) -> dict[str, str]:
    [path] = _paths([getattr(params, "uri", None)])
    try:
        return {"text": _accepted_text(ls.store.snapshot(path), None)}
    except CannotAcceptError as error:
        return {"reason": str(error)}


@handlers.feature("casefile/list")
async def list_cases(ls: Server, params: Any) -> dict[str, list[str]]:
    [folder] = _paths([getattr(params, "uri", None)])

    def search() -> list[str]:
        return [uri_of(path) for path in cases_below(folder) if path != folder]

    return {"cases": await asyncio.to_thread(search)}


@handlers.feature("casefile/results")
async def results(ls: Server, params: Any) -> dict[str, list[dict[str, Any]]]:
    found = []
    for path in list(ls.store.runs):
        found.append(convert.result(ls.store.snapshot(path), is_running=ls.runs.is_running(path)))
        await asyncio.sleep(0)
    return {"results": found}


def _paths(uris: Any) -> list[str]:
    if not all(isinstance(uri, str) and ":" in uri for uri in uris):
        raise JsonRpcInvalidParams("Expected the URI of a case or a folder.")
    return [path_of(uri) for uri in uris]


def _part(part: Any, snapshot: Snapshot) -> Part | None:
    if part is None:
        return None
    is_valid = isinstance(part, dict) and isinstance(part.get("where"), list)
    if not (is_valid and isinstance(part.get("hunk"), int | None)):
        raise JsonRpcInvalidParams('Expected {"where": [...], "hunk": 0}.')
    if part.get("version", snapshot.version) != snapshot.version:
        raise CannotAcceptError("it has changed since that was offered")
    return Part(tuple(part["where"]), part.get("hunk"))


def _accepted_text(snapshot: Snapshot, part: Part | None) -> str:
    view = snapshot.view
    if not (view and view.result):
        is_stale = view and view.is_stale
        raise CannotAcceptError(
            "it changed since its last run" if is_stale else "it has not run yet"
        )
    return accept(view.result, part).file.text


async def _run(ls: Server, targets: list[str]) -> dict[str, int] | None:
    look_at_disk(ls)
    batch = ls.runs.start(targets)
    report = ls.in_background(_report(ls, batch))
    try:
        patience = None if ls.client.wants_results else _CLIENT_PATIENCE
        await asyncio.wait([batch.done], timeout=patience)
    except asyncio.CancelledError:
        batch.cancel()
        raise
    if not batch.done.done():
        return None
    await asyncio.wait([report], timeout=0.1)
    return {name: batch.counts[name] for name in (*Status, CANCELLED)}


async def _report(ls: Server, batch: Batch) -> None:
    if ls.client.shows_progress:
        with suppress(JsonRpcException):  # The client declined to show it.
            await _show_progress(ls, batch)
    await asyncio.wait([batch.done])
    is_one_open_case = (
        len(batch.targets) == 1 == batch.total and batch.targets[0] in ls.store.buffers
    )
    if not (ls.client.wants_results or is_one_open_case):
        is_bad = batch.counts[Status.FAILED] or batch.counts[Status.ERROR] or not batch.total
        kind = types.MessageType.Warning if is_bad else types.MessageType.Info
        ls.tell(f"Cases: {_summary(batch) or 'none to run'}", kind)


async def _show_progress(ls: Server, batch: Batch) -> None:
    progress, token = ls.work_done_progress, str(uuid.uuid4())
    await progress.create_async(token)
    progress.begin(
        token, types.WorkDoneProgressBegin("Running cases", cancellable=True, percentage=0)
    )
    progress.tokens[token].add_done_callback(lambda _: batch.cancel())
    reported = 0
    while not (await asyncio.wait([batch.done], timeout=_PROGRESS_INTERVAL))[0]:
        if (done := batch.counts.total()) != reported:
            reported, message = done, f"{done}/{batch.total}: {_summary(batch)}"
            percentage = 100 * done // batch.total
            progress.report(
                token, types.WorkDoneProgressReport(message=message, percentage=percentage)
            )
    progress.end(token, types.WorkDoneProgressEnd(message=_summary(batch)))


def _summary(batch: Batch) -> str:
    names = [name for name in (*Status, CANCELLED) if batch.counts[name]]
    return ", ".join(f"{batch.counts[name]} {name}" for name in names)
