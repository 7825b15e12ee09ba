"""Reads a `casefile.yaml`."""

import os
import re
from typing import NamedTuple

from casefile_lsp.display import quoted
from casefile_lsp.model import Config, Words
from casefile_lsp.problems import Code, Problem, replacement
from casefile_lsp.spec import keys
from casefile_lsp.spec.case_reader import is_program_name
from casefile_lsp.spec.document import Document
from casefile_lsp.spec.nodes import Mapping, Node, Scalar
from casefile_lsp.spec.tree import read_tree
from casefile_lsp.spec.values import ValueReader

_PROGRAM_KEYS = ("command", "python", "node")


class ParsedConfig(NamedTuple):
    config: Config
    """With the paths in `command` and `node` made absolute."""
    document: Document
    errors: list[Problem]


def parse_config(text: str, folder: str) -> ParsedConfig:
    root, problems = read_tree(text)
    reader = _ConfigReader(text)
    mapping = reader.mapping(root, "A config", "command: ./program") if root else None
    config = reader.config(mapping, folder) if mapping else Config(folder)
    errors = sorted(problems + reader.problems, key=lambda problem: problem.span)
    return ParsedConfig(config, Document(text, root, not problems, {}), errors)


def _anchored(command: Words, folder: str) -> Words:
    def resolve(index: int, word: str) -> str:
        if not (word.startswith(("./", "../")) or (index == 0 and "/" in word)):
            return word
        return os.path.join(folder, word.removeprefix("./"))

    return tuple(resolve(index, word) for index, word in enumerate(command))


class _ConfigReader(ValueReader):
    def config(self, root: Mapping, folder: str) -> Config:
        config = Config(folder, **self.fields(root, keys.CONFIG))
        programs = [key for name, (key, _) in root.by_name.items() if name in _PROGRAM_KEYS]
        for extra in programs[1:]:
            message = "Set just one of `command`, `python` and `node`; line {line} has another."
            self.report(Code.INVALID_VALUE, extra, message, first=programs[0])
        return config._replace(
            command=config.command and _anchored(config.command, folder),
            node=config.node and os.path.normpath(os.path.join(folder, config.node)),
        )

    # One method for each shape that only configs have.

    def flag(self, node: Node, what: str) -> bool | None:
        written = node.value.lower() if isinstance(node, Scalar) else ""
        if written in ("true", "false"):
            return written == "true"
        meant = {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(written)
        fixes = (
            [replacement(f"Change to `{meant}`", node.span, meant, certain=True)] if meant else []
        )
        self.report(Code.WRONG_TYPE, node, f"{what} must be `true` or `false`.", *fixes)
        return None

    def programs(self, node: Node, what: str) -> Words:
        names = []
        for item in self.items(node, what, split=True):
            name = self.word(item, "A program's name")
            if name is not None and (not is_program_name(name) or " " in name):
                message = f"{quoted(name)} must be a plain program name, as found on PATH."
                self.report(Code.INVALID_VALUE, item, message)
            elif name is not None:
                names.append(name)
        return tuple(names)

    def replacements(self, node: Node, what: str) -> tuple[tuple[bytes, bytes], ...]:
        mapping = self.mapping(node, what, "{'[0-9]+ms': <time>}")
        rules = []
        for key, value in self.entries(mapping) if mapping else ():
            regex = self.text(key, "A regular expression") or b""
            if problem := self.regex_problem(regex):
                self.report(problem[0], key, problem[1])
            else:
                rules.append((regex, self.text(value, "A replacement") or b""))
        return tuple(rules)

    def function(self, node: Node, what: str) -> str | None:
        name = self.word(node, what)
        if name is not None and not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", name):
            message = f"{what} must be `module:function`, such as `package.cli:main`."
            self.report(Code.INVALID_VALUE, node, message)
            return None
        return name

    def module(self, node: Node, what: str) -> str | None:
        path = self.word(node, what)
        if path == "":
            self.report(Code.INVALID_VALUE, node, f"{what} must name a file: `./executor.mjs`.")
        return path or None
