"""A change to a file, as a unified diff that `git apply` and `patch -p1` take."""

from collections.abc import Iterator

from casefile_lsp.compare.diff import Diff, Hunk, diff_lines, split_lines

_CONTEXT = 3


def patch_lines(path: str, old: str, new: str) -> Iterator[str]:
    """difflib's would flag nearly every line of a long, repetitive output."""
    diff = diff_lines(split_lines(old.encode()), split_lines(new.encode()))
    name = path + "\t" * (" " in path)
    yield f"--- a/{name}"
    yield f"+++ b/{name}"
    groups: list[list[Hunk]] = []
    for hunk in diff.hunks:
        if groups and hunk.expected.start - groups[-1][-1].expected.stop <= 2 * _CONTEXT:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    for group in groups:
        yield from _section(diff, group)


def _section(diff: Diff, hunks: list[Hunk]) -> Iterator[str]:
    first, last = hunks[0], hunks[-1]
    before = min(first.expected.start, _CONTEXT)
    after = min(len(diff.expected) - last.expected.stop, _CONTEXT)
    old, new = (
        f"{start.start - before + 1},{end.stop + after - start.start + before}"
        for start, end in zip(first, last, strict=True)
    )
    yield f"@@ -{old} +{new} @@"
    done = first.expected.start - before
    for removed, added in hunks:
        yield from _signed(" ", diff.expected[done : removed.start])
        yield from _signed("-", diff.expected[removed.start : removed.stop])
        yield from _signed("+", diff.actual[added.start : added.stop])
        done = removed.stop
    yield from _signed(" ", diff.expected[done : done + after])


def _signed(sign: str, lines: list[bytes]) -> Iterator[str]:
    for line in lines:
        yield sign + line.removesuffix(b"\n").decode()
        if not line.endswith(b"\n"):
            yield "\\ No newline at end of file"
