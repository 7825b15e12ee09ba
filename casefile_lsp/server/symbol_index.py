"""The cases and fixtures of the workspace, read only when asked for."""

import os
import threading
import time
from typing import NamedTuple

from casefile_lsp.core.loading import Loader
from casefile_lsp.display import clip, visible
from casefile_lsp.project.discovery import cases_below
from casefile_lsp.project.files import stamp
from casefile_lsp.text import Lines

_FRESH_SECONDS = 3


class Entry(NamedTuple):
    name: str
    path: str
    line: int
    container: str
    """A case's description, or a fixture's case."""
    is_fixture: bool
    key: str


class SymbolIndex:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: dict[str, tuple[object, list[Entry]]] = {}
        self._folders: list[str] = []
        self._read_at = 0.0

    def outdate(self) -> None:
        self._folders = []

    def search(self, query: str, folders: list[str], most: int) -> list[Entry]:
        """Slow at first, so call it off the event loop."""
        words = query.lower().split()
        with self._lock:
            if folders != self._folders or time.monotonic() - self._read_at > _FRESH_SECONDS:
                self._folders, loader = folders, Loader()
                self._files = {
                    path: self._read(path, folder, loader)
                    for folder in folders
                    for path in cases_below(folder)
                }
                self._read_at = time.monotonic()
            found = [entry for _, entries in self._files.values() for entry in entries]
        for word in words:
            found = [entry for entry in found if word in entry.key]
        return sorted(found, key=lambda entry: entry.is_fixture)[:most]

    def _read(self, path: str, folder: str, loader: Loader) -> tuple[object, list[Entry]]:
        current, known = stamp(path), self._files.get(path)
        if known and known[0] == current:
            return known
        file = loader.case(path)
        name = visible(os.path.relpath(path, folder))
        description = visible(clip(file.document.description, 200))
        lines = Lines(file.text)
        entries = [Entry(name, path, 0, description, False, f"{name} {description}".lower())]
        for fixture, key in file.parsed.fixture_keys.items():
            line = lines.number(key.start)
            entries.append(Entry(visible(fixture), path, line, name, True, fixture.lower()))
        return current, entries
