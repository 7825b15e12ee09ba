"""`casefile check`"""

import os
from argparse import Namespace

from casefile_lsp.cli.console import ERROR, complain, exit_status
from casefile_lsp.cli.reporting import console_for, empty_report_on_error, write_report
from casefile_lsp.cli.selection import find_files, no_cases
from casefile_lsp.core.loading import CaseFile, ConfigFile, Loader
from casefile_lsp.display import counted, visible
from casefile_lsp.problems import Severity
from casefile_lsp.project.discovery import is_config
from casefile_lsp.project.files import WriteRefusedError, replace_text
from casefile_lsp.report.entries import Entry, check_entry, shown_path
from casefile_lsp.report.text import TextReport


def execute(options: Namespace) -> int:
    console = console_for(options)
    with empty_report_on_error(options):
        paths = find_files(options.paths)
    loader = Loader()
    if options.fix:
        # Configs first, as their cases are then read with them.
        for path in sorted(paths, key=lambda path: not is_config(path)):
            if _fix(_load(path, loader)):
                console.say(f"fixed {visible(shown_path(path))}")
    checked = ((path, check_entry(_load(path, loader))) for path in paths)
    entries = [entry for path, entry in checked if entry.problems or not is_config(path)]
    cases = sum(not is_config(path) for path in paths)

    def lines(report: TextReport) -> list[str]:
        found = [line for entry in entries for line in report.problems(entry)]
        return [*found, _summary(entries, cases)] if found or console.is_terminal else []

    console.say(*lines(TextReport(colour=console.colour)))
    write_report(options, entries, lambda: lines(TextReport()))
    if not (cases or any(map(os.path.isfile, options.paths))):
        complain(str(no_cases(options.paths)))
        return ERROR
    return exit_status(entry.status for entry in entries)


def _load(path: str, loader: Loader) -> CaseFile | ConfigFile:
    return loader.config(path) if is_config(path) else loader.case(path)


def _fix(file: CaseFile | ConfigFile) -> bool:
    from casefile_lsp.core.repair import fixed

    if not any(fix.certain for problem in file.problems for fix in problem.fixes):
        return False
    try:
        replace_text(
            file.path, file.text, fixed(file.text, lambda text: file.with_text(text).problems)
        )
    except WriteRefusedError as refusal:
        complain(f"{shown_path(file.path)}: not fixed: {refusal}")
        return False
    return True


def _summary(entries: list[Entry], cases: int) -> str:
    problems = {
        problem for entry in entries for problem in (*entry.config_problems, *entry.own_problems)
    }
    errors = sum(problem.severity is Severity.ERROR for problem in problems)
    found = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}"
    return f"{counted(cases, 'case')} checked: {found if problems else 'no problems'}"
