"""Compares the calls that stubs recorded with a step's `calls`."""

from casefile_lsp import patterns
from casefile_lsp.compare.alignment import align
from casefile_lsp.compare.diff import Diff
from casefile_lsp.compare.matching import Matcher, Pattern, PatternLine
from casefile_lsp.display import encode
from casefile_lsp.model import Call, CallMade, Like, Words
from casefile_lsp.words import command_line


def call_difference(calls: tuple[Call, ...], made: tuple[CallMade, ...], cwd: bytes) -> Diff | None:
    """Each call is one line of the diff."""
    pattern: Pattern = [PatternLine(_parts(call.run), cwd) for call in calls]
    lines = [_joined(call.words) + b"\n" for call in made]
    if Matcher(pattern, lines).matches():
        return None
    return Diff(
        [_shown(call.run) for call in calls],
        [_shown(call.words) for call in made],
        align(pattern, lines),
    )


def is_same_call(call: Call, made: CallMade, cwd: bytes) -> bool:
    return PatternLine(_parts(call.run), cwd).matches(_joined(made.words) + b"\n")


def _joined(words: Words) -> bytes:
    return patterns.WORD_BREAK.join(map(encode, words))


def _parts(run: Words | Like) -> list[bytes]:
    return patterns.call_parts(run.pattern) if isinstance(run, Like) else [_joined(run)]


def _shown(run: Words | Like) -> bytes:
    return (run.pattern.strip() if isinstance(run, Like) else encode(command_line(run))) + b"\n"
