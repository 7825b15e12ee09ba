"""The syntax of `like` patterns, and the regular expressions that they stand for.

Expressions are RE2's, which matches in linear time, so none can hang a run or the editor.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from casefile_lsp import limits
from casefile_lsp.display import decode, encode
from casefile_lsp.words import split_words

ANY_TEXT = b"{{*}}"
ANY_LINES = b"{{...}}"
CWD = b"{{cwd}}"
ESCAPE_SPELLING = rb"\x1b"
WORD_BREAK = b"\0"

Regex = Any  # re2 has no type information.


class PatternError(ValueError):
    pass


@lru_cache(maxsize=1024)
def compile_regex(source: bytes) -> Regex:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = 4 << 20
    if len(source) > limits.REGEX_BYTES:
        raise PatternError(f"a line with a regex may have {limits.REGEX_BYTES:,} bytes")
    try:
        return re2.compile(source, options)
    except re2.error as error:
        reason = error.args[0]
        raise PatternError(decode(reason) if isinstance(reason, bytes) else reason) from None


def is_gap(line: bytes) -> bool:
    return line.strip() == ANY_LINES


def matches_everything(lines: list[bytes]) -> bool:
    rest = [line for line in lines if not is_gap(line)]
    if len(rest) == len(lines) or len(rest) > 1:
        return False
    return not rest or re.fullmatch(rb"(\{\{\*\}\}|\{\{/\.\*/\}\})+\n?", rest[0]) is not None


def wildcards(line: bytes) -> Iterator[tuple[int, int]]:
    """Where the wildcards within one line start and end."""
    done = 0
    closable = line.rfind(b"/}}")
    for opening in re.finditer(rb"\{\{(?:\*\}\}|cwd\}\}|/)", line):
        start, end = opening.span()
        if start < done:
            continue
        if opening[0] == b"{{/":
            if end > closable:
                continue
            end = line.find(b"/}}", end) + 3
        yield start, end
        done = end


def split_wildcards(line: bytes) -> list[bytes]:
    """Literal text at even indexes, wildcards at odd ones."""
    parts: list[bytes] = []
    done = 0
    for start, end in wildcards(line):
        parts += line[done:start], line[start:end]
        done = end
    return [*parts, line[done:]]


def regexes_within(parts: list[bytes]) -> list[bytes]:
    return [part[3:-3] for part in parts[1::2] if part.startswith(b"{{/")]


def regex_of(parts: list[bytes], cwd: bytes) -> bytes:
    pieces = []
    for index, part in enumerate(parts):
        if index % 2 == 0 or part == CWD:
            pieces.append(_literal_regex(cwd if index % 2 else part))
        elif part == ANY_TEXT:
            pieces.append(rb"\C*")
        else:
            pieces.append(b"(?:%b)" % part[3:-3])
    return b"".join(pieces)


def _literal_regex(text: bytes) -> bytes:
    escaped = re.sub(rb"[^\w\x80-\xff]", lambda found: rb"\x%02x" % found[0][0], text)
    # RE2 cannot name a byte that is not UTF-8, so beside a regex it stands for any one byte.
    return encode(re.sub("[\udc80-\udcff]", r"\\C", decode(escaped)))


def call_parts(pattern: bytes) -> list[bytes]:
    """A call's pattern, unquoted, for matching against its words joined by `WORD_BREAK`."""
    parts = split_wildcards(pattern)
    hole = "\udfff"  # Decoding never gives this character.
    words = split_words(hole.join(decode(part) for part in parts[::2]))
    if words is None:
        raise PatternError("a quote is never closed")
    parts[::2] = [encode(part) for part in decode(WORD_BREAK).join(words).split(hole)]
    return parts


def call_regex(pattern: bytes, cwd: bytes) -> bytes:
    return regex_of(call_parts(pattern), cwd)


def escape(text: bytes) -> bytes:
    """A pattern that matches just this text."""
    return re.sub(rb"\{\{(?=\*\}\}|\.\.\.\}\}|cwd\}\}|/)", rb"{{/\\{\\{/}}", text)
