"""Turns a rewritten text into small edits, so that the cursor and folds stay where they are."""

from itertools import accumulate

from casefile_lsp.compare.diff import diff_lines, split_lines
from casefile_lsp.text import Edit, Span


def edits_between(old: str, new: str) -> tuple[Edit, ...]:
    old_lines, new_lines = (
        split_lines(text.encode("utf-8", "surrogatepass")) for text in (old, new)
    )
    old_starts, new_starts = (
        [0, *accumulate(len(line.decode("utf-8", "surrogatepass")) for line in lines)]
        for lines in (old_lines, new_lines)
    )
    return tuple(
        Edit(
            Span(old_starts[removed.start], old_starts[removed.stop]),
            new[new_starts[added.start] : new_starts[added.stop]],
        )
        for removed, added in diff_lines(old_lines, new_lines).hunks
    )
