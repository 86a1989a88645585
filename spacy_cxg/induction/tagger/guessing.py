"""Guessing the tags of words that a treebank lacks, from how plain text uses them.

A tagger reads lower-case words, so only its lexicon can know that *boston* is always capitalized.
"""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ...grammar import TAGS, Spelling
from ...grammar.spelling import is_wordlike
from ..text.tokens import END, Tokens

Floats = NDArray[numpy.float64]

# This many of the commonest words are features as neighbours. Any other counts as its tag.
COMMON_NEIGHBOURS = 100
MAX_WORDS = 200_000
# Words that the treebank has at most this often are the best model for those that it lacks.
RARE = 10
_CASES = ("lower", "capital", "upper", "first")


class Lowered(NamedTuple):
    """Each text's types in the tagger's spelling, and how often the texts have each word."""

    types: list[list[str]]
    frequencies: Counter[str]


def lower(texts: Sequence[Tokens], lang: str) -> Lowered:
    spelling = Spelling()
    spelled = [[END, *(spelling.word(each, lang) for each in text.types[1:])] for text in texts]
    frequencies: Counter[str] = Counter()
    for text, types in zip(texts, spelled, strict=True):
        for word, count in zip(types, numpy.bincount(text.ids).tolist(), strict=False):
            frequencies[word] += count
    return Lowered(spelled, frequencies)


def guess_tags(
    tag_counts: Mapping[str, Floats], texts: Sequence[Tokens], lowered: Lowered
) -> dict[str, Floats]:
    """Return each tag's probability for the words of the texts.

    A logistic regression learns from the treebank's rare words what their neighbours, capitals
    and affixes say about them.
    """
    from scipy.sparse import hstack
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    spelled, frequencies = lowered
    words = [word for word, _ in frequencies.most_common(MAX_WORDS) if is_wordlike(word)]
    examples = [
        (row, tag, counts[tag] / counts.sum())
        for row, word in enumerate(words)
        if (counts := tag_counts.get(word)) is not None and counts.sum() <= RARE
        for tag in numpy.flatnonzero(counts)
    ]
    if len({tag for _, tag, _ in examples}) < 2:
        return {}
    rows, tags, weights = map(list, zip(*examples, strict=True))
    shapes = DictVectorizer().fit([_shape(words[row]) for row in rows])
    usage = _usage(words, texts, spelled, tag_counts)
    features = hstack([usage, shapes.transform(map(_shape, words))], format="csr")
    # With several threads, rounding would differ between machines.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = LogisticRegression(C=0.5, max_iter=200).fit(features[rows], tags, weights)
    guessed = numpy.zeros((len(words), len(TAGS)))
    guessed[:, model.classes_] = model.predict_proba(features)
    return dict(zip(words, guessed, strict=True))


def _shape(word: str) -> dict[str, int]:
    suffixes = (f"-{word[-length:]}" for length in range(1, min(len(word), 6)))
    marks = (f"has {mark}" for mark in "-.@/'" if mark in word)
    others = (f"{word[:2]}-", f"length {min(len(word), 8)}", f"letters {word.isalpha()}")
    return dict.fromkeys(chain(suffixes, marks, others), 1)


def _usage(
    words: list[str],
    texts: Sequence[Tokens],
    spelled: list[list[str]],
    tag_counts: Mapping[str, Floats],
) -> object:
    """Return, for each word, the shares of its left neighbours, right neighbours and cases."""
    from scipy.sparse import csr_matrix, hstack
    from sklearn.preprocessing import normalize

    common = sorted(tag_counts, key=lambda word: -tag_counts[word].sum())[:COMMON_NEIGHBOURS]
    kinds = {word: 1 + int(counts.argmax()) for word, counts in tag_counts.items()}
    kinds.update({word: 1 + len(TAGS) + rank for rank, word in enumerate([END, *common])})
    rows = {word: row for row, word in enumerate(words)}
    shape = (len(words), len(TAGS) + COMMON_NEIGHBOURS + 2)
    tables = [csr_matrix(shape) for _ in range(3)]
    for text, types in zip(texts, spelled, strict=True):
        row = numpy.array([rows.get(word, -1) for word in types])[text.ids]
        kind = numpy.array([kinds.get(word, 0) for word in types])[text.ids]
        case = numpy.array([_CASES.index(_case(token)) for token in text.types])[text.ids]
        # After a full stop or a quotation mark, a capital tells nothing.
        is_inside = numpy.array([is_wordlike(word) or word == "," for word in types])[text.ids]
        case[(case > 0) & ~numpy.roll(is_inside, 1)] = _CASES.index("first")
        known = row >= 0
        for k, column in enumerate([numpy.roll(kind, 1), numpy.roll(kind, -1), case]):
            tables[k] += csr_matrix((numpy.ones(known.sum()), (row[known], column[known])), shape)
    return 3 * hstack([normalize(table, "l1").sqrt() for table in tables])


def _case(token: str) -> str:
    if not token[:1].isupper():
        return "lower"
    return "upper" if token.isupper() else "capital"
