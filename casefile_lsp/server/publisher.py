"""Tells the client what has changed: diagnostics, results, lenses and hints."""

import asyncio
import os
import time
from collections.abc import Callable, Iterable
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from casefile_lsp.ide.commands import lenses
from casefile_lsp.ide.hints import inlay_hints
from casefile_lsp.project.files import stamp
from casefile_lsp.server import convert
from casefile_lsp.server.client import Client
from casefile_lsp.server.store import Snapshot, Store

RESULT = "casefile/result"
_LONGEST_DEFERRAL = 0.25
_CLOSED_FILES_SLICE = 0.003


class Publisher:
    def __init__(
        self, server: LanguageServer, store: Store, is_running: Callable[[str], bool]
    ) -> None:
        self.client = Client()
        self.input_is_waiting: Callable[[], bool] = lambda: False
        self._server = server
        self._store = store
        self._is_running = is_running
        self._dirty: dict[str, None] = {}
        self._dirty_since: float | None = None
        self._marked_on_disk: dict[str, tuple[int, int] | None] = {}
        self._configs: dict[str, tuple[int, int] | None] = {}
        self._shown: dict[str, tuple[object, object]] = {}
        self._last_sent: dict[str, dict[str, Any]] = {}
        self._refreshes: set[str] = set()
        self._announced: set[str] = set()
        """Closed cases that the client believes to be running."""

    def changed(self, paths: Iterable[str]) -> None:
        """Publishes once the client pauses, so that a burst of keystrokes is analysed once."""
        for path in paths:
            self._store.forget(path)
            self._dirty[path] = None
        if self._dirty and self._dirty_since is None:
            self._dirty_since = time.monotonic()
            asyncio.get_running_loop().call_soon(self._flush)

    def closed(self, path: str, uri: str) -> None:
        self._shown.pop(path, None)
        if self._is_running(path):
            self._announced.add(path)
        self._last_sent.pop(path, None)
        self._send_diagnostics(uri, None, [])
        self.changed([path] if path in self._store.runs else [])

    def changed_on_disk(self) -> list[str]:
        """The closed cases whose marks no longer fit them."""
        return [path for path, known in self._marked_on_disk.items() if stamp(path) != known]

    def changed_configs(self) -> list[str]:
        """Of cases that have a result. Each change is given once."""
        changed = [path for path, known in self._configs.items() if stamp(path) != known]
        for path in changed:
            del self._configs[path]
        return changed

    def publish(self, snapshot: Snapshot, *, from_run: bool = False) -> None:
        path, view = snapshot.file.path, snapshot.view
        has_failed = bool(view and view.result and view.result.status.is_bad)
        if snapshot.version is not None or has_failed:
            diagnostics = [convert.diagnostic(snapshot, problem) for problem in snapshot.problems]
            self._send_diagnostics(snapshot.uri, snapshot.version, diagnostics)
        elif path in self._marked_on_disk:
            self._send_diagnostics(snapshot.uri, None, [])
        if snapshot.version is None and has_failed:
            self._marked_on_disk[path] = stamp(path)
        else:
            self._marked_on_disk.pop(path, None)
        config = view.file.config_file if view and view.result else None
        if config and config.path not in self._configs:
            self._configs[config.path] = stamp(config.path)
        self.show_state(snapshot, from_run=from_run, is_news=from_run or path in self._store.runs)

    def show_state(
        self, snapshot: Snapshot, *, from_run: bool = False, is_news: bool = True
    ) -> None:
        path, view = snapshot.file.path, snapshot.view
        is_running = self._is_running(path)
        if is_running and snapshot.version is None:
            self._announced.add(path)
        else:
            self._announced.discard(path)
        if view and is_news and self.client.wants_results:
            result = convert.result(snapshot, is_running=is_running, from_run=from_run)
            if from_run or result != self._last_sent.get(path):
                self._server.protocol.notify(RESULT, result)
            if snapshot.version is not None:
                self._last_sent[path] = result | {"fromRun": False, "output": ""}
        if snapshot.version is not None:
            shown = lenses(view, is_running=is_running), inlay_hints(view) if view else []
            before = self._shown.setdefault(path, (lenses(view, is_running=False), []))
            self._shown[path] = shown
            if self.client.refreshes_lenses and shown[0] != before[0]:
                self._refresh(types.WORKSPACE_CODE_LENS_REFRESH)
            if self.client.shows_hints and shown[1] != before[1]:
                self._refresh(types.WORKSPACE_INLAY_HINT_REFRESH)

    def started(self, path: str, uri: str) -> None:
        """For a closed case, which need not be read just to say so."""
        if self.client.wants_results:
            self._announced.add(path)
            blank = {"fromRun": False, "durationMs": 0, "canAccept": False, "output": ""}
            self._server.protocol.notify(
                RESULT, {"uri": uri, "state": "running", "failures": []} | blank
            )

    def withdraw(self, path: str) -> None:
        """Forgets the result of a closed case."""
        del self._store.runs[path]
        snapshot = self._store.snapshot(path)
        self.publish(snapshot)
        self.show_state(snapshot)

    def stopped(self, path: str) -> None:
        if path in self._announced or path in self._store.buffers:
            self.show_state(self._store.snapshot(path))

    def _flush(self) -> None:
        loop, now = asyncio.get_running_loop(), time.monotonic()
        assert self._dirty_since is not None
        if self.input_is_waiting() and now - self._dirty_since < _LONGEST_DEFERRAL:
            loop.call_later(0.001, self._flush)
            return
        self._dirty_since = None
        for path in [path for path in self._store.buffers if path in self._dirty]:
            del self._dirty[path]
            self._publish_path(path)
        while self._dirty and time.monotonic() - now <= _CLOSED_FILES_SLICE:
            path = next(iter(self._dirty))
            del self._dirty[path]
            if path in self._store.runs:
                self._publish_path(path)
        self.changed([])  # The rest can wait for any request.

    def _publish_path(self, path: str) -> None:
        if path in self._store.buffers or os.path.lexists(path):
            self.publish(self._store.snapshot(path))
        else:
            self.withdraw(path)

    def _send_diagnostics(self, uri: str, version: int | None, diagnostics: list[Any]) -> None:
        params: dict[str, Any] = {"uri": uri, "diagnostics": diagnostics}
        if version is not None:
            params["version"] = version
        self._server.protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def _refresh(self, method: str) -> None:
        def send() -> None:
            self._refreshes.discard(method)
            self._server.protocol.send_request(method)

        if method not in self._refreshes:
            self._refreshes.add(method)
            asyncio.get_running_loop().call_soon(send)
