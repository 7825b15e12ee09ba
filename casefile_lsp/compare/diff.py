"""Which lines differ. One alignment serves the marks, the report and accepting."""

from collections.abc import Sequence
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from casefile_lsp import limits

# Indel keeps the most common lines, but its table grows with the product of the lengths.
_INDEL_CELLS = 50_000_000
_LEVENSHTEIN_CELLS = 4_000_000_000


class Hunk(NamedTuple):
    """Line numbers from 0. Either side may be empty."""

    expected: range
    actual: range


class Diff(NamedTuple):
    """Lines keep their newlines."""

    expected: list[bytes]
    actual: list[bytes]
    hunks: list[Hunk]


def split_lines(text: bytes) -> list[bytes]:
    """Past the limit, all that is left counts as one last line."""
    stream = BytesIO(text)
    lines = list(islice(stream, limits.COMPARED_LINES))
    return [*lines, rest] if (rest := stream.read()) else lines


def diff_lines(expected: list[bytes], actual: list[bytes]) -> Diff:
    start = common_length(expected, actual)
    old, new = expected[start:], actual[start:]
    if common_end := common_length(old[::-1], new[::-1]):
        old, new = old[:-common_end], new[:-common_end]
    hunks: list[Hunk] = []
    for old_start, old_end, new_start, new_end in _differing(old, new):
        add_hunk(
            hunks,
            range(start + old_start, start + old_end),
            range(start + new_start, start + new_end),
        )
    return Diff(expected, actual, hunks)


def add_hunk(hunks: list[Hunk], expected: range, actual: range) -> None:
    if not (expected or actual):
        return
    if hunks and (hunks[-1].expected.stop, hunks[-1].actual.stop) == (expected.start, actual.start):
        last = hunks.pop()
        expected = range(last.expected.start, expected.stop)
        actual = range(last.actual.start, actual.stop)
    hunks.append(Hunk(expected, actual))


def common_length(one: Sequence[object], other: Sequence[object]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _differing(old: list[bytes], new: list[bytes]) -> list[tuple[int, int, int, int]]:
    everything = [(0, len(old), 0, len(new))]
    if set(old).isdisjoint(new):
        return everything
    from rapidfuzz.distance import Indel, Levenshtein

    numbers: dict[bytes, int] = {}
    a = [numbers.setdefault(line, len(numbers)) for line in old]
    b = [numbers.setdefault(line, len(numbers)) for line in new]
    if len(a) * len(b) <= _INDEL_CELLS:
        opcodes = Indel.opcodes(a, b)
    else:
        most = _LEVENSHTEIN_CELLS // min(len(a), len(b))
        if Levenshtein.distance(a, b, score_cutoff=most, score_hint=32) > most:
            return everything
        opcodes = Levenshtein.opcodes(a, b, score_hint=32)
    return [
        (op.src_start, op.src_end, op.dest_start, op.dest_end)
        for op in opcodes
        if op.tag != "equal"
    ]
