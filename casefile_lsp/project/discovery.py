"""Finds cases below a folder, and the config above one."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from casefile_lsp.folders import repository_root, upwards
from casefile_lsp.globs import Globs
from casefile_lsp.project.names import CONFIG_NAME, is_case_name

NEVER_SEARCHED = frozenset([".git", ".hg", ".svn", "node_modules", "__pycache__"])
_VENV_MARKER = "pyvenv.cfg"


class _IgnoreFile(NamedTuple):
    folder: str
    """With a separator at its end."""
    globs: Globs


class IgnoreRules(NamedTuple):
    """The `.gitignore` files that govern a folder, outermost first."""

    files: tuple[_IgnoreFile, ...] = ()

    def within(self, folder: str, name: str = ".gitignore") -> "IgnoreRules":
        try:
            with open(os.path.join(folder, name), encoding="utf-8-sig", errors="replace") as file:
                lines = file.read().split("\n")
        except OSError:
            return self
        added = _IgnoreFile(os.path.join(folder, ""), Globs(lines))
        return IgnoreRules((*self.files, added))

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        for folder, globs in reversed(self.files):
            relative = path[len(folder) :].replace(os.sep, "/")
            if (ignored := globs.verdict(relative, is_folder=is_folder)) is not None:
                return ignored
        return False


def rules_above(folder: str) -> IgnoreRules:
    """From the top of the repository down to the folder's parent."""
    top = repository_root(folder)
    if top is None:
        return IgnoreRules()
    rules = IgnoreRules().within(top, os.path.join(".git", "info", "exclude"))
    while top != folder:
        rules = rules.within(top)
        top = os.path.join(top, os.path.relpath(folder, top).split(os.sep)[0])
        if rules.ignores(top, is_folder=True):
            rules = IgnoreRules()  # It was asked for by name, so it is searched all the same.
    return rules


def walk(folder: str) -> Iterator[str]:
    """Cases and configs below an absolute path, in order of name, following no link to a folder.

    A folder that cannot be listed is given too, so that reading it reports the failure.
    """
    pending = [(folder, rules_above(folder))]
    while pending:
        current, rules = pending.pop()
        try:
            with os.scandir(current) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            yield current
            continue
        if _VENV_MARKER in entries and current != folder:
            continue
        if ".git" in entries and current != folder:
            rules = IgnoreRules()
        if ".gitignore" in entries:
            rules = rules.within(current)
        below = []
        for name, entry in sorted(entries.items()):
            if entry.is_dir(follow_symlinks=False):
                if name not in NEVER_SEARCHED and not rules.ignores(entry.path, is_folder=True):
                    below.append((entry.path, rules))
            elif is_ours(name) and not rules.ignores(entry.path, is_folder=False):
                yield entry.path
        pending += reversed(below)


def is_ours(name: str) -> bool:
    return name == CONFIG_NAME or is_case_name(name)


def is_config(path: str) -> bool:
    return os.path.basename(path) == CONFIG_NAME


def cases_below(folder: str) -> list[str]:
    return [path for path in walk(folder) if not is_config(path)]


def nearest_config(folder: str, exists: Callable[[str], bool] = os.path.lexists) -> str | None:
    """Or a `casefile.yml`, so that the slip is reported and its settings are not lost unseen."""
    names = (CONFIG_NAME, CONFIG_NAME.replace(".yaml", ".yml"))
    candidates = (os.path.join(above, name) for above in upwards(folder) for name in names)
    return next(filter(exists, candidates), None)
