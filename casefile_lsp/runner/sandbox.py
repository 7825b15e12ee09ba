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
def _temp_folder() -> str:
    return os.path.realpath(tempfile.gettempdir())


def fresh_root() -> str:
    return os.path.join(_temp_folder(), f"casefile-{os.urandom(12).translate(_LETTERS).decode()}")


class Sandbox:
    def __init__(self, root: str) -> None:
        self.root = root
        self.work = f"{root}{os.sep}work"
        self.home = f"{root}{os.sep}home"
        self.tmp = f"{root}{os.sep}tmp"

    def create(self, fixtures: Mapping[str, bytes]) -> None:
        os.mkdir(self.root, 0o700)
        for folder in (self.home, self.tmp):
            os.mkdir(folder, 0o700)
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
        # These are nearly always empty, and walking a folder costs more than trying.
        for folder in (self.home, self.tmp):
            with suppress(OSError):
                os.rmdir(folder)
        system.remove_tree(self.root)


def _make_folder(path: str) -> None:
    os.mkdir(path)
    os.chmod(path, 0o755)  # Whatever our own umask is.


def _write(path: str, content: bytes) -> None:
    # Exclusive, so that names which this file system takes for one are an error.
    with open(path, "xb") as file:
        file.write(content)
    os.chmod(path, 0o644)
    os.utime(path, (FIXTURE_MTIME, FIXTURE_MTIME))
