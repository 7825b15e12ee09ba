"""Workers that each serve one case at a time.

Quick cases share one, since a new worker must load and compile the program again. Another is
started once waiting has cost several times what starting does.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, LifoQueue

from casefile_lsp.model import Exit
from casefile_lsp.runner.process import CancelledError, Supervisor
from casefile_lsp.runner.warm.worker import Worker

_WAITS_FOR_A_START = 4
_BRIEF_WAIT_SECONDS = 0.002  # As long as preparing the next case, so nothing is lost.


class Pool:
    def __init__(self, start: Callable[[Supervisor], Worker | Exit]) -> None:
        self._start = start
        self._idle: LifoQueue[Worker] = LifoQueue()
        self._lock = threading.Lock()
        self._workers = 0
        self._start_seconds = 1.0
        self._waited_seconds = 0.0

    def take(self, supervisor: Supervisor) -> Worker | Exit:
        """A worker, or how starting one ended."""
        while not self._claim_a_start():
            if supervisor.is_cancelled():
                raise CancelledError
            worker, since = None, time.monotonic()
            with suppress(Empty):
                worker = self._idle.get(timeout=0.01)
            waited = time.monotonic() - since
            self._waited_seconds += max(waited - _BRIEF_WAIT_SECONDS, 0)
            supervisor.deadline += waited  # It was not the case's own time.
            if worker and worker.process.poll() is None:
                return worker
            if worker:
                self.give_back(worker, is_reusable=False)
        return self._start_one(supervisor)

    def give_back(self, worker: Worker, *, is_reusable: bool) -> None:
        if is_reusable:
            self._idle.put(worker)
        else:
            self._count_one_less()
            worker.close()

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    def _claim_a_start(self) -> bool:
        with self._lock:
            has_waited_enough = self._waited_seconds > _WAITS_FOR_A_START * self._start_seconds
            if not self._idle.empty() or (self._workers and not has_waited_enough):
                return False
            self._workers += 1
            self._waited_seconds = 0
            return True

    def _start_one(self, supervisor: Supervisor) -> Worker | Exit:
        worker, since = None, time.monotonic()
        try:
            worker = self._start(supervisor)
            self._start_seconds = time.monotonic() - since
            return worker
        finally:
            if not isinstance(worker, Worker):
                self._count_one_less()

    def _count_one_less(self) -> None:
        with self._lock:
            self._workers -= 1
