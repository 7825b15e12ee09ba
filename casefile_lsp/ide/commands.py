"""The commands on offer, as lenses and as code actions."""

from enum import Enum, auto
from typing import NamedTuple

from casefile_lsp.core.accept import Part
from casefile_lsp.display import duration
from casefile_lsp.ide.view import View
from casefile_lsp.model import Status

_SIGNS = {Status.PASSED: "✓ ", Status.FAILED: "✗ ", Status.ERROR: "✗ "}


class Verb(Enum):
    RUN = auto()
    RUN_FOLDER = auto()
    RUN_WORKSPACE = auto()
    RUN_FAILED = auto()
    ACCEPT = auto()
    CANCEL = auto()
    CANCEL_ALL = auto()
    DIFF = auto()


class Offer(NamedTuple):
    title: str
    verb: Verb
    part: Part | None = None


def lenses(view: View | None, *, is_running: bool) -> list[Offer]:
    """`view` is None for a config."""
    if is_running:
        return [Offer("■ Cancel · running…", Verb.CANCEL)]
    if view is None:
        return [Offer("▶ Run the cases in this folder", Verb.RUN)]
    offers = [Offer(f"▶ Run{_last_run(view)}", Verb.RUN)]
    if view.can_accept:
        offers += [Offer("Accept output", Verb.ACCEPT), Offer("Diff", Verb.DIFF)]
    return offers


def run_offers(view: View | None, *, is_busy: bool, has_failures: bool) -> list[Offer]:
    offers = [Offer("Cancel the run", Verb.CANCEL_ALL)] if is_busy else []
    if view is not None:
        offers.append(Offer("Run this case", Verb.RUN))
    offers += [
        Offer("Run the cases in this folder", Verb.RUN_FOLDER),
        Offer("Run every case in the workspace", Verb.RUN_WORKSPACE),
    ]
    if has_failures:
        offers.append(Offer("Run the cases that failed", Verb.RUN_FAILED))
    return offers


def _last_run(view: View) -> str:
    result = view.result
    if result is None:
        cause = "fix the errors" if view.file.errors else "changed since the last run"
        return f" · stale: {cause}" if view.is_stale else ""
    took = f" in {duration(result.seconds)}" if result.run else ""
    return f" · {_SIGNS.get(result.status, '')}{result.status}{took}"
