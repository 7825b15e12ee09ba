"""Lines a failing pattern up with the output, keeping as many of its lines as still match."""

from contextlib import suppress
from itertools import groupby, islice, pairwise

from casefile_lsp.compare.diff import Hunk, add_hunk
from casefile_lsp.compare.matching import Matcher, Pattern, TooSlowError

_EXACT_CELLS = 40_000
_ANCHOR_CANDIDATES = 50
_NEARBY_LINES = 20
_SIMILAR_ENOUGH = 60

Pair = tuple[int, int]
"""A line of the pattern, and the line of output that it matches."""


def align(pattern: Pattern, lines: list[bytes]) -> list[Hunk]:
    aligner = _Aligner(pattern, lines)
    # With the allowance spent, the pairs found so far still give a true, if longer, diff.
    with suppress(TooSlowError):
        aligner.pair_all()
    hunks: list[Hunk] = []
    for rows, window in aligner.unpaired():
        for hunk in aligner.hunks_between(rows, window):
            add_hunk(hunks, *hunk)
    return hunks


class _Aligner(Matcher):
    def __init__(self, pattern: Pattern, lines: list[bytes]) -> None:
        super().__init__(pattern, lines)
        self.pairs: list[Pair] = []

    def unpaired(self) -> list[tuple[range, range]]:
        bounds = [(-1, -1), *sorted(self.pairs), (len(self.pattern), len(self.lines))]
        return [
            (range(row + 1, next_row), range(at + 1, next_at))
            for (row, at), (next_row, next_at) in pairwise(bounds)
            if next_row > row + 1 or next_at > at + 1
        ]

    def pair_all(self) -> None:
        if len(self.pattern) * len(self.lines) > _EXACT_CELLS:
            at = 0
            for block in self.blocks():
                if (found := self.place(block, at)) is not None:
                    self.pairs += zip(block, range(found, found + len(block)), strict=True)
                    at = found + len(block)
        pending = self.unpaired()
        while pending:
            rows, window = pending.pop()
            if len(rows) * len(window) <= _EXACT_CELLS:
                self._pair_exactly(rows, window)
                continue
            rows, window = self._pair_ends(rows, window)
            if anchor := self._anchor(rows, window):
                row, at = anchor
                self.pairs.append(anchor)
                pending.append((range(rows.start, row), range(window.start, at)))
                pending.append((range(row + 1, rows.stop), range(at + 1, window.stop)))

    def _pair_ends(self, rows: range, window: range) -> tuple[range, range]:
        for end, rest in ((0, slice(1, None)), (-1, slice(None, -1))):
            while rows and window and self.pattern[rows[end]] and self.fits(rows[end], window[end]):
                self.pairs.append((rows[end], window[end]))
                rows, window = rows[rest], window[rest]
        return rows, window

    def _anchor(self, rows: range, window: range) -> Pair | None:
        """A match near the middle of the pattern, where most of its neighbours match too."""
        middle = rows.start + len(rows) // 2
        for row in sorted(rows, key=lambda row: abs(row - middle)):
            if self.pattern[row] is None:
                continue
            if candidates := list(islice(self.occurrences(row, window), _ANCHOR_CANDIDATES)):
                return row, self._best_supported(row, candidates, rows, window)
        return None

    def _best_supported(self, row: int, candidates: list[int], rows: range, window: range) -> int:
        def support(at: int) -> tuple[bool, int]:
            near = [d for d in range(-4, 5) if row + d in rows and at + d in window]
            matching = sum(self.fits(row + d, at + d) for d in near if self.pattern[row + d])
            return at - window.start >= sum(map(bool, self.pattern[rows.start : row])), matching

        return max(candidates, key=lambda at: support(at)[::-1])

    def _pair_exactly(self, rows: range, window: range) -> None:
        """The pairing that drops the fewest pattern lines, and then adds the fewest."""
        if not any(self.pattern[row] for row in rows):
            return
        width = len(window)
        costs = [list(range(width, -1, -1))]
        fitting: list[list[bool]] = []
        for row in reversed(rows):
            wanted, below = self.pattern[row], costs[-1]
            fits = [bool(wanted) and self.fits(row, at) for at in window]
            # A dropped literal line is only rewritten, but a dropped wildcard is lost.
            dropping = 0 if wanted is None else (width + 1) * (3 if wanted.has_wildcards else 2)
            adding = 0 if wanted is None else 1
            here = [cost + dropping for cost in below]
            for j in reversed(range(width)):
                here[j] = min(here[j], here[j + 1] + adding, below[j + 1] if fits[j] else here[j])
            costs.append(here)
            fitting.append(fits)
        i, j = len(rows), 0
        while i and j < width:
            row = rows[-i]
            if fitting[i - 1][j] and costs[i][j] == costs[i - 1][j + 1]:
                self.pairs.append((row, window[j]))
                i, j = i - 1, j + 1
            elif costs[i][j] == costs[i][j + 1] + (self.pattern[row] is not None):
                j += 1
            else:
                i -= 1

    def hunks_between(self, rows: range, window: range) -> list[Hunk]:
        """Gaps take the unpaired output, except what stands in for the pattern's failed lines."""
        if all(self.pattern[row] for row in rows):
            return [Hunk(rows, window)]
        hunks = []
        at = window.start
        for is_gap, group in groupby(rows, lambda row: self.pattern[row] is None):
            if is_gap:
                continue
            members = list(group)
            failed = range(members[0], members[-1] + 1)
            size = min(len(failed), window.stop - at)
            starts = range(at, window.stop - size + 1)
            if failed.start == rows.start:
                end = self._most_similar(failed.start, starts[:_NEARBY_LINES]) + size
                actual = range(at, end)
            elif failed.stop == rows.stop:
                actual = range(
                    self._most_similar(failed.start, starts[::-1][:_NEARBY_LINES]), window.stop
                )
            else:
                start = self._most_similar(failed.start, starts)
                actual = range(start, start + size)
            hunks.append(Hunk(failed, actual))
            at = actual.stop
        return hunks

    def _most_similar(self, row: int, starts: range) -> int:
        """Falls back on the first."""
        if len(starts) > 1:
            with suppress(TooSlowError):
                self.spend(len(starts))
                from rapidfuzz import fuzz, process

                wanted = b"".join(self._wanted(row).pieces)[:200]
                choices = [self.lines[at][:200] for at in starts]
                found = process.extractOne(
                    wanted, choices, scorer=fuzz.ratio, score_cutoff=_SIMILAR_ENOUGH
                )
                if found:
                    return starts[found[2]]
        return starts[0]
