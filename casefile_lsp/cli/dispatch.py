"""Runs a subcommand, and turns the ways that it can end into an exit status."""

import gc
import sys
from contextlib import suppress
from importlib import import_module

from casefile_lsp.cli.console import ERROR, UsageError, complain
from casefile_lsp.cli.parser import parse
from casefile_lsp.runner.system import on_termination

_INTERRUPTED = 130
_PIPE_CLOSED = 141


def dispatch(arguments: list[str]) -> int:
    if sys.stdout is None or sys.stderr is None:
        return ERROR  # One of them is closed.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    on_termination(_interrupt)
    try:
        options = parse(arguments)
        command = import_module(f"casefile_lsp.cli.commands.{options.command}")
        gc.freeze()
        status: int = command.execute(options)
        sys.stdout.flush()
        return status
    except UsageError as error:
        complain(str(error))
        return ERROR
    except KeyboardInterrupt:
        with suppress(OSError):
            sys.stdout.flush()
            complain("interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OSError as error:
        complain(f"{error.filename or 'cannot go on'}: {error.strerror or error}")
        return ERROR


def _interrupt() -> None:
    on_termination(lambda: None)  # A second Ctrl-C must not cut the clean-up short.
    raise KeyboardInterrupt
