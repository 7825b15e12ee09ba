"""`casefile record`"""

import os
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator

from casefile_lsp import limits
from casefile_lsp.cli.console import FAILED, WELL, Console, UsageError, complain
from casefile_lsp.core.accept import CannotAcceptError
from casefile_lsp.core.loading import CaseFile, Loader
from casefile_lsp.core.recording import Recording, record
from casefile_lsp.core.suite import alone
from casefile_lsp.display import visible
from casefile_lsp.model import Status
from casefile_lsp.project.discovery import NEVER_SEARCHED
from casefile_lsp.project.files import WriteRefusedError, create_text
from casefile_lsp.project.names import CASE_SUFFIXES
from casefile_lsp.report.entries import run_entry
from casefile_lsp.report.text import TextReport
from casefile_lsp.spec.paths import UnsafePathError, canonical, canonical_or_none

_TOO_LARGE = "the inputs are larger than a case may be (16 MiB)"
_SHOWN_LINES = 40


def execute(options: Namespace) -> int:
    name = options.case
    if not name.endswith(CASE_SUFFIXES):
        if os.path.exists(name) and not os.path.isdir(name):
            raise UsageError(f"{name} already exists, and the first argument names the new case")
        name = (
            name.removesuffix(".yaml").removesuffix(".yml").removesuffix(".case") + CASE_SUFFIXES[0]
        )
    if os.path.basename(name) in CASE_SUFFIXES:
        raise UsageError("give the new case a name: casefile record NAME -- ARGS")
    path = os.path.abspath(name)
    if os.path.lexists(path):
        raise UsageError(f"{name} already exists; choose another name")
    blank = CaseFile(path, "{}", Loader().config_above(os.path.dirname(path)))
    if not (blank.has_program or blank.errors):
        raise UsageError("no config names a program. First run: casefile init -- COMMAND")
    recording = _gather(options)
    try:
        result = alone(lambda session: record(blank, recording, session))
        create_text(path, result.file.text)
    except (CannotAcceptError, WriteRefusedError) as error:
        raise UsageError(f"{name} was not written: {error}") from None
    console = Console()
    lines = result.file.text.removesuffix("\n").split("\n")
    console.say(f"Wrote {visible(name)}:", *(f"  {line}".rstrip() for line in lines[:_SHOWN_LINES]))
    console.say(*["  …"] * (len(lines) > _SHOWN_LINES))
    if result.status is Status.PASSED:
        return WELL
    console.say("", "A second run gave something else. Use `like` for what varies:")
    console.say(*TextReport(colour=console.colour).problems(run_entry(result)))
    return FAILED


def _gather(options: Namespace) -> Recording:
    values = [word.partition("=")[2] if word.startswith("-") else word for word in options.words]
    for value in values:
        if os.path.isabs(value) and os.path.isfile(value):
            complain(f"{value} is not part of the case, which will work only where that file is")
        elif value.startswith("../") and os.path.exists(value):
            raise UsageError(f"{value} cannot be a fixture: record from a folder that holds it")
    inside = [value for value in values if canonical_or_none(value.rstrip("/"))]
    named = list(filter(os.path.isfile, inside))
    for folder in filter(os.path.isdir, inside if not options.file else ()):
        complain(f"the folder {folder} is not part of the case; to copy it in, add --file {folder}")
    fixtures: dict[str, bytes] = {}
    executables = []
    room = limits.FILE_BYTES
    for source in dict.fromkeys(
        file for given in named + options.file for file in _files_in(given)
    ):
        try:
            path = canonical("./" + os.path.relpath(source).replace(os.sep, "/"))
        except UnsafePathError:
            raise UsageError(
                f"{source} cannot be a fixture: name a file below this folder"
            ) from None
        with open(source, "rb") as file:
            fixtures[path] = file.read(room + 1)
        if (room := room - len(fixtures[path])) < 0:
            raise UsageError(_TOO_LARGE)
        if os.stat(source).st_mode & 0o100:
            executables.append(path)
    stdin = _piped_stdin(room + 1)
    if len(stdin) > room:
        raise UsageError(_TOO_LARGE)
    return Recording(tuple(options.words), fixtures, tuple(executables), stdin)


def _files_in(path: str) -> Iterator[str]:
    if os.path.isfile(path):
        yield path
    elif not os.path.isdir(path):
        raise UsageError(f"--file {path}: no such file or folder")
    for folder, below, names in os.walk(path):
        below[:] = sorted(set(below) - NEVER_SEARCHED)
        yield from filter(os.path.isfile, (os.path.join(folder, name) for name in sorted(names)))


def _piped_stdin(most: int) -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        return b""
    note = threading.Timer(2, complain, ["waiting for stdin to end; for none, add < /dev/null"])
    note.start()
    try:
        return sys.stdin.buffer.read(most)
    finally:
        note.cancel()
