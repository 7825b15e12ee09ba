"""How folders relate to each other."""

import os
from collections.abc import Iterator


def upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def is_inside(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))


def repository_root(folder: str) -> str | None:
    return next((top for top in upwards(folder) if os.path.exists(os.path.join(top, ".git"))), None)
