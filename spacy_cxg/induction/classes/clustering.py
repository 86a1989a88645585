"""Word classes: k-means over vectors."""

import warnings
from collections.abc import Iterable

import numpy

from ...errors import InputError
from ...grammar import TAGS, WordClasses
from ...grammar.spelling import NUMBER, is_wordlike
from ..text.shards import Shard
from ..text.vocabulary import Vocabulary
from .vectors import Vectors

MAX_WORDS = 100_000
MIN_COUNT = 5
MIN_VECTORS = 10
# How much a word's tags count beside its vector, which has length 1.
TAG_WEIGHT = 0.7


def words_to_cluster(vocabulary: Vocabulary) -> list[str]:
    """Return the words that are common enough to have a class, commonest first."""
    common = vocabulary.words[: numpy.count_nonzero(vocabulary.counts >= MIN_COUNT)]
    return [word for word in common if is_wordlike(word) and word != NUMBER][:MAX_WORDS]


def usual_class_count(n_words: int) -> int:
    """Return about 50 for 400 word types, and 400 for 25,000."""
    return round(2.5 * n_words**0.5)


def cluster(
    vectors: Vectors, vocabulary: Vocabulary, shards: Iterable[Shard], count: int | None, seed: int
) -> WordClasses:
    """Group words by their vectors and their tags. Class 0 has the commonest word, and so on."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    if len(vectors.words) < MIN_VECTORS:
        raise InputError(
            f"only {len(vectors.words)} of the corpus's common words have a vector, and word "
            f"classes need {MIN_VECTORS}. Are the vectors of another language?"
        )
    numbers = vocabulary.numbers(vectors.words)
    tag_shares = normalize(numpy.sqrt(_tag_counts(vocabulary, shards)[numbers]))
    centred = normalize(vectors.rows) - normalize(vectors.rows).mean(axis=0)
    points = numpy.hstack([normalize(centred), TAG_WEIGHT * tag_shares], dtype=numpy.float32)
    count = min(count or usual_class_count(len(points)), len(points) // 2)
    # With several threads, rounding would differ between machines.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # Some words may share one vector.
        model = KMeans(count, n_init=1, max_iter=50, random_state=seed)
        # Common words fill most slots, so they deserve the finer classes.
        labels = model.fit_predict(points, sample_weight=numpy.sqrt(vocabulary.counts[numbers]))
    members: dict[int, list[str]] = {}
    for word, label in zip(vectors.words, labels.tolist(), strict=True):
        members.setdefault(label, []).append(word)
    return WordClasses(members.values())


def _tag_counts(vocabulary: Vocabulary, shards: Iterable[Shard]) -> numpy.ndarray:
    counts = numpy.zeros((len(vocabulary.words) + 1, len(TAGS) + 1), numpy.float32)
    for shard in shards:
        (types, ids), tags = shard.open()
        numpy.add.at(counts, (vocabulary.numbers(types)[ids], tags), 1)
    return counts[:-1, :-1]  # The last row and column took the rare words and the missing tags.
