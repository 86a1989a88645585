"""Telling the user how far a run is, and timing its stages."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from ..jobs import progress_bar

Item = TypeVar("Item")


class Timing(NamedTuple):
    """A stage's seconds: by the clock, of this process's CPU time, and of its workers'."""

    wall: float
    main: float
    workers: float


class Progress:
    """Prints a line for each stage to standard error, and in a terminal also a bar.

    It keeps each stage's `timings`, and the names of the stages that were `reused`.
    """

    def __init__(self, show: bool = True) -> None:
        self.show = show
        self.timings: dict[str, Timing] = {}
        self.reused: list[str] = []
        self._name = ""

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._name, before = name, _now()
        yield
        self.timings[name] = Timing(*(b - a for a, b in zip(before, _now(), strict=True)))
        self.note(f"{name}: {self.timings[name].wall:.1f} s")

    def reuse(self, name: str) -> None:
        self.reused.append(name)
        self.note(f"{name}: kept from an earlier run")

    def track(self, items: Iterable[Item], total: int | None = None) -> Iterable[Item]:
        return progress_bar(items, self._name, " shards", total) if self.show else items

    def note(self, message: str) -> None:
        if self.show:
            print(message, file=sys.stderr, flush=True)


def _now() -> Timing:
    times = os.times()
    children = times.children_user + times.children_system
    return Timing(time.perf_counter(), time.process_time(), children)
