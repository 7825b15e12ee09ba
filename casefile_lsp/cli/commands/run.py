"""`casefile run`"""

import time
from argparse import Namespace

from casefile_lsp.cli.console import Console, exit_status
from casefile_lsp.cli.reporting import console_for, empty_report_on_error, write_report
from casefile_lsp.cli.selection import select_cases
from casefile_lsp.core.loading import Loader
from casefile_lsp.core.results import run_case
from casefile_lsp.core.suite import in_parallel
from casefile_lsp.model import Status
from casefile_lsp.project import failures
from casefile_lsp.report.entries import Entry, run_entry
from casefile_lsp.report.text import TextReport
from casefile_lsp.runner.session import Session


def execute(options: Namespace) -> int:
    console = console_for(options)
    if options.watch:
        from casefile_lsp.cli.watching import watch

        watch(options, console, lambda: run_once(options, console))
    return run_once(options, console)


def run_once(options: Namespace, console: Console) -> int:
    started, loader = time.perf_counter(), Loader()
    with empty_report_on_error(options):
        paths = select_cases(options, loader)
    if options.watch:
        paths = list(dict.fromkeys(failures.last_failures(paths) + paths))
    is_compact = not console.is_terminal and len(paths) > 1
    text = TextReport(colour=console.colour, compact=is_compact)
    finished = _run_all(paths, options, loader, console, text)
    failures.remember({path: entry.status.is_bad for path, entry in finished.items()})
    entries = [finished[path] for path in paths if path in finished]
    seconds, not_run = time.perf_counter() - started, len(paths) - len(entries)

    def all_cases(report: TextReport) -> list[str]:
        return [line for entry in entries for line in report.case(entry)]

    # A terminal has had each failure as it came; a log gets them in a steady order.
    console.say(
        *([] if console.is_terminal else all_cases(text)), *text.summary(entries, seconds, not_run)
    )
    plain = TextReport()
    write_report(
        options, entries, lambda: all_cases(plain) + plain.summary(entries, seconds, not_run)
    )
    return exit_status(entry.status for entry in entries)


def _run_all(
    paths: list[str], options: Namespace, loader: Loader, console: Console, text: TextReport
) -> dict[str, Entry]:
    session = Session(keep=options.keep)

    def run_one(path: str) -> tuple[str, Entry]:
        file = loader.case(path)
        entry = _merged([run_entry(run_case(file, session)) for _ in range(options.repeat)])
        if options.exitfirst and entry.status.is_bad:
            session.is_cancelled = True
        return path, entry

    finished: dict[str, Entry] = {}
    bad = 0
    try:
        with session, in_parallel(run_one, paths, session, options.jobs) as results:
            console.progress(0, len(paths) or 1, 0)
            for path, entry in results:
                finished[path] = entry
                bad += entry.status.is_bad
                if console.is_terminal:
                    console.say(*text.case(entry))
                    console.progress(len(finished), len(paths), bad)
    finally:
        console.clear_progress()
    return finished


def _merged(repeats: list[Entry]) -> Entry:
    bad = [entry for entry in repeats if entry.status.is_bad]
    if not bad:
        return repeats[-1]
    worst = next((entry for entry in bad if entry.status is Status.ERROR), bad[0])
    if len(bad) == len(repeats):
        return worst
    return worst._replace(flakiness=f"failed {len(bad)} of {len(repeats)} runs")
