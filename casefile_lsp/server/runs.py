"""Runs cases off the event loop, and owns them until they end."""

import asyncio
import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress

from casefile_lsp.core.loading import Loader
from casefile_lsp.core.results import Result, run_case
from casefile_lsp.core.suite import in_parallel
from casefile_lsp.folders import is_inside
from casefile_lsp.project.discovery import cases_below, is_config
from casefile_lsp.runner.process import CancelledError
from casefile_lsp.runner.session import Session
from casefile_lsp.server.publisher import Publisher
from casefile_lsp.server.store import Store, uri_of

CANCELLED = "cancelled"
_logger = logging.getLogger(__name__)


def folder_of(target: str) -> str | None:
    """The folder that a command's target stands for, if it is not one case."""
    if is_config(target):
        return os.path.dirname(target)
    return target if os.path.isdir(target) else None


def covered(target: str, paths: Iterable[str]) -> list[str]:
    """The paths that a command's target stands for."""
    folder = folder_of(target)
    return [path for path in paths if (is_inside(path, folder) if folder else path == target)]


class Batch:
    """The cases of one command."""

    def __init__(self, targets: list[str]) -> None:
        self.targets = targets
        self.session = Session()
        self.total = 0
        self.counts: Counter[str] = Counter()
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def cancel(self) -> None:
        self.session.is_cancelled = True


class Runs:
    def __init__(self, store: Store, publisher: Publisher) -> None:
        self._store = store
        self._publisher = publisher
        self._owners: dict[str, Batch] = {}
        """The newest batch of each queued or running case. An older one's result is dropped."""
        self._threads: dict[Batch, threading.Thread] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._threads)

    def is_running(self, path: str) -> bool:
        """For a config, whether its folder is."""
        if is_config(path):
            folder = os.path.dirname(path)
            return any(folder in map(folder_of, batch.targets) for batch in self._threads)
        return path in self._owners

    def start(self, targets: list[str]) -> Batch:
        batch, loader = Batch(targets), self._store.loader()
        loop = asyncio.get_running_loop()
        open_paths = set(self._store.buffers)
        named = [target for target in targets if folder_of(target) is None]
        self._claim(batch, named)
        thread = threading.Thread(target=self._work, args=(batch, named, loader, open_paths, loop))
        self._threads[batch] = thread
        thread.start()
        self._show_open([*named, *filter(is_config, open_paths)])
        return batch

    def cancel(self, targets: list[str]) -> None:
        """With no targets, everything."""
        for batch in self._threads:
            named = {own for target in targets for own in covered(target, batch.targets)}
            if not targets or named.issuperset(batch.targets):
                batch.cancel()
        for target in targets:
            for path in covered(target, self._owners):
                self._release(path)

    def shut_down(self) -> None:
        self.cancel([])
        for thread in list(self._threads.values()):
            thread.join()

    def _work(
        self,
        batch: Batch,
        named: list[str],
        loader: Loader,
        open_paths: set[str],
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        """On its own thread, so it changes state only by posting to the loop."""

        def post(callback: Callable[..., object], *arguments: object) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(callback, *arguments)

        def run_one(path: str) -> None:
            def is_disowned() -> bool:
                return self._owners.get(path) is not batch

            if not is_disowned():
                post(self._started, batch, path)
                with suppress(CancelledError):
                    file, eager = loader.case(path), path in open_paths
                    result = run_case(file, batch.session, eager=eager, is_cancelled=is_disowned)
                    post(self._finished, batch, result)

        try:
            folders = filter(None, map(folder_of, batch.targets))
            found = [path for folder in folders for path in cases_below(folder)]
            if found:
                claimed = threading.Event()
                post(self._claim, batch, found)
                post(self._show_open, found)
                post(claimed.set)
                while not (claimed.wait(0.05) or batch.session.is_cancelled):
                    pass
            paths = dict.fromkeys(named + found)
            with batch.session, in_parallel(run_one, paths, batch.session) as results:
                for _ in results:
                    pass
        except Exception:
            _logger.exception("A run failed")
        finally:
            post(self._ended, batch)

    def _claim(self, batch: Batch, paths: list[str]) -> None:
        for path in paths:
            if self._owners.get(path) is not batch:
                self._owners[path] = batch
                batch.total += 1

    def _show_open(self, paths: list[str]) -> None:
        for path in paths:
            if path in self._store.buffers:
                self._publisher.show_state(self._store.snapshot(path))

    def _started(self, batch: Batch, path: str) -> None:
        if self._owners.get(path) is batch and path not in self._store.buffers:
            self._publisher.started(path, uri_of(path))

    def _finished(self, batch: Batch, result: Result) -> None:
        path = result.file.path
        if self._owners.get(path) is batch:
            del self._owners[path]
            batch.counts[result.status] += 1
            self._publisher.publish(self._store.record(result), from_run=True)

    def _release(self, path: str) -> None:
        if self._owners.pop(path, None):
            self._publisher.stopped(path)

    def _ended(self, batch: Batch) -> None:
        del self._threads[batch]
        for path in [path for path, owner in self._owners.items() if owner is batch]:
            self._release(path)
        batch.counts[CANCELLED] = batch.total - batch.counts.total()
        self._show_open(list(filter(is_config, self._store.buffers)))
        batch.done.set_result(None)
