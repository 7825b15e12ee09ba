"""Makes users' text and programs' output safe and legible in one line of a message."""

_PICTURES_START = 0x2400
_ESCAPED_BYTES = range(0xDC80, 0xDD00)


def decode(data: bytes) -> str:
    """Loses nothing: `visible` shows the bytes that are not UTF-8."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def visible(text: str, keep: str = "") -> str:
    """Spells out each character that a terminal would act on or not show, except `keep`."""
    if text.isprintable():
        return text
    hidden = {ord(c): spell(c) for c in set(text) if not c.isprintable() and c not in keep}
    return text.translate(hidden)


def spell(character: str) -> str:
    point = ord(character)
    if character == "\t":
        return "→"
    if character == "\n":
        return "⏎"
    if point < 0x20:
        return chr(_PICTURES_START + point)
    if point in _ESCAPED_BYTES:
        return f"<0x{point & 0xFF:02X}>"
    return f"<U+{point:04X}>"


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def quoted(text: str, width: int = 60) -> str:
    return f"`{visible(clip(text, width))}`"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def tail(data: bytes, lines: int = 20, width: int = 2000) -> str:
    """The end of a program's output, ready to show."""
    kept = b"\n".join(data[-width:].removesuffix(b"\n").split(b"\n")[-lines:])
    left_out = len(data.removesuffix(b"\n")) - len(kept)
    note = f"… {counted(left_out, 'earlier byte')} left out\n" if left_out else ""
    return note + visible(decode(kept), keep="\n\t")
