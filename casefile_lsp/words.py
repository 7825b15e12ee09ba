"""Command lines as lists of words. Nothing here expands anything, as no shell reads them."""

import re

_BARE = r"""[^ \t\r\n'"\\]+"""
_PIECE = rf"""(?s)([ \t\r\n]+)|({_BARE})|'([^']*+)'|"((?:[^"\\]++|\\.)*+)"|\\(.)|."""


def split_words(line: str) -> tuple[str, ...] | None:
    """As `shlex.split` does, which takes minutes on a long word. None for an unclosed quote."""
    words: list[list[str]] = []
    is_between_words = True
    for piece in re.finditer(_PIECE, line):
        if piece.lastindex is None:
            return None
        if piece.lastindex > 1:
            if is_between_words:
                words.append([])
            text = piece[piece.lastindex]
            words[-1].append(re.sub(r'\\(["\\])', r"\1", text) if piece.lastindex == 4 else text)
        is_between_words = piece.lastindex == 1
    return tuple(map("".join, words))


def command_line(words: tuple[str, ...]) -> str:
    """Quoted only as far as `split_words` needs."""
    return " ".join(
        word if re.fullmatch(_BARE, word) else "'" + word.replace("'", "'\"'\"'") + "'"
        for word in words
    )
