"""Decides whether output matches a `like` pattern, in bounded time."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, groupby

from casefile_lsp import patterns

# Work is counted, not timed, so that a verdict does not depend on the machine's load.
# A unit is about a microsecond.
_WORK_UNITS = 2_000_000
_UNITS_PER_LINE = 6


class TooSlowError(Exception):
    pass


class PatternLine:
    """One line of a pattern, without `{{...}}`."""

    def __init__(self, parts: list[bytes], cwd: bytes, *, ends_line: bool = True) -> None:
        """`parts` are literal text and wildcards in turn."""
        self.ending = b"\n" * ends_line
        self.has_wildcards = len(parts) > 1
        self.pieces = [parts[0]]
        """The literal texts, each separated from the next by a wildcard."""
        for wildcard, literal in zip(parts[1::2], parts[2::2], strict=True):
            if wildcard == patterns.CWD:
                self.pieces[-1] += cwd + literal
            else:
                self.pieces.append(literal)
        self.pieces[-1] += self.ending
        self.needle = max(self.pieces, key=len)
        self._regex = patterns.regex_of(parts, cwd) if patterns.regexes_within(parts) else None

    @property
    def cost_per_byte(self) -> float:
        # RE2 is linear in the text, but at worst also in the size of the expression.
        return self._compiled.programsize / 2000 if self._regex else 0.002

    @cached_property
    def _compiled(self) -> patterns.Regex:
        assert self._regex is not None
        try:
            return patterns.compile_regex(self._regex)
        except patterns.PatternError:  # The work directory's name took it past a limit.
            raise TooSlowError from None

    def matches(self, line: bytes) -> bool:
        pieces = self.pieces
        if len(pieces) == 1:
            return line == pieces[0]
        if not (line.startswith(pieces[0]) and line.endswith(pieces[-1])):
            return False
        if not self.ending and line.endswith(b"\n"):
            return False
        # Taking each piece at its first place is right, since a wildcard can take any text.
        at, end = len(pieces[0]), len(line) - len(pieces[-1])
        for piece in pieces[1:-1]:
            at = line.find(piece, at, end)
            if at < 0:
                return False
            at += len(piece)
        if at > end:
            return False
        return not self._regex or self._compiled.fullmatch(line.removesuffix(b"\n")) is not None


Pattern = list[PatternLine | None]
"""None stands for `{{...}}`."""


def compile_pattern(lines: list[bytes], cwd: bytes, *, readable_escapes: bool) -> Pattern:
    def compile_line(line: bytes) -> PatternLine:
        parts = patterns.split_wildcards(line.removesuffix(b"\n"))
        if readable_escapes:
            parts[::2] = [part.replace(patterns.ESCAPE_SPELLING, b"\x1b") for part in parts[::2]]
        return PatternLine(parts, cwd, ends_line=line.endswith(b"\n"))

    compiled = {line: compile_line(line) for line in set(lines) if not patterns.is_gap(line)}
    return [compiled.get(line) for line in lines]


class Matcher:
    """A pattern, the lines to match, and an allowance of work."""

    def __init__(self, pattern: Pattern, lines: list[bytes]) -> None:
        self.pattern = pattern
        self.lines = lines
        self._work = float(_WORK_UNITS + _UNITS_PER_LINE * len(lines))

    def spend(self, units: float) -> None:
        self._work -= units
        if self._work < 0:
            raise TooSlowError

    def fits(self, row: int, at: int) -> bool:
        """Whether that line of the pattern matches that line of the output."""
        wanted, line = self.pattern[row], self.lines[at]
        assert wanted is not None
        self.spend(1 + len(line) * wanted.cost_per_byte)
        return wanted.matches(line)

    def blocks(self) -> list[range]:
        """The runs of pattern lines between gaps."""
        runs = groupby(range(len(self.pattern)), lambda row: self.pattern[row] is None)
        rows = [list(run) for is_gap, run in runs if not is_gap]
        return [range(run[0], run[-1] + 1) for run in rows]

    def matches(self) -> bool:
        if not self.pattern:
            return not self.lines
        at = 0
        for block in self.blocks():
            found = self.place(block, at)
            if found is None:
                return False
            at = found + len(block)
        return True

    def place(self, block: range, start: int) -> int | None:
        """The first line, from `start`, where the whole block matches.

        The first place is always the right one, since a gap follows that can take any lines.
        """
        last = len(self.lines) - len(block)
        first = max(start, last) if block.stop == len(self.pattern) else start
        if block.start == 0:
            last = min(last, 0)
        rows = list(block)
        # Try first the line that failed last: on repetitive output it fails again.
        telling = max(rows, key=lambda row: len(self._wanted(row).needle))
        while first <= last:
            offset = telling - block.start
            found = next(self.occurrences(telling, range(first + offset, last + offset + 1)), None)
            if found is None:
                return None
            first = found - offset
            failed = next((r for r in rows if not self.fits(r, first + r - block.start)), None)
            if failed is None:
                return first
            telling = failed
            first += 1
        return None

    def occurrences(self, row: int, window: range) -> Iterator[int]:
        """The lines within the window that match one line of the pattern."""
        needle = self._wanted(row).needle
        if len(window) < 50 or len(needle) < 2:
            yield from (at for at in window if self.fits(row, at))
            return
        text, starts = self._joined
        at = window.start
        while at < window.stop:
            found = text.find(needle, starts[at], starts[window.stop])
            self.spend(1 + ((starts[window.stop] if found < 0 else found) - starts[at]) / 4000)
            if found < 0:
                return
            at = bisect_right(starts, found, at) - 1
            if self.fits(row, at):
                yield at
            at += 1

    def _wanted(self, row: int) -> PatternLine:
        wanted = self.pattern[row]
        assert wanted is not None
        return wanted

    @cached_property
    def _joined(self) -> tuple[bytes, list[int]]:
        return b"".join(self.lines), [0, *accumulate(map(len, self.lines))]
