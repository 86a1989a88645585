"""Word vectors: trained on the corpus, or read from a pipeline or a file."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.language import Language

from ...errors import InputError, SettingError
from ...io.text import StrPath, display_name, quoted, read_lines
from ..text.shards import Shard
from ..text.vocabulary import Vocabulary

MAX_WIDTH = 10_000
# gensim ignores the rest of a longer sentence.
_MAX_SENTENCE = 10_000
_RARE = "\t"


class Vectors(NamedTuple):
    """Some words, and a row for each."""

    words: list[str]
    rows: NDArray[numpy.float32]


def epochs_for(n_tokens: int) -> int:
    """Return the number of passes, which is higher for a small corpus."""
    return min(max(40_000_000 // max(n_tokens, 1), 2), 15)


def train_vectors(
    shards: Callable[[], Iterable[Shard]],
    vocabulary: Vocabulary,
    wanted: Sequence[str],
    n_tokens: int,
    seed: int,
) -> Vectors:
    """Train word2vec with a window of one word, which groups words by syntax and not by topic.

    It runs on one thread, since gensim's threads give another result each time.
    """
    from gensim.models import Word2Vec

    # Punctuation and numbers get no class, but stay in the text as context.
    size = vocabulary.words.index(wanted[-1]) + 1
    counts = dict(zip(vocabulary.words[:size], vocabulary.counts.tolist(), strict=False))
    counts[_RARE] = max(int(vocabulary.counts[size:].sum()), 1)
    names = numpy.array(list(counts), object)

    class Sentences:
        def __iter__(self) -> Iterator[list[str]]:
            for shard in shards():
                (types, ids), _ = shard.open()
                numbers = vocabulary.numbers(types)
                text = names[numpy.where(numbers < size, numbers, -1)[ids]]
                for start in range(0, len(text), _MAX_SENTENCE):
                    yield text[start : start + _MAX_SENTENCE].tolist()

    # Dropping common words, as is usual, would drop the very neighbours that show syntax.
    model = Word2Vec(vector_size=64, window=1, sample=0, min_count=1, workers=1, seed=seed)
    model.build_vocab_from_freq(counts)
    model.train(Sentences(), total_words=n_tokens, epochs=epochs_for(n_tokens))
    return Vectors(list(wanted), model.wv[list(wanted)])


def check_has_vectors(nlp: Language) -> None:
    if not nlp.vocab.vectors.size:
        raise SettingError(
            "the pipeline has no word vectors. Name one that has, such as en_core_web_md, or "
            "leave out --vectors to train them on the corpus."
        )


def pipeline_vectors(nlp: Language, wanted: Sequence[str]) -> Vectors:
    """Look words up in a pipeline, also with capitals: its table may lack *london*."""
    found = {}
    for word in wanted:
        forms = (form for form in (word, word.title(), word.upper()) if nlp.vocab.has_vector(form))
        if (form := next(forms, None)) is not None:
            found[word] = nlp.vocab.get_vector(form)
    return Vectors(list(found), numpy.array(list(found.values()), numpy.float32))


def file_vectors(path: StrPath, wanted: Sequence[str], spell: Callable[[str], str]) -> Vectors:
    """Read the text format of word2vec, GloVe and fastText. A word's first spelling counts."""
    rows: dict[str, NDArray[numpy.float32] | None] = dict.fromkeys(wanted)
    for place, word, cells in vector_lines(path):
        if (word := spell(word)) in rows and rows[word] is None:
            rows[word] = parse_vector(cells, place)
    found = {word: row for word, row in rows.items() if row is not None}
    return Vectors(list(found), numpy.array(list(found.values()), numpy.float32))


def vector_lines(path: StrPath) -> Generator[tuple[str, str, list[str]], None, None]:
    """Yield each line's place, word and numbers. The first vector sets the width.

    gensim's reader fails on tabs, blank lines and GloVe's words with spaces, and it accepts a line
    that is cut short after one number.
    """
    name = display_name(path)
    lines = (
        (number, cells)
        for number, line in enumerate(read_lines(path), 1)
        if (cells := list(filter(None, line.replace("\t", " ").split(" "))))
    )
    head = list(islice(lines, 2))
    if head and len(head[0][1]) == 2 and "".join(head[0][1]).isdecimal():
        del head[0]  # the numbers of words and of dimensions
    if not head or not 2 <= (width := len(head[0][1]) - 1) <= MAX_WIDTH:
        raise InputError(
            f"{name}, line {head[0][0] if head else 1}: this is no word vector. Each line needs a "
            f"word and from 2 to {MAX_WIDTH:,} numbers, with spaces between."
        )
    parse_vector(head[0][1][1:], f"{name}, line {head[0][0]}")
    for number, cells in chain(head, lines):
        # Extra cells are a word with spaces, as in GloVe, unless the last is a decimal number.
        is_too_long = len(cells) > width + 1 and cells[-width - 1][-1].isdigit()
        if len(cells) <= width or (is_too_long and "." in cells[-width - 1]):
            raise InputError(
                f"{name}, line {number}: the vector has {len(cells) - 1} numbers, but the first "
                f"has {width}. Is the file cut short, or joined from two?"
            )
        yield f"{name}, line {number}", " ".join(cells[:-width]), cells[-width:]


def parse_vector(cells: list[str], place: str) -> NDArray[numpy.float32]:
    try:
        row = numpy.array(cells, numpy.float64)
        if (numpy.abs(row) < 1e18).all():
            return row.astype(numpy.float32)
    except ValueError:
        pass
    raise InputError(
        f"{place}: {quoted(' '.join(cells))} is not a row of numbers. Write a word and its "
        "numbers on each line, with a point as the decimal mark."
    )
