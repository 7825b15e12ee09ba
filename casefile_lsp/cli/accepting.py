"""What `update` and `review` share."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from casefile_lsp.cli.console import Console, exit_status
from casefile_lsp.cli.selection import select_cases
from casefile_lsp.core.loading import Loader
from casefile_lsp.core.results import Result, run_case
from casefile_lsp.core.suite import in_parallel
from casefile_lsp.display import visible
from casefile_lsp.model import Status
from casefile_lsp.project import failures
from casefile_lsp.project.files import WriteRefusedError, replace_text
from casefile_lsp.report.entries import run_entry, shown_path
from casefile_lsp.report.text import BOLD, CYAN, GREEN, RED, TextReport
from casefile_lsp.runner.session import Session

Prepared = TypeVar("Prepared")


class Tally:
    """Says what becomes of each case, and sums it up."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self.text = TextReport(colour=console.colour)
        self._counts: Counter[str] = Counter()
        self._statuses: set[Status] = set()
        self._has_failed: dict[str, bool] = {}

    def count(self, result: Result, label: str, status: Status | None = None) -> None:
        status = status or result.status
        self._counts[label] += 1
        self._statuses.add(status)
        self._has_failed[result.file.path] = status.is_bad

    def refuse(self, result: Result, reason: str) -> None:
        self.count(result, "not updated")
        path = visible(shown_path(result.file.path))
        self.console.say(
            *self.text.case(run_entry(result))[:-1], f"not updated {path}: {reason}", ""
        )

    def write(self, result: Result, text: str) -> bool:
        try:
            replace_text(result.file.path, result.file.text, text)
        except WriteRefusedError as refusal:
            self.refuse(result, str(refusal))
            return False
        self.count(result, "updated", Status.PASSED)
        self.console.say(
            f"{self.text.paint('updated', GREEN)} {visible(shown_path(result.file.path))}"
        )
        return True

    def finish(self) -> int:
        failures.remember(self._has_failed)
        self.console.say(", ".join(f"{n} {label}" for label, n in sorted(self._counts.items())))
        return exit_status(self._statuses)


@contextmanager
def failing_cases(
    options: Namespace, tally: Tally, prepare: Callable[[Result, Session], Prepared]
) -> Iterator[Iterator[tuple[Result, Prepared]]]:
    """Runs the cases, and tallies all but the failed ones. `prepare` runs in parallel too."""
    loader, session, console = Loader(), Session(), tally.console
    paths = select_cases(options, loader)

    def run_one(path: str) -> tuple[Result, list[Prepared]]:
        result = run_case(loader.case(path), session)
        return result, [prepare(result, session)] if result.status is Status.FAILED else []

    def failed(
        results: Iterable[tuple[Result, list[Prepared]]],
    ) -> Iterator[tuple[Result, Prepared]]:
        for done, (result, prepared) in enumerate(results, 1):
            if prepared:
                yield result, prepared[0]
            else:
                tally.count(result, result.status)
                console.say(*tally.text.case(run_entry(result)))
            console.progress(done, len(paths), 0)

    try:
        with session, in_parallel(run_one, paths, session, options.jobs) as results:
            yield failed(results)
    finally:
        console.clear_progress()


def coloured_patch(lines: Iterable[str], console: Console) -> Iterator[str]:
    text = TextReport(colour=console.colour)
    for number, line in enumerate(lines):
        style = BOLD if number < 2 else {"-": RED, "+": GREEN, "@": CYAN}.get(line[0])
        shown = visible(line.removesuffix("\r"), keep="\t")
        yield text.paint(shown, style) if style else shown
