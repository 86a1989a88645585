"""Progress bars that are safe beside forked workers."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


class _Bar(tqdm):
    # tqdm would start a thread, and a process with threads cannot fork safely.
    monitor_interval = 0


def progress_bar(
    items: Iterable[Item], name: str, unit: str, total: int | None = None
) -> Iterable[Item]:
    """Show a bar while iterating, if standard error is a terminal and the work takes a while."""
    return _Bar(items, desc=name, total=total, unit=unit, delay=1, leave=False, disable=None)
