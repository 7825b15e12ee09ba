"""Remembers which cases failed last, in the user's cache, so that projects stay clean."""

import os
import zlib
from collections.abc import Mapping
from contextlib import suppress


def _record_of(folder: str) -> str:
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(cache, "casefile-lsp", "failed", f"{zlib.crc32(os.fsencode(folder)):08x}")


def _read(folder: str) -> set[str]:
    with suppress(OSError), open(_record_of(folder), "rb") as file:
        return set(os.fsdecode(file.read()).split("\0")) - {""}
    return set()


def last_failures(paths: list[str]) -> list[str]:
    failed = set().union(*map(_read, {os.path.dirname(path) for path in paths}))
    return [path for path in paths if path in failed]


def remember(has_failed: Mapping[str, bool]) -> None:
    by_folder: dict[str, list[str]] = {}
    for path in has_failed:
        by_folder.setdefault(os.path.dirname(path), []).append(path)
    for folder, paths in by_folder.items():
        before = _read(folder)
        after = before.difference(paths).union(path for path in paths if has_failed[path])
        record = _record_of(folder)
        with suppress(OSError):  # Without a cache, `--failed` runs everything.
            if after and after != before:
                os.makedirs(os.path.dirname(record), exist_ok=True)
                with open(record, "wb") as file:
                    file.write(os.fsencode("\0".join(after)))
            elif before and not after:
                os.remove(record)
