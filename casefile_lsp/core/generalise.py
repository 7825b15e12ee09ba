"""Turns what differs on every run, such as a duration, into a wildcard."""

import re

from casefile_lsp import patterns
from casefile_lsp.compare.contents import pattern_for
from casefile_lsp.compare.mismatch import Mismatch
from casefile_lsp.core.marks import value_path
from casefile_lsp.model import Like
from casefile_lsp.spec.rewrite import Changes

_CLOCK = rb"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
_VOLATILE = (
    rb"(?i)(?<![\d.])("
    rb"\d{4}[-/]\d\d[-/]\d\d(?:[T ]%(clock)b(?:Z|[+-]\d\d:?\d\d)?)?"
    rb"|(?:\b[a-z]{3},? )?\b(?:[a-z]{3} +\d\d?|\d\d? [a-z]{3} \d{4}) %(clock)b(?: [a-z]{3} \d{4})?"
    rb"|%(clock)b"
    rb"|(?:\d+m)?\d+(?:\.\d+)?(?= ?(?:[nmu]?s|\xc2\xb5s|secs?|seconds?|mins?|minutes?)\b)"
    rb"|(?:(?<=pid.)|(?<=pid..)|(?<=pid...)|(?<=process.)|(?<=process.id.)|(?<=process.id..))\d+"
    rb"|(?<=\w\[)\d{2,}(?=\])"
    rb"|1\d{9}(?:\d{3}|\.\d+)?\b"
    rb")"
) % {b"clock": _CLOCK}
_LONGEST_LINE = 2000
_MOST_LINES = 200


def generalised(mismatch: Mismatch) -> Changes | None:
    """None unless some line differs in nothing but durations, timestamps or process ids."""
    diff, expected = mismatch.diff, mismatch.expected
    if diff is None or not isinstance(expected, bytes | Like):
        return None

    def as_pattern(text: bytes) -> bytes:
        return text if isinstance(expected, Like) else pattern_for(text, mismatch.reading)

    merged = {}
    pairs = (pair for hunk in diff.hunks for pair in zip(*hunk, strict=False))
    for (row, at), _ in zip(pairs, range(_MOST_LINES), strict=False):
        old, new = diff.expected[row], diff.actual[at]
        if max(len(old), len(new)) > _LONGEST_LINE:
            continue
        old_parts, new_parts = re.split(_VOLATILE, old), re.split(_VOLATILE, new)
        if old != new and old_parts[::2] == new_parts[::2]:
            merged[row] = b"".join(
                as_pattern(one) if one == other else patterns.ANY_TEXT
                for one, other in zip(old_parts, new_parts, strict=True)
            )
    if not merged:
        return None
    pattern = b"".join(
        merged.get(row) or as_pattern(line) for row, line in enumerate(diff.expected)
    )
    return {value_path(mismatch): pattern if isinstance(expected, Like) else {"like": pattern}}
