"""Gitignore patterns, for one entry at a time.

pathspec is not used: it lets `x/**` match `x` itself, which would hide what a later `!` brings
back, and its regexes can take exponential time.
"""

import re
from collections.abc import Callable, Iterable
from fnmatch import translate
from typing import NamedTuple

_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "lower": "a-z",
    "space": " \t",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}

Segment = Callable[[str], object] | None
"""None stands for `**`."""


class _Glob(NamedTuple):
    segments: list[Segment]
    ignores: bool
    only_folders: bool


class Globs:
    def __init__(self, lines: Iterable[str]) -> None:
        self._globs: list[_Glob] = []
        last_names = []
        for line in lines:
            line = line.rstrip(" ") + " " * line.rstrip(" ").endswith("\\") * line.endswith(" ")
            pattern = line.removeprefix("!").removesuffix("/")
            if line.startswith("#") or not pattern.strip("/"):
                continue
            names = pattern.removeprefix("/").split("/") if "/" in pattern else ["**", pattern]
            if names[-1] == "**":
                names.append("*")  # It means what is inside, and not the folder itself.
            segments: list[Segment] = [
                None if name == "**" else re.compile(_regex(name)).match for name in names
            ]
            self._globs.append(_Glob(segments, not line.startswith("!"), line.endswith("/")))
            last_names.append(_regex(names[-1]))
        self._could_match = re.compile("|".join(last_names)).match

    def verdict(self, path: str, *, is_folder: bool) -> bool | None:
        """Whether the entry itself is ignored, or None if no pattern speaks of it."""
        names = path.split("/")
        if self._globs and self._could_match(names[-1]):
            for segments, ignores, only_folders in reversed(self._globs):
                if (is_folder or not only_folders) and _matches(segments, names):
                    return ignores
        return None


def _regex(name: str) -> str:
    name = re.sub(r"\[:(\w+):\]", lambda found: _CLASSES.get(found[1], found[0]), name)

    def as_fnmatch(found: re.Match[str]) -> str:
        escaped = found[1]
        return "[!" if escaped is None else f"[{escaped}]" if escaped in "*?[" else escaped

    return translate(re.sub(r"\\(.)|\[\^", as_fnmatch, name))


def _matches(segments: list[Segment], names: list[str]) -> bool:
    reached = {0}
    for segment in segments:
        if segment is None:
            reached = set(range(min(reached), len(names) + 1))
        elif not (reached := {at + 1 for at in reached if at < len(names) and segment(names[at])}):
            return False
    return len(names) in reached
