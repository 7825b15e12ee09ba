"""The `casefile` and `casefile-lsp` commands. Each subcommand loads only what it needs."""

import gc
import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    _run(sys.argv[1:])


def serve() -> NoReturn:
    _run(["lsp", *sys.argv[1:]])


def _run(arguments: list[str]) -> NoReturn:
    if sys.getfilesystemencoding() != "utf-8":
        # Names and arguments in a case are UTF-8, whatever the caller's locale is.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(20_000)  # Loading and parsing make many objects, and little garbage.
    from casefile_lsp.cli.dispatch import dispatch

    # All is flushed and cleaned up by now, and tearing the interpreter down takes 10 ms.
    os._exit(dispatch(arguments))
