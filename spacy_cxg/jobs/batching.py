"""Grouping a stream into shards."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def in_batches(
    items: Iterable[Item], size: int, measure: Callable[[Item], int]
) -> Iterator[list[Item]]:
    """Yield lists of items in order. A list ends once its items' measures add up to `size`."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += measure(item)
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
