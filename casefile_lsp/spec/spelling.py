"""Finds the key or name that a word nearly spells."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from casefile_lsp.spec.keys import CASE, CONFIG

# What other tools call these keys.
_OTHER_NAMES = {
    "args": "arg argv arguments params",
    "command": "cmd",
    "env": "environ environment",
    "exit_code": "exit exitstatus returncode retcode statuscode expectedexitcode",
    "stdout": "expectedstdout expectstdout expectedoutput stdoutlike stdoutcontains",
    "stderr": "expectedstderr expectstderr expectederror stderrlike stderrcontains",
    "then": "steps",
}
# These are also likely names of files.
_EVERYDAY_NAMES = {
    "exit_code": "status code rc",
    "stdout": "output expect expected",
    "stderr": "error",
}


def nearest_key(word: str, keys: Collection[str]) -> str | None:
    if len(word) > 40:
        return None
    bare = _bare(word)
    by_bare_name = {_bare(key): key for key in keys}
    if key := by_bare_name.get(bare) or _named(bare, _OTHER_NAMES, keys):
        return key
    nearest = nearest_word(bare, by_bare_name, 2)
    if nearest and (len(nearest) >= 6 or nearest_word(bare, [nearest], 1)):
        return by_bare_name[nearest]
    return None


def everyday_key(word: str, keys: Collection[str]) -> str | None:
    return _named(word, _EVERYDAY_NAMES, keys)


def could_be_key(name: str) -> bool:
    """For the name of a fixture."""
    if "." in name or "/" in name:
        return False
    elsewhere = name in CONFIG.keys or name in ("like", "<<")
    return elsewhere or bool(nearest_key(name, CASE.keys) or everyday_key(name, CASE.keys))


def fixture_key(path: str) -> str:
    return f"./{path}" if could_be_key(path) else path


def is_surely(word: str, key: str) -> bool:
    """Two edits are enough to ask, but not to correct: `comment` is no `command`."""
    bare = _bare(word)
    return bool(_named(bare, _OTHER_NAMES, [key]) or nearest_word(bare, [_bare(key)], 1))


def nearest_word(word: str, choices: Iterable[str], most_edits: int) -> str | None:
    # rapidfuzz takes a quarter of a short run's time to load, so first rule out the hopeless.
    letters = set(word)
    likely = [
        choice
        for choice in choices
        if abs(len(choice) - len(word)) <= most_edits
        and len(letters.difference(choice)) <= most_edits
    ]
    if not likely:
        return None
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extractOne(word, likely, scorer=OSA.distance, score_cutoff=most_edits)
    return found[0] if found else None


@lru_cache(maxsize=256)
def _bare(word: str) -> str:
    return re.sub(r"[\W_]", "", word.casefold())


def _named(word: str, names: dict[str, str], keys: Collection[str]) -> str | None:
    return next((key for key in names if key in keys and word in names[key].split()), None)
