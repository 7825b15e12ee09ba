"""The way up from a folder."""

import os
from collections.abc import Iterator


def upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def repository_root(folder: str) -> str | None:
    return next((top for top in upwards(folder) if os.path.exists(os.path.join(top, ".git"))), None)
