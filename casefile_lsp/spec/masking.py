"""Hides from ruamel's parsers the characters that they misread, one for one, so offsets hold."""

import re
from itertools import count

_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]"
_PLAIN_ASCII = bytes([9, 10, 13, *range(32, 127)])
# As in npm's `yaml`, a lone CR is content.
_LONE_RETURN = r"\r(?!\n)"
# YAML 1.2 allows these inside a plain value in `[...]`; the C parser does not.
_FLOW_PUNCTUATION = (
    r""":(?<!["'\]}]:)(?<!["'\]}] :)(?=[^\s,\[\]{}])|\?(?<=[^\n]\?)(?<!  \?)|\?(?=\S)"""
)


class Masked:
    def __init__(self, text: str, *, flow_punctuation: bool = False) -> None:
        self.text = text
        self._masks: dict[str, str] = {}
        # Far faster than a regex over the whole text.
        unusual = text.encode("utf-8", "surrogatepass").translate(None, _PLAIN_ASCII)
        if unusual and re.search(_CONTROL, unusual.decode("utf-8", "surrogatepass")):
            self._hide(_CONTROL)
        if "\r" in text and text.count("\r") > text.count("\r\n"):
            self._hide(_LONE_RETURN)
        if flow_punctuation:
            self._hide(_FLOW_PUNCTUATION)
        # Without it, both parsers drop the last newline of a block that ends the file.
        if not self.text.endswith("\n"):
            self.text += "\n"

    @property
    def hides_something(self) -> bool:
        return bool(self._masks)

    def restore(self, value: str) -> str:
        if not value.isascii():
            for character, mask in self._masks.items():
                value = value.replace(mask, character)
        return value

    def _hide(self, pattern: str) -> None:
        taken = {ord(c) for c in re.findall("[\U00010000-\U0010ffff]", self.text)}
        taken |= {int(point, 16) for point in re.findall(r"\\U([0-9a-fA-F]{8})", self.text)}
        free = (chr(point) for point in count(0x10FFFD, -1) if point not in taken)
        masks = {character: next(free) for character in set(re.findall(pattern, self.text))}
        self._masks |= masks
        self.text = re.sub(pattern, lambda found: masks[found[0]], self.text)
