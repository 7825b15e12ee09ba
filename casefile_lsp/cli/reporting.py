"""Sends a report where `--format` and `--output` say."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

from casefile_lsp.cli.console import Console, UsageError
from casefile_lsp.project.discovery import is_ours
from casefile_lsp.report.entries import Entry

_MODULES = {"json": "json_format", "junit": "junit", "github": "github"}


def console_for(options: Namespace) -> Console:
    if options.output and is_ours(os.path.basename(options.output)):
        raise UsageError(f"--output would overwrite {options.output}; name a file for the report")
    takes_stdout = options.format in ("json", "junit") and not options.output
    return Console(options.color, is_quiet=takes_stdout, for_github=options.format == "github")


def write_report(
    options: Namespace, entries: list[Entry], plain_text: Callable[[], list[str]]
) -> None:
    if options.format == "text":
        if not options.output:
            return  # The console has had it.
        document = "\n".join([*plain_text(), ""])
    else:
        document = import_module(f"casefile_lsp.report.{_MODULES[options.format]}").render(entries)
    if options.output:
        os.makedirs(os.path.dirname(options.output) or os.curdir, exist_ok=True)
        with open(options.output, "w", encoding="utf-8") as file:
            file.write(document)
    else:
        sys.stdout.write(document)


@contextmanager
def empty_report_on_error(options: Namespace) -> Iterator[None]:
    """Whatever reads the report still gets a document."""
    try:
        yield
    except UsageError:
        if options.format != "text":
            write_report(options, [], list)
        raise
