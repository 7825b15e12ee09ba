"""The server's state: open documents and stored runs. It changes only on the event loop."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pygls import uris

from casefile_lsp.core.loading import CaseFile, ConfigFile, Loader
from casefile_lsp.core.results import Result, judge, without_running
from casefile_lsp.ide.view import View
from casefile_lsp.model import Run, Status
from casefile_lsp.problems import Problem, capped
from casefile_lsp.project.discovery import is_config
from casefile_lsp.project.files import UnreadableError
from casefile_lsp.server.positions import Positions


def path_of(uri: str) -> str:
    """Clients spell one file's URI in several ways, so state is kept by path."""
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    # A buffer with no file gets a name in no project.
    return os.path.abspath(path or os.sep + quote(uri, safe=""))


def uri_of(path: str) -> str:
    return Path(path).as_uri()


class Buffer(NamedTuple):
    uri: str
    text: str
    version: int


class Stored(NamedTuple):
    run: Run | None
    status: Status
    was_held_back: bool = False
    """It was last asked to run while skipped or invalid. Any `run` is from before that."""


class Snapshot:
    """One file at one moment, with all that is derived from it."""

    def __init__(
        self, path: str, buffer: Buffer | None, content: View | ConfigFile, encoding: str
    ) -> None:
        self.uri = buffer.uri if buffer else uri_of(path)
        self.version = buffer.version if buffer else None
        self.view = content if isinstance(content, View) else None
        self.file: CaseFile | ConfigFile = content.file if isinstance(content, View) else content
        self._encoding = encoding

    @property
    def is_file(self) -> bool:
        return self.uri.startswith("file:")

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.file.text, self._encoding, on_disk=self.version is None)

    @property
    def problems(self) -> list[Problem]:
        return self.view.problems if self.view else capped(self.file.problems)


class Store:
    def __init__(self) -> None:
        self.encoding = "utf-16"
        self.buffers: dict[str, Buffer] = {}
        self.runs: dict[str, Stored] = {}
        self._snapshots: dict[str, Snapshot] = {}
        self._last_results: dict[str, Result] = {}

    def loader(self) -> Loader:
        """It holds today's unsaved texts, so another thread may use it."""
        texts = {path: buffer.text for path, buffer in self.buffers.items()}
        texts |= {_real_folder(path): text for path, text in texts.items() if is_config(path)}
        return Loader(texts.get)

    def snapshot(self, path: str) -> Snapshot:
        if path in self._snapshots:
            return self._snapshots[path]
        loader = self.loader()
        content = loader.config(path) if is_config(path) else self._view(loader.case(path))
        snapshot = Snapshot(path, self.buffers.get(path), content, self.encoding)
        if path in self.buffers:
            self._snapshots[path] = snapshot
        return snapshot

    def positions_in(self, path: str, text: str) -> Positions:
        known = self._snapshots.get(path)
        return (
            known.positions if known and known.file.text is text else Positions(text, self.encoding)
        )

    def forget(self, path: str) -> None:
        """Drops what was derived for the path."""
        self._snapshots.pop(path, None)
        if path not in self.buffers:
            self._last_results.pop(path, None)

    def record(self, result: Result) -> Snapshot:
        path = result.file.path
        earlier = self.runs[path].run if path in self.runs else None
        self.runs[path] = Stored(result.run or earlier, result.status, result.run is None)
        self.forget(path)
        if path in self.buffers:
            self._last_results[path] = result
        elif self._is_as_it_ran(result.file):
            return Snapshot(path, None, View(result.file, result), self.encoding)
        elif not os.path.lexists(path):
            del self.runs[path]
        return self.snapshot(path)

    def _is_as_it_ran(self, file: CaseFile) -> bool:
        loader = self.loader()
        with suppress(UnreadableError):
            files = (file, file.config_file) if file.config_file else (file,)
            return all(loader.text(known.path) == known.text for known in files)
        return False

    def with_changed_config(self) -> list[str]:
        """The open cases whose config is no longer the one that they were read with."""
        loader = self.loader()
        return [
            path
            for path, snapshot in self._snapshots.items()
            if snapshot.view
            and _identity(snapshot.view.file.config_file)
            != _identity(loader.config_above(os.path.dirname(path)))
        ]

    def _view(self, file: CaseFile) -> View:
        stored = self.runs.get(file.path)
        if stored is None:
            return View(file)
        result = without_running(file) if stored.was_held_back else None
        if result is None and stored.run:
            result = self._judged(file, stored.run)
        if result:
            self.runs[file.path] = stored._replace(status=result.status)
        return View(file, result, is_stale=result is None)

    def _judged(self, file: CaseFile, run: Run) -> Result | None:
        last = self._last_results.get(file.path)
        # Comparing large outputs is slow, and most edits change no value.
        is_same = last and last.run is run and not file.errors
        if last and is_same and (last.file.case, last.file.config) == (file.case, file.config):
            return last._replace(file=file)
        result = judge(file, run)
        if result and file.path in self.buffers:
            self._last_results[file.path] = result
        return result


def _real_folder(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def _identity(config: ConfigFile | None) -> tuple[str, str] | None:
    return (config.path, config.text) if config else None
