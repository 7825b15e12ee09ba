"""Shows a diff to a person, with the differences that cannot be seen made visible."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from casefile_lsp import limits
from casefile_lsp.compare.diff import Diff, Hunk, common_length
from casefile_lsp.compare.mismatch import Mismatch
from casefile_lsp.display import clip, counted, decode, spell, visible

_CONTEXT = 2
_SHORT_LINE = 60


class Row(NamedTuple):
    sign: str
    """`-` expected, `+` actual, a space for context, or `@` and `\\` for notes."""
    text: str
    partner: str | None = None
    """The text on the other side, for marking the words that differ."""


def rows(diff: Diff, most: int = limits.SHOWN_DIFF_ROWS) -> list[Row]:
    shown: list[Row] = []
    done = 0
    for index, hunk in enumerate(diff.hunks):
        if len(shown) >= most:
            left_out = counted(len(diff.hunks) - index, "more difference")
            return [*shown, Row("@", f"{left_out} left out")]
        start = max(done, hunk.expected.start - _CONTEXT)
        if start > done:
            shown.append(Row("@", f"line {start + 1}"))
        shown += _context(diff, range(start, hunk.expected.start))
        shown += _hunk_rows(diff, hunk, max((most - len(shown)) // 2, 5))
        following = diff.hunks[index + 1 :][:1]
        limit = following[0].expected.start if following else len(diff.expected)
        done = min(hunk.expected.stop + _CONTEXT, limit)
        shown += _context(diff, range(hunk.expected.stop, done))
    return shown


def row_text(row: Row) -> str:
    return f"@@ {row.text} @@" if row.sign == "@" else f"{row.sign} {row.text}".rstrip(" ")


def render(diff: Diff, most: int = limits.SHOWN_DIFF_ROWS) -> str:
    return "\n".join(map(row_text, rows(diff, most)))


def changed_words(text: str, partner: str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether the partner lacks it."""
    from difflib import SequenceMatcher

    words, others = (re.findall(r"\w+|\W", side) for side in (text, partner))
    matcher = SequenceMatcher(None, words, others, autojunk=False)
    if matcher.ratio() < 0.4:
        return [(text, False)]
    opcodes = matcher.get_opcodes()
    return [("".join(words[a:b]), tag != "equal") for tag, a, b, _, _ in opcodes if b > a]


def describe(mismatch: Mismatch, hunk: Hunk | None = None) -> str:
    """A short message that gives expected and actual."""
    summary = mismatch.summary
    if not summary and mismatch.diff:
        summary = _hunk_summary(mismatch.diff, hunk or mismatch.diff.hunks[0])
    elif mismatch.diff and mismatch.diff.actual:
        summary += f": got {_first_of(mismatch.diff.actual, range(len(mismatch.diff.actual)))}"
    return f"{mismatch.subject}: {summary}"


def shown_pair(expected: bytes, actual: bytes, width: int) -> tuple[str, str]:
    """Two lines that differ, cut down to where they do and sure to look different."""
    if max(len(expected), len(actual)) > width:
        start = max(_common_prefix_length(expected, actual) - width // 3, 0)
        while start and 0x80 <= (expected[start : start + 1] or b" ")[0] < 0xC0:
            start -= 1
        if start:
            expected, actual = ("…".encode() + side[start:] for side in (expected, actual))
    old, new = _bare(expected, width), _bare(actual, width)
    if old != new and old.split() == new.split():
        old, new = old.replace(" ", "·"), new.replace(" ", "·")
    elif old != new and _look_alike(old, new):
        old, new = _spell_unshared(old, new), _spell_unshared(new, old)
    return _legible(old), _legible(new)


def shown_line(line: bytes, width: int = limits.SHOWN_LINE_CHARS) -> str:
    return _legible(_bare(line, width))


def _bare(line: bytes, width: int) -> str:
    return clip(decode(line[: 4 * width + 4]).removesuffix("\n"), width)


def _legible(text: str) -> str:
    stripped = text.rstrip(" ")
    return visible(stripped) + "·" * (len(text) - len(stripped))


def _common_prefix_length(one: bytes, other: bytes) -> int:
    step, at = 4096, 0
    while at < len(one) and one[at : at + step] == other[at : at + step]:
        at += step
    return at + common_length(one[at : at + step], other[at : at + step])


def _look_alike(one: str, other: str) -> bool:
    if unicodedata.normalize("NFKC", one) == unicodedata.normalize("NFKC", other):
        return True
    differing = [(a, b) for a, b in zip(one, other, strict=False) if a != b]
    return (
        len(one) == len(other)
        and len(differing) <= 2
        and all(a.isascii() != b.isascii() for a, b in differing)
    )


def _spell_unshared(text: str, other: str) -> str:
    return "".join(c if c.isascii() or c in other else spell(c) for c in text)


def _context(diff: Diff, lines: range) -> list[Row]:
    return [Row(" ", visible(_bare(diff.expected[at], limits.SHOWN_LINE_CHARS))) for at in lines]


def _hunk_rows(diff: Diff, hunk: Hunk, most: int) -> Iterator[Row]:
    pairs = [
        shown_pair(diff.expected[old], diff.actual[new], limits.SHOWN_LINE_CHARS)
        for old, new in zip(hunk.expected[:most], hunk.actual[:most], strict=False)
    ]
    for side, (sign, lines) in enumerate((("-", diff.expected), ("+", diff.actual))):
        numbers = hunk[side]
        for index, at in enumerate(numbers[:most]):
            if index < len(pairs):
                yield Row(sign, pairs[index][side], pairs[index][1 - side])
            else:
                yield Row(sign, shown_line(lines[at]))
            if not lines[at].endswith(b"\n"):
                yield Row("\\", "no newline at the end")
        if len(numbers) > most:
            noun = "more expected line" if sign == "-" else "more actual line"
            yield Row("@", f"{counted(len(numbers) - most, noun)} left out")


def _hunk_summary(diff: Diff, hunk: Hunk) -> str:
    if not hunk.actual:
        return f"expected {_first_of(diff.expected, hunk.expected)}, got nothing"
    if not hunk.expected:
        got = _first_of(diff.actual, hunk.actual)
        if not diff.expected:
            return f"expected nothing, got {got}"
        return f"also got {got} {'after' if hunk.expected.start else 'before'} this line"
    old, new = diff.expected[hunk.expected[0]], diff.actual[hunk.actual[0]]
    if len(hunk.expected) == len(hunk.actual) == 1 and old.rstrip(b"\n") == new.rstrip(b"\n"):
        has = "has one" if new.endswith(b"\n") else "has none"
        return (
            f"only the final newline differs: the output {has} after {_first_of([new], range(1))}"
        )
    shown_old, shown_new = shown_pair(old, new, _SHORT_LINE)
    return (
        f"expected {_with_rest(shown_old, hunk.expected)}, got {_with_rest(shown_new, hunk.actual)}"
    )


def _first_of(lines: list[bytes], numbers: range) -> str:
    return _with_rest(shown_line(lines[numbers[0]], _SHORT_LINE), numbers)


def _with_rest(first: str, numbers: range) -> str:
    shown = f"`{first}`" if first else "an empty line"
    return f"{shown} and {counted(len(numbers) - 1, 'more line')}" if len(numbers) > 1 else shown


def hunk_lines(diff: Diff, hunk: Hunk, most: int = 20) -> tuple[list[str], list[str]]:
    """The expected and the actual lines of one hunk, ready to show."""
    sides: dict[str, list[str]] = {"-": [], "+": []}
    side = sides["-"]
    for row in _hunk_rows(diff, hunk, most):
        side = sides.get(row.sign, side)
        if row.sign == "\\":
            side[-1] += f" ({row.text})"
        else:
            side.append(f"… {row.text}" if row.sign == "@" else row.text)
    return sides["-"], sides["+"]
