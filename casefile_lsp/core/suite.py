"""Works through many cases in parallel."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import TypeVar

from casefile_lsp.runner.process import CancelledError
from casefile_lsp.runner.session import Session
from casefile_lsp.runner.system import usable_cores

Item = TypeVar("Item")
Done = TypeVar("Done")


@contextmanager
def in_parallel(
    work: Callable[[Item], Done], items: Iterable[Item], session: Session, jobs: int | None = None
) -> Iterator[Iterator[Done]]:
    """Gives results as they come. Leaving early cancels the session, and waits for its clean-up.

    Threads are enough, as a case spends its time in system calls and in other processes.
    """
    pending = list(items)[::-1]
    finished: SimpleQueue[tuple[Done] | BaseException | None] = SimpleQueue()

    def work_through() -> None:
        try:
            while not session.is_cancelled:
                with lock:
                    if not pending:
                        break
                    item = pending.pop()
                finished.put((work(item),))
        except CancelledError:
            pass
        except BaseException as error:
            finished.put(error)
        finally:
            finished.put(None)

    def results() -> Iterator[Done]:
        working = len(threads)
        while working:
            try:
                # With a timeout, since on Windows Ctrl-C cannot interrupt an endless wait.
                message = finished.get(timeout=0.5)
            except Empty:
                continue
            if isinstance(message, BaseException):
                raise message
            if message is None:
                working -= 1
            else:
                yield message[0]

    lock = threading.Lock()
    count = min(jobs or usable_cores(), len(pending))
    threads = [threading.Thread(target=work_through) for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        yield results()
    finally:
        session.is_cancelled = True
        for thread in threads:
            if thread.ident is not None:
                thread.join()


def alone(work: Callable[[Session], Done]) -> Done:
    """On a thread all the same, so that Ctrl-C cannot strike between a start and its clean-up."""
    with Session() as session, in_parallel(work, [session], session) as results:
        return next(results)
