"""`casefile update`"""

import os
import sys
from argparse import Namespace

from casefile_lsp.cli.accepting import Tally, coloured_patch, failing_cases
from casefile_lsp.cli.console import Console
from casefile_lsp.core.accept import CannotAcceptError
from casefile_lsp.core.repair import repaired
from casefile_lsp.core.results import Result
from casefile_lsp.display import encode
from casefile_lsp.report.patch import patch_lines
from casefile_lsp.runner.session import Session


def execute(options: Namespace) -> int:
    # With `--diff`, standard output holds only the patch.
    console = Console(options.color, stream=sys.stderr if options.diff else sys.stdout)
    tally = Tally(console)

    patches: dict[str, list[str]] = {}
    with failing_cases(options, tally, _repair) as failed:
        for result, new in failed:
            if isinstance(new, CannotAcceptError):
                tally.refuse(result, str(new))
            elif options.diff:
                # `patch` follows no link.
                path = os.path.relpath(os.path.realpath(result.file.path)).replace(os.sep, "/")
                patches[path] = list(patch_lines(path, result.file.text, new))
                tally.count(result, "to update")
            else:
                tally.write(result, new)
    for _, lines in sorted(patches.items()):
        _print_patch(lines, Console(options.color))
    return tally.finish()


def _repair(result: Result, session: Session) -> str | CannotAcceptError:
    try:
        return repaired(result, session).text
    except CannotAcceptError as error:
        return error


def _print_patch(lines: list[str], console: Console) -> None:
    if console.is_terminal or console.colour:
        console.say(*coloured_patch(lines, console))
    else:
        sys.stdout.buffer.write(encode("\n".join([*lines, ""])))
        sys.stdout.flush()
