"""`casefile review`"""

from argparse import Namespace

from casefile_lsp.cli.accepting import Tally, coloured_patch, failing_cases
from casefile_lsp.cli.console import Console
from casefile_lsp.core.accept import CannotAcceptError, accept
from casefile_lsp.core.results import Result, run_case
from casefile_lsp.core.suite import alone
from casefile_lsp.display import visible
from casefile_lsp.model import Status
from casefile_lsp.report.entries import shown_path
from casefile_lsp.report.patch import patch_lines
from casefile_lsp.report.text import BOLD

_ANSWERS = {"accept": "a y yes accept", "skip": "s n no skip", "quit": "q quit"}


def execute(options: Namespace) -> int:
    tally = Tally(Console(options.color))
    with failing_cases(options, tally, lambda result, session: None) as failed:
        results = sorted((result for result, _ in failed), key=lambda result: result.file.path)
    has_quit = False
    for number, result in enumerate(results, 1):
        if has_quit:
            tally.count(result, "not reviewed")
        else:
            has_quit = not _review(result, f"[{number}/{len(results)}]", tally)
    return tally.finish()


def _review(result: Result, position: str, tally: Tally) -> bool:
    """False to quit. What is shown is the very text that is written."""
    console, path = tally.console, shown_path(result.file.path)
    try:
        accepted = accept(result)
    except CannotAcceptError as error:
        tally.refuse(result, str(error))
        return True
    console.say("", tally.text.paint(f"{position} {visible(path)}", BOLD))
    console.say(*(f"  {f.problem.message.partition(chr(10))[0]}" for f in result.findings()[:10]))
    patch = patch_lines(path, result.file.text, accepted.file.text)
    console.say(*list(coloured_patch(patch, console))[2:])
    answer = _ask()
    if answer != "accept":
        tally.count(result, "left as it was")
        return answer == "skip"
    if tally.write(result, accepted.file.text) and accepted.needs_run:
        # New replies change what the program does, so there may be more to see.
        again = alone(lambda session: run_case(accepted.file, session))
        if again.status is not Status.PASSED:
            return _review(again, position, tally)
    return True


def _ask() -> str:
    while True:
        try:
            typed = input("[a]ccept, [s]kip or [q]uit? ").strip().lower()
        except EOFError:
            print()
            return "quit"
        for answer, spellings in _ANSWERS.items():
            if typed in spellings.split():
                return answer
