"""Cosines between constructions (Xu et al. 2023, equation 11), from embeddings or word classes."""

from collections import Counter, defaultdict
from math import hypot

import numpy
from numpy.typing import ArrayLike, NDArray

from ..errors import SettingError
from ._nearest import add_postings
from .profiles import Profile, Profiles

Floats = NDArray[numpy.float32]


class EmbeddingSpace:
    """One vector for each construction. A zero vector has the cosine 0 with every other."""

    def __init__(self, embeddings: ArrayLike, size: int) -> None:
        try:
            vectors = numpy.array(embeddings, numpy.float64)
        except (TypeError, ValueError):
            raise SettingError(
                f"the embeddings must be a matrix of numbers, not {type(embeddings).__name__}. "
                "Take them from a trained pipeline with read_embeddings(nlp)."
            ) from None
        if vectors.ndim != 2 or len(vectors) != size or not vectors.shape[1]:
            raise SettingError(
                f"the embeddings have the shape {vectors.shape}, but the grammar has {size:,} "
                "constructions. Give one row for each, in the grammar's order."
            )
        if not numpy.isfinite(vectors).all():
            raise SettingError("the embeddings hold NaN or infinity. Did the training diverge?")
        norms = numpy.linalg.norm(vectors, axis=1, keepdims=True)
        self.vectors = (vectors / numpy.where(norms, norms, 1)).astype(numpy.float32, order="C")

    def cosines(self, start: int, end: int) -> Floats:
        """Return a row for each construction of a range, with a column for each of all."""
        return self.vectors[start:end] @ self.vectors.T


class ClassSpace:
    """Counts of a construction's tags and word classes. A word with no class stands for itself.

    The sparse product is done here, since SciPy is not part of a plain install.
    """

    def __init__(self, profiles: Profiles) -> None:
        features = [_features(profile) for profile in profiles.distinct]
        self._vectors: list[dict[str, float]] = []
        postings = defaultdict(list)
        for position, numbers in enumerate(profiles.constructions):
            counts = Counter(feature for number in numbers for feature in features[number])
            norm = hypot(*counts.values())
            self._vectors.append({feature: count / norm for feature, count in counts.items()})
            for feature in counts:
                postings[feature].append(position)
        self._postings = {
            feature: (
                numpy.array(owners, numpy.int32),
                numpy.array([self._vectors[owner][feature] for owner in owners], numpy.float32),
            )
            for feature, owners in postings.items()
        }

    def cosines(self, start: int, end: int) -> Floats:
        """Return a row for each construction of a range, with a column for each of all."""
        vectors = self._vectors[start:end]
        rows = numpy.zeros((len(vectors), len(self._vectors)), numpy.float32)
        for row, vector in zip(rows, vectors, strict=True):
            for feature, weight in vector.items():
                add_postings(row, *self._postings[feature], weight)
        return rows


def _features(profile: Profile) -> list[str]:
    return [profile.word_class or profile.slot, *filter(None, [profile.tag])]
