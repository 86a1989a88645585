"""Cutting texts into an encoder's wordpieces, and framing those with its special tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from ..hypergraph.graph import Offsets


class Pieces:
    """The wordpieces of a stretch of a doc, with their characters in the doc."""

    def __init__(self, ids: list[int], offsets: list[Offsets]) -> None:
        self.ids = ids
        self.offsets = offsets

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def _bounds(self) -> tuple[list[int], list[int]]:
        return [start for start, _ in self.offsets], [end for _, end in self.offsets]

    def over(self, start: int, end: int) -> range:
        """Return the pieces that overlap some characters, or an empty range at their position."""
        starts, ends = self._bounds
        first = bisect_right(ends, start)
        return range(first, max(first, bisect_left(starts, end)))


class Framed(NamedTuple):
    """One input of the encoder. `starts` tells where each of its texts begins."""

    ids: list[int]
    types: list[int]
    starts: list[int]


class WordpieceTokenizer:
    """A Hugging Face tokenizer, in the JSON form that needs no files and runs no code."""

    def __init__(self, definition: str) -> None:
        self._definition = definition
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A "[SEP]" that a user wrote must not be read as the special token.
        self._tokenizer.encode_special_tokens = True
        self._templates = {1: self._template("a"), 2: self._template("a", "b")}

    def _template(self, first: str, second: str | None = None) -> list[tuple[int | None, int]]:
        """Return the id and type of each special token, and None for the place of each text."""
        probe = self._tokenizer.encode(first, second)
        template: list[tuple[int | None, int]] = []
        placed = set()
        for id_, type_, text in zip(probe.ids, probe.type_ids, probe.sequence_ids, strict=True):
            if text is None:
                template.append((id_, type_))
            elif text not in placed:
                template.append((None, type_))
                placed.add(text)
        return template

    def n_special(self, n_texts: int) -> int:
        """Return the number of special tokens around one text or two."""
        return len(self._templates[n_texts]) - n_texts

    def cut(self, text: str, shift: int = 0) -> Pieces:
        """Return the pieces of a text that starts at character `shift` of its doc."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        offsets = encoding.offsets
        return Pieces(
            encoding.ids, [(a + shift, b + shift) for a, b in offsets] if shift else offsets
        )

    def frame(self, *texts: Sequence[int]) -> Framed:
        """Put the special tokens around one text's ids or two."""
        framed, remaining = Framed([], [], []), iter(texts)
        for id_, type_ in self._templates[len(texts)]:
            if id_ is None:
                framed.starts.append(len(framed.ids))
            part = next(remaining) if id_ is None else [id_]
            framed.ids.extend(part)
            framed.types.extend([type_] * len(part))
        return framed

    def __reduce__(self) -> tuple[Any, ...]:
        return WordpieceTokenizer, (self._definition,)
