"""Turns what differs on every run, such as a duration, into a wildcard."""

import re
from itertools import islice

from casefile_lsp import patterns
from casefile_lsp.compare.contents import Reading, pattern_for
from casefile_lsp.compare.matching import compile_pattern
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

    reading = mismatch.reading
    lines = [
        line if isinstance(expected, Like) else pattern_for(line, reading) for line in diff.expected
    ]
    pairs = (pair for hunk in diff.hunks for pair in zip(*hunk, strict=False))
    loosened = {
        row: line
        for row, at in islice(pairs, _MOST_LINES)
        if (line := _loosened(lines[row], diff.actual[at], reading))
    }
    if not loosened:
        return None
    pattern = b"".join(loosened.get(row, line) for row, line in enumerate(lines))
    return {value_path(mismatch): pattern if isinstance(expected, Like) else {"like": pattern}}


def _loosened(pattern: bytes, actual: bytes, reading: Reading) -> bytes | None:
    """The line with as few of its volatile parts made wildcards as will match."""
    if max(len(pattern), len(actual)) > _LONGEST_LINE:
        return None
    parts: list[bytes] = []
    volatile: list[int] = []
    for index, part in enumerate(patterns.split_wildcards(pattern)):
        pieces = [part] if index % 2 else re.split(_VOLATILE, part)
        volatile += range(len(parts) + 1, len(parts) + len(pieces), 2)
        parts += pieces

    def line_with(wild: set[int], stand_in: bytes = patterns.ANY_TEXT) -> bytes:
        return b"".join(stand_in if at in wild else part for at, part in enumerate(parts))

    def matches(source: bytes, output: bytes) -> bool:
        [line] = compile_pattern([source], reading.cwd, readable_escapes=reading.readable_escapes)
        return line is not None and line.matches(output)

    wild = set(volatile)
    # Not with wildcards, which would also take in some other change beside them.
    if not (wild and matches(line_with(wild, b"0"), re.sub(_VOLATILE, b"0", actual))):
        return None
    for at in volatile:
        if matches(line_with(wild - {at}), actual):
            wild.remove(at)
    return line_with(wild)
