"""Compares one stream or file with its expectation, and writes the expectation that would hold."""

import os
import time
from collections.abc import Collection
from typing import NamedTuple

from casefile_lsp import limits, patterns
from casefile_lsp.compare.alignment import align
from casefile_lsp.compare.diff import Diff, Hunk, diff_lines, split_lines
from casefile_lsp.compare.matching import Matcher, PatternLine, TooSlowError, compile_pattern
from casefile_lsp.model import Like

_ESC = b"\x1b"
_MOST_REUSE_TRIES = 500_000


class Reading(NamedTuple):
    """How an expectation is to be read."""

    cwd: bytes
    readable_escapes: bool = False
    ignores_final_newline: bool = False

    def lines(self, text: bytes) -> list[bytes]:
        if self.ignores_final_newline and (text := text.removesuffix(b"\n")):
            text += b"\n"
        return split_lines(text)


def apply_replacements(text: bytes, rules: tuple[tuple[bytes, bytes], ...]) -> bytes:
    deadline = time.thread_time() + limits.REPLACE_SECONDS if rules else 0
    for regex, new in rules:
        replaced = bytearray()
        done = 0
        for found in patterns.compile_regex(regex).finditer(text):
            start, end = found.span()
            replaced += text[done:start] + new
            done = end
            if len(replaced) > limits.CAPTURED_BYTES or time.thread_time() > deadline:
                raise TooSlowError
        text = bytes(replaced) + text[done:]
    return text


def difference(expected: bytes | Like, actual: bytes, reading: Reading) -> Diff | None:
    """None where the expectation holds."""
    if isinstance(expected, Like):
        return _pattern_difference(reading.lines(expected.pattern), reading.lines(actual), reading)
    if reading.readable_escapes:
        expected = expected.replace(patterns.ESCAPE_SPELLING, _ESC)
    if expected == actual:
        return None
    old, new = reading.lines(expected), reading.lines(actual)
    return None if old == new else diff_lines(old, new)


def _pattern_difference(source: list[bytes], lines: list[bytes], reading: Reading) -> Diff | None:
    if max(len(lines), len(source)) > limits.COMPARED_LINES:
        raise TooSlowError
    pattern = compile_pattern(source, reading.cwd, readable_escapes=reading.readable_escapes)
    if Matcher(pattern, lines).matches():
        return None
    # What follows the last newline is an empty line, which a last `{{*}}` can match.
    is_unended = bool(source) and not source[-1].endswith(b"\n")
    if is_unended and (not lines or lines[-1].endswith(b"\n")):
        if Matcher(pattern, [*lines, b""]).matches():
            return None
    elif reading.ignores_final_newline and not lines and Matcher(pattern, [b"\n"]).matches():
        return None
    return Diff(source, lines, align(pattern, lines))


def expectation_for(actual: bytes, reading: Reading) -> bytes | Like:
    """Exact text, or a pattern where exact text would not hold the next time."""
    has_spelling = reading.readable_escapes and patterns.ESCAPE_SPELLING in actual
    if has_spelling or os.path.dirname(reading.cwd) in actual:
        return Like(pattern_for(actual, reading))
    return actual.replace(_ESC, patterns.ESCAPE_SPELLING) if reading.readable_escapes else actual


def pattern_for(actual: bytes, reading: Reading) -> bytes:
    pattern = patterns.escape(actual)
    if reading.readable_escapes:
        pattern = pattern.replace(patterns.ESCAPE_SPELLING, rb"{{/\\/}}x1b")
        pattern = pattern.replace(_ESC, patterns.ESCAPE_SPELLING)
    # HOME and TMPDIR are beside the work directory, and change with it.
    pattern = pattern.replace(reading.cwd, patterns.CWD)
    return pattern.replace(os.path.dirname(reading.cwd), patterns.ANY_TEXT)


def mended(
    expected: bytes | Like, diff: Diff, hunks: Collection[Hunk], reading: Reading
) -> bytes | Like:
    """The expectation with these hunks taken from the actual output."""
    keeper = _PatternKeeper(diff, hunks, reading) if isinstance(expected, Like) else None
    lines: list[bytes] = []
    done = 0
    for hunk in hunks:
        new = diff.actual[hunk.actual.start : hunk.actual.stop]
        lines += diff.expected[done : hunk.expected.start]
        lines += map(keeper.line_for, new) if keeper else new
        done = hunk.expected.stop
    lines += diff.expected[done:]
    # No line can follow one that has no newline, so gaps there go, and other lines give it one.
    last = max((at for at, line in enumerate(lines) if not patterns.is_gap(line)), default=None)
    if keeper and last is not None and not lines[last].endswith(b"\n"):
        del lines[last + 1 :]
    text = b"".join([*(line.removesuffix(b"\n") + b"\n" for line in lines[:-1]), *lines[-1:]])
    if keeper and patterns.matches_everything(lines):
        return expectation_for(b"".join(diff.actual), reading)  # Its last real line has gone.
    return Like(text) if keeper else expectation_for(text, reading)


class _PatternKeeper:
    """Reuses a pattern line whose output has moved, or has only gained or lost its newline."""

    def __init__(self, diff: Diff, hunks: Collection[Hunk], reading: Reading) -> None:
        self.reading = reading
        self.tries = 0
        dropped = [
            diff.expected[row].removesuffix(b"\n") for hunk in hunks for row in hunk.expected
        ]
        compiled = compile_pattern(dropped, reading.cwd, readable_escapes=reading.readable_escapes)
        self.spare: list[tuple[bytes, PatternLine]] = [
            (source, line)
            for source, line in zip(dropped, compiled, strict=True)
            if line and line.has_wildcards
        ]

    def line_for(self, actual: bytes) -> bytes:
        body = actual.removesuffix(b"\n")
        if self.tries < _MOST_REUSE_TRIES:
            self.tries += len(self.spare)
            for index, (source, line) in enumerate(self.spare):
                if line.matches(body):
                    del self.spare[index]
                    return source + actual[len(body) :]
        return pattern_for(actual, self.reading)
