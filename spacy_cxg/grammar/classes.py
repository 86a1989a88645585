"""Word classes: what a slot such as `<830>` stands for."""

from collections.abc import Iterable
from typing import Any

from ..errors import GrammarError
from ._word_index import WordIndex
from .construction import TAG_IDS, TAGS

MAX_CLASSES = 1_000_000


class WordClasses:
    """Disjoint sets of lower-case words, numbered from 0, each listed commonest word first.

    classes: The words of each class.
    tags: A token belongs to its word's class only if it has one of these tags.
    """

    def __init__(self, classes: Iterable[Iterable[str]], tags: Iterable[str] = TAGS) -> None:
        lines = []
        for number, members in enumerate(classes):
            words = list(members)
            line = "\t".join(words)
            if (
                isinstance(members, str)
                or "" in words
                or "\n" in line
                or line.count("\t") > max(len(words) - 1, 0)
                or line != line.lower()
            ):
                raise GrammarError(
                    f"word class {number} is not a list of lower-case words. Remove capitals, "
                    "tabs, line breaks and empty words."
                )
            lines.append(line + "\n")
        self._index_table("".join(lines).encode(), tags)

    @classmethod
    def from_table(cls, table: bytes, tags: Iterable[str]) -> "WordClasses":
        """Read UTF-8 text with one class a line and tabs between its words."""
        classes = cls.__new__(cls)
        classes._index_table(table, tags)
        return classes

    def _index_table(self, table: bytes, tags: Iterable[str]) -> None:
        self.tags = tuple(tags)
        if unknown := [tag for tag in self.tags if tag not in TAG_IDS]:
            raise GrammarError(f"unknown tag {unknown[0]!r}. Use one of {' '.join(TAGS)}.")
        if table.count(b"\n") > MAX_CLASSES:
            raise GrammarError(f"there are more word classes than the limit of {MAX_CLASSES:,}.")
        try:
            self._index = WordIndex(table)
        except ValueError as error:
            raise GrammarError(f"the word classes are not valid: {error}.") from None

    @property
    def table(self) -> bytes:
        """The classes in the form that `from_table` reads."""
        return self._index.table

    def __len__(self) -> int:
        return len(self._index)

    def class_of(self, word: str) -> int | None:
        """Return the number of a lower-case word's class, or None."""
        return self._index.find(word.encode("utf-8", "replace"))

    def words(self, number: int, n: int | None = 10) -> list[str]:
        """Return the `n` commonest words of a class, or all of them if `n` is None."""
        if not 0 <= number < len(self):
            known = f"Its classes are <0> to <{len(self) - 1}>" if self else "It has none"
            raise GrammarError(f"the grammar has no word class <{number}>. {known}.")
        words = self._index.line(number).split(b"\t", -1 if n is None else n)[:n]
        return [word.decode("utf-8", "replace") for word in words if word]

    def __reduce__(self) -> tuple[Any, ...]:
        return WordClasses.from_table, (self.table, self.tags)
