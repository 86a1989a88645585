"""Workers on this machine."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any, TypeVar

from ..errors import CxGError

Item = TypeVar("Item")
Result = TypeVar("Result")
Handle = TypeVar("Handle")

MAX_PROCESSES = 1024
# Enough to keep a worker busy while the results before its own are awaited.
TASKS_PER_WORKER = 3

# In a worker process: the job that its pool runs.
_job: Callable[[Any], Any]


class Workers:
    """Runs jobs in this process. Subclasses give the same results in the same order."""

    def map(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield `job(item)` for each item, reading only a few items ahead.

        The job must be picklable, and its result must depend on the item alone. Each worker
        gets one copy of it, so it may cache what it compiles.
        """
        return map(job, items)


class Processes(Workers):
    """Starts a new pool of processes for each job, which is cheap where processes are forked."""

    def __init__(self, count: int) -> None:
        self.count = count

    def map(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        rest = iter(items)
        first = list(islice(rest, self.count))
        if len(first) < 2:
            yield from map(job, first)
            return
        pool = ProcessPoolExecutor(len(first), initializer=_start_worker, initargs=(job,))
        try:
            futures = (pool.submit(_run, item) for item in chain(first, rest))
            for future in ahead(futures, lambda: TASKS_PER_WORKER * self.count):
                yield future.result()
        except BrokenProcessPool as error:
            raise CxGError(
                "a worker process was killed, perhaps for lack of memory. Run the command again "
                "with fewer processes (--n-process)."
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)


def ahead(tasks: Iterable[Handle], limit: Callable[[], int]) -> Iterator[Handle]:
    """Yield the tasks' handles in order, while keeping up to `limit()` tasks started."""
    started: deque[Handle] = deque()
    for task in tasks:
        started.append(task)
        while len(started) >= limit():
            yield started.popleft()
    while started:
        yield started.popleft()


def available_cores() -> int:
    """Return how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start_worker(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to handle.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever once their parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run(item: Any) -> Any:
    return _job(item)
