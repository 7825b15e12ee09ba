"""Puts stubs on a step's PATH, and reads back the calls that they recorded."""

import marshal
import os
import sys
from contextlib import suppress

from casefile_lsp import patterns
from casefile_lsp.display import decode, encode
from casefile_lsp.model import CallMade, Invocation, Like, Words
from casefile_lsp.runner import agents, system


class Stubs:
    def __init__(self, folder: str) -> None:
        self.bin = os.path.join(folder, "bin")
        self.record = os.path.join(folder, "record")
        self._folder = folder

    def install(self, step: Invocation, routes: tuple[Words | Like, ...], cwd: str) -> None:
        for folder in (self.bin, self.record):
            os.makedirs(folder)
        table = []
        library = None
        for route, reply in zip(routes, step.replies, strict=True):
            if isinstance(route, Like):
                import re2

                library = os.path.dirname(os.path.dirname(re2.__file__))
                wanted: bytes | list[bytes] = patterns.call_regex(route.pattern, encode(cwd))
            else:
                wanted = [encode(word) for word in route]
            table.append((wanted, *reply))
        with open(os.path.join(self._folder, "replies"), "wb") as file:
            marshal.dump((library, table), file)
        for program in step.stubs:
            argv = [sys.executable, "-IS", agents.STUB, self._folder, program]
            system.write_launcher(os.path.join(self.bin, program), argv)

    def calls(self) -> tuple[CallMade, ...]:
        made = []
        with (
            suppress(FileNotFoundError, EOFError),
            open(os.path.join(self.record, "log"), "rb") as log,
        ):
            while True:
                words, reply = marshal.load(log)
                made.append(CallMade(tuple(map(decode, words)), reply, self._stdin(reply)))
        return tuple(made)

    def _stdin(self, reply: int | None) -> bytes | None:
        with suppress(FileNotFoundError), open(os.path.join(self.record, str(reply)), "rb") as file:
            return file.read()
        return None
