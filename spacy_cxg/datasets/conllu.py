"""Reading CoNLL-U, the format of Universal Dependencies treebanks.

The `conllu` package takes three times as long (benchmarks/readers.py), and gives no line numbers.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import InputError
from ..io.text import quoted
from .texts import check_doc_size

COLUMNS = 10

_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_COMMENT = re.compile(r"#\s*(newdoc(?:\s+id)?|sent_id|text)\s*(?:=\s*(.*))?")


class Word(NamedTuple):
    """A syntactic word. Its tag is the UPOS column, or `_`."""

    form: str
    tag: str
    line: int


class Token(NamedTuple):
    """What was written without a break: one word, or several such as `du` for `de le`."""

    form: str
    words: list[Word]
    space_after: bool


class Sentence(NamedTuple):
    """A sentence, and the comments `newdoc`, `sent_id` and `text` where it has them."""

    tokens: list[Token]
    comments: dict[str, str]
    line: int

    @property
    def text(self) -> str:
        """The sentence as it was written."""
        joined = "".join(token.form + " " * token.space_after for token in self.tokens)
        return self.comments.get("text") or joined.rstrip()

    @property
    def words(self) -> list[Word]:
        """The syntactic words."""
        return [word for token in self.tokens for word in token.words]


def is_word_line(line: str) -> bool:
    """Whether a line looks like a word of CoNLL-U."""
    cells = line.strip().split("\t")
    return len(cells) >= COLUMNS and _ID.fullmatch(cells[0]) is not None


def read_sentences(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    """Stream a file's sentences. Empty nodes, such as 8.1, are no part of the text."""
    sentence, range_end, size = Sentence([], {}, 0), 0, 0
    for number, line in enumerate(lines, 1):
        line = line.strip()
        is_word = bool(line) and not line.startswith("#")
        cells, found = _split(line, name, number) if is_word else ([], None)
        # Sentences are also told apart where their blank line has been lost.
        starts_again = found is not None and found[1] == "1" and found[2] != "."
        if sentence.tokens and (not is_word or (starts_again and sentence.tokens[0].words)):
            yield sentence
            sentence, range_end, size = Sentence([], {}, 0), 0, 0
        if found is None:
            if comment := _COMMENT.fullmatch(line):
                sentence.comments[comment[1].split()[0]] = comment[2] or ""
        elif found[2] != ".":
            if not sentence.tokens:
                sentence = sentence._replace(line=number)
            check_doc_size(size := size + len(cells[1]) + 1, name, sentence.line, "sentence")
            if found[2] == "-" or int(found[1]) > range_end:
                space_after = "SpaceAfter=No" not in cells[COLUMNS - 1]
                sentence.tokens.append(Token(cells[1], [], space_after))
            if found[2] == "-":
                range_end = int(found[3])
            else:
                sentence.tokens[-1].words.append(Word(cells[1], cells[3], number))
    if sentence.tokens:
        yield sentence


def _split(line: str, name: str, number: int) -> tuple[list[str], re.Match[str]]:
    cells = line.split("\t")
    if len(cells) < COLUMNS:
        raise InputError(
            f"{name}, line {number}: CoNLL-U has {COLUMNS} columns with tabs between, and this "
            f"line has {len(cells)}. Mend it, or start it with # if it is a comment."
        )
    found = _ID.fullmatch(cells[0].strip())
    if not found or (int(found[1]) == 0 and found[2] != "."):
        raise InputError(
            f"{name}, line {number}: {quoted(cells[0])} is not a word's number in CoNLL-U. Mend "
            "the line, or start it with # if it is a comment."
        )
    return [cell.strip() for cell in cells], found
