"""Cutting a corpus into shards, which are tokenized once and then read by every stage."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy
from numpy.typing import NDArray

from ...datasets import Corpus
from ...grammar import RuleTagger, Spelling
from ...jobs import in_batches
from ...jobs.workspace import Workspace, make_key, pack, pack_words, unpack, unpack_words
from .tokens import Tokens, passages, spell, tag, tokenize

Item = TypeVar("Item")


class TextShard(NamedTuple):
    """A file in the workspace that holds passages of text, one on each line."""

    key: str
    sources: list[tuple[str, int]]  # runs of passages: their file, and how many they are


class Shard(NamedTuple):
    """A tokenized shard on its way to a worker, which needs no access to the workspace."""

    number: int
    data: bytes
    sources: list[tuple[str, int]]

    def open(self) -> tuple[Tokens, NDArray[numpy.int8]]:
        """Return the words, in the grammar's spelling, and their tags."""
        arrays = unpack(self.data)
        return Tokens(unpack_words(arrays["types"]), arrays["ids"]), arrays["tags"]


def cut_corpus(corpus: Corpus, size: int, workspace: Workspace) -> Iterator[TextShard]:
    """Write shards of about `size` characters. They do not depend on the number of workers."""
    pieces = (
        (document.source, piece)
        for document in corpus
        for passage in passages(document.text)
        for piece in _shorten(passage, size)
    )
    for batch in in_batches(pieces, size, lambda piece: len(piece[1]) + 1):
        data = "\n".join(text for _, text in batch).encode()
        runs = groupby(source for source, _ in batch)
        shard = TextShard(make_key("text", data), [(name, len(list(run))) for name, run in runs])
        workspace.write(shard.key, data)
        yield shard


def _shorten(passage: str, size: int) -> Iterator[str]:
    """Cut a long passage at spaces: a whole corpus may be one line."""
    start = 0
    while (space := passage.find(" ", start + size)) != -1:
        yield passage[start:space]
        start = space + 1
    yield passage[start:]


def tokenize_shard(text: bytes, lang: str) -> Tokens:
    return tokenize(text.decode().split("\n"), lang)


def tag_shard(lang: str, spelling: Spelling, tagger: RuleTagger | None, text: bytes) -> bytes:
    """Tokenize, spell and tag a shard's text. Return the `data` of its Shard."""
    words = spell(tokenize_shard(text, lang), spelling, lang)
    tags = tag(words, tagger)
    return pack({"types": pack_words(words.types), "ids": words.ids, "tags": tags})


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """Return up to `most` items, spread over the whole sequence."""
    count = min(len(items), max(most, 1))
    return [items[(2 * k + 1) * len(items) // (2 * count)] for k in range(count)]
