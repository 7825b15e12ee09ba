"""A case's fresh directories."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from casefile_lsp.model import HOME_PREFIX
from casefile_lsp.runner import system

FIXTURE_MTIME = 1_577_836_800  # 2020-01-01 00:00 UTC
# Only letters, so that a `replace` rule for numbers leaves the path whole.
_LETTERS = bytes(ord("g") + byte % 20 for byte in range(256))


@cache
def temp_folder() -> str:
    return os.path.realpath(tempfile.gettempdir())


def fresh_root() -> str:
    return os.path.join(temp_folder(), f"casefile-{os.urandom(12).translate(_LETTERS).decode()}")


class Sandbox:
    def __init__(self, root: str) -> None:
        self.root = root
        self.work = f"{root}{os.sep}work"
        self.home = f"{root}{os.sep}home"
        self.tmp = f"{root}{os.sep}tmp"
        self._as_made: object = None

    def create(self, fixtures: Mapping[str, bytes], spare: "Sandbox | None" = None) -> None:
        """A spare's empty folders are renamed, as folders are the slowest thing to make."""
        if not (spare and self._take_over(spare)):
            for folder in (self.root, self.home, self.tmp):
                os.mkdir(folder, 0o700)
            self._as_made = self._state()
        _make_folder(self.work)
        folders = {self.work: None, self.home: None}
        for path, content in fixtures.items():
            in_home = path.startswith(HOME_PREFIX)
            *parents, name = path.split("/")[in_home:]
            folder = self.home if in_home else self.work
            for parent in parents:
                folder = f"{folder}{os.sep}{parent}"
                if folder not in folders:
                    folders[folder] = None
                    _make_folder(folder)
            _write(f"{folder}{os.sep}{name}", content)
        for folder in list(folders)[2:]:
            os.utime(folder, (FIXTURE_MTIME, FIXTURE_MTIME))

    def remove(self) -> None:
        system.remove_tree(self.root)

    def remove_work(self) -> bool:
        """False where the program has done away with the root itself."""
        with suppress(OSError):
            if not system.is_link(os.lstat(self.root)):
                system.remove_tree(self.work)
                return True
        return False

    def _take_over(self, spare: "Sandbox") -> bool:
        """Only if untouched, which is looked at under the new name, that no old process knows."""
        with suppress(OSError):
            os.rename(spare.root, self.root)
            self._as_made = spare._as_made
            is_as_made = self._state() == self._as_made and len(os.listdir(self.root)) == 2
            if is_as_made and not (os.listdir(self.home) or os.listdir(self.tmp)):
                return True
        self.remove()
        return False

    def _state(self) -> object:
        root, *inner = map(os.lstat, (self.root, self.home, self.tmp))
        return root[:2], [(*folder[:2], folder.st_ctime_ns) for folder in inner]


def _make_folder(path: str) -> None:
    os.mkdir(path)
    os.chmod(path, 0o755)  # Whatever our own umask is.


def _write(path: str, content: bytes) -> None:
    # Exclusive, so that names which this file system takes for one are an error.
    fd = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | system.OPEN_BINARY, 0o644)
    try:
        while content:
            content = content[os.write(fd, content) :]
    finally:
        os.close(fd)
    os.chmod(path, 0o644)
    os.utime(path, (FIXTURE_MTIME, FIXTURE_MTIME))
