"""The rules for the paths of fixtures and of files under `after`."""

import posixpath
import re

from casefile_lsp import limits
from casefile_lsp.model import HOME_PREFIX

_ORDINARY = re.compile(r"(?:\.?[\w-][\w.-]{0,60}/){0,12}\.?[\w-][\w.-]{0,60}", re.ASCII)


class UnsafePathError(ValueError):
    """Its text completes a sentence about the path."""


def canonical(path: str) -> str:
    """The one spelling of a path: `a/b`, `~/a` in HOME, or `./~/a` in a folder named `~`."""
    if _ORDINARY.fullmatch(path):
        return path
    in_home = path.startswith(HOME_PREFIX)
    relative = path.removeprefix(HOME_PREFIX)
    if "\0" in path or re.search("[\ud800-\udfff]", path):
        raise UnsafePathError("holds a character that no file name can")
    if relative.startswith("/") or re.match(r"[A-Za-z]:[/\\]", relative):
        raise UnsafePathError(
            "is absolute. Write a path relative to the work directory, or `~/…` for the case's HOME"
        )
    if "\\" in path:
        raise UnsafePathError("holds a backslash. Separate folders with `/`")
    normal = posixpath.normpath(relative)
    if normal == ".." or normal.startswith("../"):
        raise UnsafePathError("leaves the work directory. Write a path inside it")
    if not path.strip() or path == "~" or relative.rpartition("/")[2] in ("", ".", ".."):
        raise UnsafePathError("names no file. For an empty folder, use `mkdir` under `setup`")
    encoded = normal.encode()
    if len(encoded) > limits.PATH_BYTES or max(map(len, encoded.split(b"/"))) > limits.NAME_BYTES:
        raise UnsafePathError(
            f"is too long: a name may have {limits.NAME_BYTES} bytes and a path {limits.PATH_BYTES}"
        )
    if in_home:
        return HOME_PREFIX + normal
    return f"./{normal}" if normal.partition("/")[0] == "~" else normal


def canonical_or_none(path: str) -> str | None:
    try:
        return canonical(path)
    except UnsafePathError:
        return None
