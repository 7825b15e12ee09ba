"""Writes values as YAML that reads back exactly."""

import base64
import re
from typing import NamedTuple

Value = bytes | str | int | None | list["Value"] | dict[str, "Value"]
"""Bytes are content, written as a block where that is exact. A `str` is a word or a line."""

_ESCAPES = {"\n": r"\n", "\t": r"\t", "\r": r"\r", '"': r"\"", "\\": "\\\\"}
_ONE_LINE_WIDTH = 72
_BASE64_WIDTH = 76


class Layout(NamedTuple):
    column: int = 0
    """Where the value's key or dash stands."""
    indent: int = 2
    allow_blocks: bool = True
    """False where the text that follows would become part of a block."""
    allow_kept_newlines: bool = True
    """False where blank lines follow, which `|+` would take in."""

    @property
    def margin(self) -> str:
        return " " * (self.column + self.indent)

    def nested(self) -> "Layout":
        return self._replace(column=self.column + self.indent)


def double_quoted(text: str) -> str:
    """Also valid JSON, as long as the text is within U+FFFF or printable."""
    table = {ord(c): _escape(c) for c in set(text) if c in _ESCAPES or not c.isprintable()}
    return f'"{text.translate(table)}"'


def _escape(character: str) -> str:
    point = ord(character)
    return _ESCAPES.get(character) or (f"\\u{point:04x}" if point < 0x10000 else f"\\U{point:08x}")


def word(text: str, *, flow: bool = False) -> str:
    """Plain where that reads back the same, and otherwise in double quotes."""
    is_plain = (
        text.isprintable()
        and re.match(r"[\w./~+=$^(\\]|-[^ ]", text)
        and not re.search(r":$|: | #| $|^(---|\.\.\.)( |$)", text)
        and not (flow and re.search(r"[,\[\]{}:?]", text))
        and text not in ("~", "null", "Null", "NULL")
    )
    return text if is_plain else double_quoted(text)


def flow_value(value: Value, *, json_style: bool = False) -> str:
    """One line that is valid anywhere."""
    if isinstance(value, bytes):
        text = _as_text(value)
        return (
            f"!!binary {base64.b64encode(value).decode()}" if text is None else double_quoted(text)
        )
    if isinstance(value, str):
        return double_quoted(value) if json_style else word(value, flow=True)
    if isinstance(value, list):
        return "[" + ", ".join(flow_value(item, json_style=json_style) for item in value) + "]"
    if isinstance(value, dict):
        return "{" + flow_entries(value, json_style=json_style) + "}"
    return "null" if value is None else str(value)


def flow_entries(entries: dict[str, Value], *, json_style: bool = False) -> str:
    return ", ".join(
        f"{flow_value(key, json_style=json_style)}: {flow_value(value, json_style=json_style)}"
        for key, value in entries.items()
    )


def block_value(value: Value, layout: Layout) -> list[str]:
    """What follows a key's colon or an item's dash: the rest of that line, then further lines."""
    if isinstance(value, bytes):
        head, *rest = _content(value, layout)
        return [f" {head}", *rest]
    if isinstance(value, dict) and value:
        return ["", *block_entries(value, layout.nested())]
    if isinstance(value, list) and value:
        return ["", *(line for item in value for line in block_item(item, layout.nested()))]
    return [f" {word(value) if isinstance(value, str) else flow_value(value)}"]


def block_entries(entries: dict[str, Value], layout: Layout) -> list[str]:
    lines: list[str] = []
    for key, value in entries.items():
        head, *rest = block_value(value, layout)
        lines += [f"{' ' * layout.column}{word(key)}:{head}", *rest]
    return lines


def block_item(value: Value, layout: Layout) -> list[str]:
    if isinstance(value, dict) and value:
        first, *rest = block_entries(value, layout._replace(column=layout.column + 2))
        head = f" {first.lstrip(' ')}"
    else:
        head, *rest = block_value(value, layout)
    return [f"{' ' * layout.column}-{head}", *rest]


def _as_text(content: bytes) -> str | None:
    try:
        return content.decode()
    except UnicodeDecodeError:
        return None


def _content(content: bytes, layout: Layout) -> list[str]:
    text = _as_text(content)
    if text is None:
        return _binary(content, layout)
    if layout.allow_blocks and fits_block(text):
        kept_newlines = text.endswith("\n\n")
        if layout.allow_kept_newlines or not kept_newlines:
            indentation = str(layout.indent) if text.lstrip("\n")[0] in " \t" else ""
            chomping = "+" if kept_newlines else "" if text.endswith("\n") else "-"
            lines = text.removesuffix("\n").split("\n")
            margin = layout.margin
            return [f"|{indentation}{chomping}", *(line and margin + line for line in lines)]
    return _quoted_lines(text, layout)


def fits_block(text: str) -> bool:
    """A block holds the text exactly and hides none of it."""
    return (
        bool(text.strip())
        and text.replace("\n", "").replace("\t", "").isprintable()
        and not (" \n" in text or "\t\n" in text or text.endswith((" ", "\t")))
    )


def _quoted_lines(text: str, layout: Layout) -> list[str]:
    """One source line for each line of a long text, so that a mismatch can be marked on it."""
    whole = double_quoted(text)
    if len(whole) <= _ONE_LINE_WIDTH or "\n" not in text[:-1]:
        return [whole]
    first, *rest = [double_quoted(line)[1:-1] for line in re.findall(r".*\n|.+", text)]
    lines = [f'"{first}', *(layout.margin + "\\" * line.startswith(" ") + line for line in rest)]
    return [*(f"{line}\\" for line in lines[:-1]), f'{lines[-1]}"']


def _binary(content: bytes, layout: Layout) -> list[str]:
    encoded = base64.b64encode(content).decode()
    if len(encoded) <= _BASE64_WIDTH or not layout.allow_blocks:
        return [f"!!binary {encoded}"]
    starts = range(0, len(encoded), _BASE64_WIDTH)
    return ["!!binary |", *(layout.margin + encoded[at : at + _BASE64_WIDTH] for at in starts)]


def text_or_binary(line: bytes) -> Value:
    text = _as_text(line)
    return line if text is None else text
