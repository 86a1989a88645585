"""Drawing a dev set."""

import hashlib
import re
from collections import Counter

from ...errors import InputError
from .records import Dataset, Item

_NOT_WORD = re.compile(r"\W+")


def split_dev(dataset: Dataset, fraction: float, seed: int) -> tuple[list[Item], list[Item]]:
    """Return the train and the dev items, each in the file's order and neither empty.

    Texts are ranked by a hash, so the draw depends neither on the order of the records nor on
    Python's version.
    """
    keys = [wording(item.text) for item in dataset.items]
    sizes = Counter(keys)
    if len(sizes) < 2:
        raise InputError(f"{dataset.file}: one text cannot be split. Drop --dev-output.")
    ranked = sorted(sizes, key=lambda key: hashlib.sha256(f"{seed} {key}".encode()).digest())
    missing = max(1, round(fraction * len(keys)))
    chosen = set()
    for key in ranked[:-1]:
        if missing <= 0:
            break
        chosen.add(key)
        missing -= sizes[key]
    train: list[Item] = []
    dev: list[Item] = []
    for key, item in zip(keys, dataset.items, strict=True):
        (dev if key in chosen else train).append(item)
    return train, dev


def wording(text: str) -> str:
    """Three-line sets tokenize a sentence anew for each aspect, so spaces and quotes can differ."""
    return _NOT_WORD.sub("", text.lower()) or text
