"""A corpus's words, commonest first."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy

from ...grammar.spelling import NUMBER, is_number, is_wordlike
from ...jobs.workspace import Arrays, pack_words, unpack_words
from .shards import Shard
from .tokens import Ints

MAX_WORDS = 500_000
# Past this many types the rarest are forgotten, so that memory stays flat.
MAX_COUNTED = 4 * MAX_WORDS


class Census(NamedTuple):
    """A shard's words with their counts, and the number of words from each of its files."""

    counts: dict[str, int]
    sources: list[tuple[str, int]]


def plain(word: str) -> str:
    """Return `<num>` for any number, and other words as they are."""
    return NUMBER if not word.isalpha() and is_number(word) else word


def source_ends(shard: Shard, ids: Ints) -> numpy.ndarray:
    """Return where each of a shard's runs of passages from one file ends, in tokens."""
    return numpy.flatnonzero(ids == 0)[numpy.cumsum([n for _, n in shard.sources]) - 1] + 1


def take_census(shard: Shard) -> Census:
    (types, ids), _ = shard.open()
    counts: Counter[str] = Counter()
    for word, count in zip(types, numpy.bincount(ids).tolist(), strict=False):
        counts[plain(word)] += count
    words_so_far = numpy.cumsum(numpy.array(list(map(is_wordlike, types)))[ids])
    sizes = numpy.diff(words_so_far[source_ends(shard, ids) - 1], prepend=0).tolist()
    return Census(counts, [(name, n) for (name, _), n in zip(shard.sources, sizes, strict=True)])


def add_censuses(censuses: Iterable[Census], sources: list[str]) -> Arrays:
    """Return the arrays of a Vocabulary. `sources` names the corpus's files, in order."""
    counts: Counter[str] = Counter()
    sizes = dict.fromkeys(sources, 0)
    for census in censuses:
        counts.update(census.counts)
        for name, size in census.sources:
            sizes[name] += size
        if len(counts) > MAX_COUNTED:
            counts = Counter(dict(counts.most_common(MAX_COUNTED // 2)))
    kept = sorted((-count, word) for word, count in counts.items() if count > 1)[:MAX_WORDS]
    return {
        "words": pack_words([word for _, word in kept]),
        "counts": numpy.array([-count for count, _ in kept], numpy.int64),
        "source_sizes": numpy.array(list(sizes.values()), numpy.int64),
    }


class Vocabulary:
    """The types that occur twice or more. Punctuation and the end of a passage are among them.

    source_sizes, size: The number of words in each file, and in all. Punctuation does not count.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.words = unpack_words(arrays["words"])
        self.counts = arrays["counts"]
        self.source_sizes = arrays["source_sizes"]
        self.size = int(self.source_sizes.sum())

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def numbers(self, types: list[str]) -> Ints:
        """Return each type's position in `words`, or -1."""
        find = self._numbers.get
        return numpy.array([find(plain(word), -1) for word in types], numpy.int32)
