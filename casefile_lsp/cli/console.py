"""The terminal, and exit statuses."""

import os
import sys
import time
from collections.abc import Iterable
from typing import TextIO

from casefile_lsp.display import visible
from casefile_lsp.model import Status

WELL, FAILED, ERROR = 0, 1, 2
_BAR_WIDTH = 24
_REDRAW_SECONDS = 0.05


class UsageError(Exception):
    """Ends the command with its text and exit status 2."""


def exit_status(statuses: Iterable[Status]) -> int:
    seen = set(statuses)
    return ERROR if Status.ERROR in seen else FAILED if Status.FAILED in seen else WELL


def complain(message: str) -> None:
    print(f"casefile: {visible(message, keep=chr(10))}", file=sys.stderr, flush=True)


class Console:
    def __init__(
        self,
        colour: str = "auto",
        *,
        is_quiet: bool = False,
        for_github: bool = False,
        stream: TextIO | None = None,
    ) -> None:
        """`is_quiet` leaves standard output to a report in another format."""
        self._stream = stream or sys.stdout
        self.is_terminal = self._stream.isatty()
        self._can_draw = self.is_terminal and os.environ.get("TERM") != "dumb" and not is_quiet
        is_wanted = self._can_draw and not os.environ.get("NO_COLOR")
        self.colour = colour == "always" or (colour == "auto" and is_wanted)
        self._is_quiet = is_quiet
        self._for_github = for_github or "GITHUB_ACTIONS" in os.environ
        self._drawn_at = 0.0

    def say(self, *lines: str) -> None:
        if self._is_quiet or not lines:
            return
        self.clear_progress()
        text = "\n".join(lines)
        if self._for_github:
            from casefile_lsp.report.github import defuse

            text = defuse(text)
        print(text, file=self._stream, flush=True)

    def progress(self, done: int, total: int, bad: int) -> None:
        """By hand, since loading a library for it would double the time of a short run."""
        if self._can_draw and time.monotonic() - self._drawn_at > _REDRAW_SECONDS:
            self._drawn_at = time.monotonic()
            filled = _BAR_WIDTH * done // total
            failing = f", {bad} failing" if bad else ""
            bar = "█" * filled + "░" * (_BAR_WIDTH - filled)
            print(f"\r\x1b[K{bar} {done}/{total}{failing}", end="", file=self._stream, flush=True)

    def clear_progress(self) -> None:
        if self._drawn_at:
            self._drawn_at = 0.0
            print("\r\x1b[K", end="", file=self._stream, flush=True)
