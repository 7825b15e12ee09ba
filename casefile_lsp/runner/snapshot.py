"""Notes the files in a case's directories, following no link and opening only regular files."""

import os
import stat
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from casefile_lsp import limits
from casefile_lsp.globs import Globs
from casefile_lsp.model import Change, FileKind, Files, FileState, Listed, Words
from casefile_lsp.runner import system
from casefile_lsp.runner.sandbox import Sandbox

_HOME = "~"
_SMALL_BYTES = 4096
_FOLDER = FileState(FileKind.FOLDER)
_UNWATCHED = FileState(FileKind.UNWATCHED)
_UNREADABLE = FileState(FileKind.UNREADABLE)


class TooManyFilesError(Exception):
    pass


class Budget(NamedTuple):
    files: int
    kept_bytes: int
    read_bytes: int


NEEDED = Budget(limits.WATCHED_FILES, limits.CAPTURED_BYTES, 32 * limits.CAPTURED_BYTES)
SPARE = Budget(500, limits.MIB, limits.MIB)
"""For files that no expectation asks about yet."""


_globs = lru_cache(maxsize=32)(Globs)


class Watcher:
    """Finds what one step changes."""

    def __init__(self, sandbox: Sandbox, ignore: Words, listed: Listed, budget: Budget) -> None:
        self._sandbox = sandbox
        self._ignore = _globs(ignore)
        self._ignored_folders = {"": False, _HOME: True, ".": False}
        self._listed = listed
        self._towards_listed = {
            path[:end] for path in listed for end in range(len(path)) if path[end] == "/"
        } | set(listed)
        self._budget = budget
        self._before = self._snapshot({})

    def changes(self, *, with_home: bool) -> Files:
        before = self._before
        after = self._snapshot(before)
        changes = {}
        for path in before.keys() | after.keys():
            old, new = _as_file(before.get(path)), _as_file(after.get(path))
            if (old and old.identity) != (new and new.identity) and not self._is_ignored(
                path, False
            ):
                gone = Change.CHANGED if path in after else Change.DELETED
                changes[path] = Change.CREATED if old is None else Change.CHANGED if new else gone
        after[_HOME] = _UNWATCHED
        if with_home:
            try:
                after |= self._walk(self._sandbox.home, _HOME, {}, SPARE, everything=True)
            except TooManyFilesError:
                with_home = False
        if not with_home and _HOME in self._towards_listed:
            after |= self._walk(self._sandbox.home, _HOME, {}, self._budget)
        return Files(after, changes)

    def _snapshot(self, before: Mapping[str, FileState]) -> dict[str, FileState]:
        states = self._walk(self._sandbox.work, "", before, self._budget)
        del states[""]
        return states

    def _is_ignored(self, path: str, is_folder: bool) -> bool:
        parent, _, name = path.rpartition("/")
        if parent not in self._ignored_folders:
            self._ignored_folders[parent] = self._is_ignored(parent, True)
        if self._ignored_folders[parent] or name == "__pycache__":
            return True
        return bool(self._ignore.verdict(path.removeprefix("./"), is_folder=is_folder))

    def _walk(
        self,
        root: str,
        name: str,
        before: Mapping[str, FileState],
        budget: Budget,
        *,
        everything: bool = False,
    ) -> dict[str, FileState]:
        states: dict[str, FileState] = {}
        kept = read = 0
        pending = [(root, name)]
        while pending:
            location, path = pending.pop()
            if len(states) > budget.files or read > budget.read_bytes:
                raise TooManyFilesError
            try:
                status = os.lstat(location)
                is_folder = stat.S_ISDIR(status.st_mode) and not system.is_link(status)
                is_wanted = everything or not path or path in self._towards_listed
                if not is_wanted and self._is_ignored(path, is_folder):
                    states[path] = _UNWATCHED
                elif is_folder:
                    states[path] = _FOLDER
                    for child in sorted(os.listdir(location), reverse=True):
                        # In the work directory, a name `~` is spelt `./~`.
                        spelt = f"{path}/{child}" if path else "./~" if child == _HOME else child
                        pending.append((os.path.join(location, child), spelt))
                else:
                    state = _state(location, status)
                    size = len(state.content or b"")
                    read += size
                    if (old := before.get(path)) and old.identity == state.identity:
                        state = (
                            old if old.content is not None or not self._listed.get(path) else state
                        )
                    elif not self._listed.get(path) and (kept := kept + size) > budget.kept_bytes:
                        state = state._replace(content=None)
                    states[path] = state
            except FileNotFoundError:
                states.pop(path, None)
            except OSError:
                states[path] = _UNREADABLE
        states.setdefault(name, _FOLDER)
        return states


def _as_file(state: FileState | None) -> FileState | None:
    """Folders come and go without counting as changes."""
    return None if state is None or state.kind in (FileKind.FOLDER, FileKind.UNWATCHED) else state


def _state(location: str, status: os.stat_result) -> FileState:
    if system.is_link(status):
        return FileState(FileKind.LINK, os.fsencode(os.readlink(location)))
    if not stat.S_ISREG(status.st_mode):
        return FileState(FileKind.SPECIAL)
    if status.st_size > limits.CAPTURED_BYTES:
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return FileState(FileKind.HUGE, repr(stamp).encode())
    with open(
        os.open(location, os.O_RDONLY | system.OPEN_BINARY | system.OPEN_INERT), "rb"
    ) as file:
        content = file.read(status.st_size) or b""
    if len(content) <= _SMALL_BYTES:
        return FileState(FileKind.FILE, content, content)
    from hashlib import sha256

    return FileState(FileKind.FILE, sha256(content).digest(), content)
