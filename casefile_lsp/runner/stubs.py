"""Puts stubs on a step's PATH, and reads back the calls that they recorded."""

import marshal
import os
import re
import shutil
import sys
from contextlib import suppress

from casefile_lsp import patterns
from casefile_lsp.display import decode, encode
from casefile_lsp.model import CallMade, Invocation, Like, Words
from casefile_lsp.runner import agents, system
from casefile_lsp.runner.process import Launch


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
            suppress(OSError, EOFError, ValueError),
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


def past_stubs(launch: Launch) -> Launch:
    """The program under test is always the real one, and so is the interpreter that it names."""
    if not launch.stubs:
        return launch
    path = launch.env["PATH"].partition(os.pathsep)[2]
    program, *arguments = launch.argv
    local = os.path.join(launch.cwd, program) if os.path.dirname(program) else program
    real = shutil.which(local, path=path)
    if real is None:
        # By a full path, so that it fails as missing and does not find its stub.
        return launch._replace(executable=os.path.join(launch.cwd, program))
    interpreter: list[str] = []
    with suppress(OSError), open(real, "rb") as file:
        if shebang := re.match(rb"#! *\S*/env +(?:-S +)?(.+)", file.read(256)):
            interpreter = decode(shebang[1]).split()
    if interpreter and interpreter[0] in launch.stubs and interpreter[0] != program:
        script = program if os.path.dirname(program) else real
        return past_stubs(launch._replace(argv=(*interpreter, script, *arguments)))
    return launch._replace(executable=real)
