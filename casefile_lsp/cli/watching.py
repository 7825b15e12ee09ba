"""`casefile run --watch`"""

import os
import time
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NoReturn

import watchfiles

from casefile_lsp.cli.console import Console, UsageError, complain
from casefile_lsp.cli.selection import find_files
from casefile_lsp.display import visible
from casefile_lsp.folders import repository_root
from casefile_lsp.project import discovery
from casefile_lsp.report.entries import shown_path

_WATCHING = "Watching for changes. Ctrl-C stops."


def watch(options: Namespace, console: Console, run: Callable[[], int]) -> NoReturn:
    roots = _roots(options.paths)
    changes = _Changes(roots, ignored=os.path.abspath(options.output or os.devnull))
    # A timeout lets Ctrl-C through, and starts the watcher before the first run.
    batches = watchfiles.watch(
        *roots,
        watch_filter=None,
        rust_timeout=100,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    next(batches)
    while True:
        try:
            run()
        except UsageError as error:
            complain(str(error))
        changes.run_ended()
        console.say(_WATCHING)
        causes: list[str] = []
        while not causes:
            causes = changes.causes(path for _, path in next(batches))
        more = f" and {len(causes) - 1} more" if len(causes) > 1 else ""
        console.say("", f"Changed: {visible(shown_path(causes[0]))}{more}")


def _roots(arguments: list[str]) -> list[str]:
    """The projects that the cases belong to, since the program may be beside or above them."""
    folders = {os.path.dirname(path) for path in find_files(arguments)}
    folders |= {os.path.abspath(path) for path in arguments or [os.curdir] if os.path.isdir(path)}
    folders |= {os.path.dirname(c) for folder in folders if (c := discovery.nearest_config(folder))}
    home = os.path.expanduser("~")
    folders |= {r for folder in folders if (r := repository_root(folder)) and r != home}
    outermost: list[str] = []
    for folder in sorted(os.path.join(folder, "") for folder in folders):
        if not (outermost and folder.startswith(outermost[-1])):
            outermost.append(folder)
    return outermost


class _Changes:
    """Tells a person's edits from what the program itself writes into the project.

    Nothing says who wrote a file. So a file is taken for the program's if it first appears during
    a run, or changes during two runs in a row; a change between runs makes it a person's again.
    """

    def __init__(self, roots: list[str], ignored: str) -> None:
        self._roots = roots
        self._ignored = ignored
        self._filter = watchfiles.DefaultFilter()
        self._known = {path for root in roots for path in self._files_below(root)}
        self._own: set[str] = set()
        self._changed_in_this_run: set[str] = set()
        self._changed_in_last_run: set[str] = set()
        self._ended_at = 0

    def run_ended(self) -> None:
        self._ended_at = time.time_ns()
        self._changed_in_last_run, self._changed_in_this_run = self._changed_in_this_run, set()

    def causes(self, paths: Iterable[str]) -> list[str]:
        changed = {path for path in paths if self._matters(path)}
        # A folder that is made, moved or removed can give one event for all of its files.
        for path in changed - self._known:
            if os.path.isdir(path):
                changed |= set(filter(self._matters, self._files_below(path))) - self._known
            elif not os.path.lexists(path):
                changed |= {known for known in self._known if known.startswith(path + os.sep)}
        return [path for path in sorted(changed) if not os.path.isdir(path) and self._is_edit(path)]

    def _matters(self, path: str) -> bool:
        root = next((root for root in self._roots if path.startswith(root)), "")
        is_noise = not self._filter(watchfiles.Change.modified, path.removeprefix(root))
        return not (is_noise or path == self._ignored)

    def _is_edit(self, path: str) -> bool:
        if not os.path.lexists(path):
            was_known = path in self._known and path not in self._own
            self._known.discard(path)
            return was_known
        if _is_our_log(path):
            return False
        is_new = path not in self._known
        self._known.add(path)
        try:
            is_between_runs = os.lstat(path).st_ctime_ns > self._ended_at
        except OSError:
            return False
        if is_between_runs or discovery.is_ours(os.path.basename(path)):
            self._own.discard(path)
            return True
        if is_new or path in self._changed_in_last_run:
            self._own.add(path)
        self._changed_in_this_run.add(path)
        return path not in self._own

    def _files_below(self, root: str) -> Iterable[str]:
        for folder, below, names in os.walk(root):
            below[:] = [name for name in below if name not in self._filter.ignore_dirs]
            yield from (os.path.join(folder, name) for name in names)


def _is_our_log(path: str) -> bool:
    """As with `--watch | tee log`."""
    if not os.path.isfile(path):
        return False
    with suppress(OSError), open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - 4096, 0))
        return f"\n{_WATCHING}\n".encode() in file.read(4096)
    return False
