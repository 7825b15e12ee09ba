"""The text report: in full and in colour for a person, compact for an agent or a log."""

import os
import shlex
from collections.abc import Iterator

from casefile_lsp.compare.presentation import Row, changed_words, row_text
from casefile_lsp.display import counted, duration, visible
from casefile_lsp.model import Status
from casefile_lsp.problems import Code, Severity
from casefile_lsp.report.entries import Entry, Located, count_statuses

BOLD, DIM, REVERSE, RED, GREEN, YELLOW, CYAN = "1", "2", "7", "31", "32", "33", "36"
_STATUS_STYLES = {Status.PASSED: GREEN, Status.FAILED: RED, Status.ERROR: RED}
_SIGN_STYLES = {"-": RED, "+": GREEN, "@": CYAN, "\\": DIM}

_COMPACT_FAILURES = 5
_COMPACT_PROBLEMS = 8
_COMPACT_ROWS = 30
_COMPACT_NAMES = 50


class TextReport:
    def __init__(self, *, colour: bool = False, compact: bool = False) -> None:
        self.colour = colour
        self.compact = compact
        self._said: set[object] = set()
        self._in_full = 0
        self._by_name: list[Entry] = []
        self._same_error = 0

    def paint(self, text: str, *styles: str) -> str:
        return f"\x1b[{';'.join(styles)}m{text}\x1b[0m" if self.colour and text else text

    def problems(self, entry: Entry) -> Iterator[str]:
        """A config's errors are given once, in place of a note on each of its cases."""
        own = entry.own_problems
        shown = own[:_COMPACT_PROBLEMS] if self.compact else own
        for problem in (*entry.config_problems, *shown):
            if (place := problem[:6]) not in self._said:
                self._said.add(place)
                yield from self._problem(problem)
        if len(shown) < len(own):
            yield f"  … {counted(len(own) - len(shown), 'more problem')} left out"

    def case(self, entry: Entry) -> list[str]:
        """What to print as a case ends; nothing for one that is well."""
        lines = []
        if entry.status.is_bad:
            causes = tuple(p.message for p in entry.config_problems or entry.problems)
            is_shared = entry.config_problems or entry.problems[0].code is Code.START_MISMATCH
            if is_shared and causes in self._said:
                self._same_error += 1
            elif self.compact and self._in_full >= _COMPACT_FAILURES:
                self._by_name.append(entry)
            else:
                self._said.add(causes)
                self._in_full += 1
                lines = [self._heading(entry), *self.problems(entry), ""]
        if entry.reproduce:
            folder = visible(os.path.join(os.path.dirname(entry.reproduce), "work"))
            lines += [
                f"Kept {folder} for {visible(entry.path)}",
                f"To reproduce: sh {_argument(entry.reproduce)}",
                "",
            ]
        return lines

    def summary(self, entries: list[Entry], seconds: float, not_run: int = 0) -> list[str]:
        lines = [self._heading(entry) for entry in self._by_name[:_COMPACT_NAMES]]
        if (unnamed := len(self._by_name) - _COMPACT_NAMES) > 0:
            lines.append(f"… and {unnamed:,} more; `--format json` lists them all")
        if self._same_error:
            lines.append(f"{counted(self._same_error, 'more case')} with the same error.")
        bad = [entry for entry in entries if entry.status.is_bad]
        if len(entries) > 1 and bad:
            one = _argument((self._by_name or bad)[0].path)
            lines.append(self.paint(f"To rerun one: casefile run {one}", DIM))
        if first := next(
            (entry for entry in bad if entry.can_accept and not entry.flakiness), None
        ):
            lines.append(self.paint(accept_hint(first), DIM))
        parts = [
            self.paint(f"{count} {status}", BOLD, _STATUS_STYLES.get(status, YELLOW))
            for status, count in count_statuses(entries).items()
            if count
        ]
        if flaky := sum(bool(entry.flakiness) for entry in entries):
            parts.append(f"{flaky} flaky")
        if not_run:
            parts.append(f"{not_run} not run")
        return [*lines, f"{', '.join(parts) or 'No cases in this share'} in {duration(seconds)}"]

    def row(self, row: Row) -> str:
        style = _SIGN_STYLES.get(row.sign)
        if not (self.colour and style):
            return row_text(row)
        if row.partner is None:
            return self.paint(row_text(row), style)
        words = changed_words(row.text, row.partner)
        painted = (self.paint(text, style, *[REVERSE] * differs) for text, differs in words)
        return self.paint(f"{row.sign} ", style) + "".join(painted)

    def _heading(self, entry: Entry) -> str:
        label = "FLAKY" if entry.flakiness else "ERROR" if entry.status is Status.ERROR else "FAIL"
        note = f" ({entry.flakiness})" if entry.flakiness else ""
        return f"{self.paint(label, BOLD, RED)} {self.paint(visible(entry.path), BOLD)}{note}"

    def _problem(self, problem: Located) -> Iterator[str]:
        first, *rest = problem.message.split("\n")
        style = RED if problem.severity is Severity.ERROR else YELLOW
        label = self.paint(f"{problem.severity}[{problem.code}]", style)
        where = f"{visible(problem.path)}:{problem.line}:{problem.column}"
        yield f"{where}: {label} {visible(first)}"
        yield from (f"  | {visible(line, keep=chr(9))}" for line in rest)
        shown = problem.rows[:_COMPACT_ROWS] if self.compact else problem.rows
        yield from (f"  {self.row(row)}".rstrip(" ") for row in shown)
        if len(shown) < len(problem.rows):
            yield "  @@ the rest is left out; run this case alone to see it @@"


def _argument(path: str) -> str:
    return visible(shlex.quote(f"./{path}" if path.startswith("-") else path))


def accept_hint(entry: Entry) -> str:
    return f"If the actual output is right, accept it: casefile update {_argument(entry.path)}"


def failure_text(entry: Entry) -> str:
    return "\n".join(TextReport().problems(entry))
