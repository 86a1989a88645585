"""Drawing a dev set."""

import hashlib
from collections import Counter

from ..errors import InputError
from .records import Dataset, Item


def split_dev(dataset: Dataset, fraction: float, seed: int) -> tuple[list[Item], list[Item]]:
    """Return the train and the dev items, each in the file's order and neither empty.

    Identical texts stay together. They are ranked by a hash, so the draw depends neither on the
    order of the records nor on Python's version.
    """
    sizes = Counter(item.text for item in dataset.items)
    if len(sizes) < 2:
        raise InputError(f"{dataset.file}: one text cannot be split. Drop --dev-output.")
    ranked = sorted(sizes, key=lambda text: hashlib.sha256(f"{seed} {text}".encode()).digest())
    missing = max(1, round(fraction * len(dataset.items)))
    chosen = set()
    for text in ranked[:-1]:
        if missing <= 0:
            break
        chosen.add(text)
        missing -= sizes[text]
    train = [item for item in dataset.items if item.text not in chosen]
    return train, [item for item in dataset.items if item.text in chosen]
