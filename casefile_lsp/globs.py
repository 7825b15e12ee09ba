"""Gitignore-style patterns. pathspec is loaded only once there are any."""

import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

# Python warns of a `[[` in a regex, which a pattern may hold.
warnings.filterwarnings("ignore", category=FutureWarning, module="pathspec|casefile_lsp.globs")


def _compiled(globs: list[str]) -> Any:
    from pathspec import GitIgnoreSpec

    # It would otherwise choose RE2, which refuses large files and names that are not UTF-8.
    return GitIgnoreSpec.from_lines(globs, backend="simple")


def is_valid_glob(glob: str) -> bool:
    try:
        _compiled([glob])
    except (ValueError, re.error):
        return False
    return True


@lru_cache(maxsize=64)
def glob_rule(globs: tuple[str, ...]) -> Callable[[str], bool | None]:
    """Whether a relative path is ignored, or None if no pattern speaks of it.

    A folder's path ends in `/`. As in git, a malformed pattern is passed over.
    """
    if not globs:
        return lambda path: None
    spec = _compiled(list(filter(is_valid_glob, globs)))
    # Most paths match nothing, which one regex finds far sooner than a loop over all.
    regexes = "|".join(pattern.regex.pattern for pattern in spec.patterns if pattern.regex)
    any_of = re.compile(re.sub(r"\(\?P<\w+>", "(?:", regexes))
    return lambda path: spec.check_file(path).include if any_of.search(path) else None
