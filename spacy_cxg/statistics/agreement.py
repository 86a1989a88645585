"""Measures of agreement between gold and predicted values."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy
from spacy.scorer import PRFScore


def accuracy(gold: Sequence[Hashable], predicted: Sequence[Hashable]) -> float:
    return sum(a == b for a, b in zip(gold, predicted, strict=True)) / len(gold)


def per_label(gold: Sequence[str], predicted: Sequence[str | None]) -> dict[str, PRFScore]:
    """Score each label that is in either sequence. None is a missing answer."""
    scores = {label: PRFScore() for label in sorted({*gold, *filter(None, predicted)})}
    for wanted, given in zip(gold, predicted, strict=True):
        if wanted == given:
            scores[wanted].tp += 1
        else:
            scores[wanted].fn += 1
            if given:
                scores[given].fp += 1
    return scores


def macro_f(gold: Sequence[str], predicted: Sequence[str | None]) -> float:
    scores = per_label(gold, predicted)
    return sum(score.fscore for score in scores.values()) / len(scores)


def matthews(gold: Sequence[Hashable], predicted: Sequence[Hashable]) -> float:
    """The Matthews correlation for any number of classes. It is 0 if either side is constant."""
    n, wanted, given = len(gold), Counter(gold), Counter(predicted)
    right = sum(a == b for a, b in zip(gold, predicted, strict=True))
    covariance = right * n - sum(count * given[label] for label, count in wanted.items())
    a, b = (n * n - sum(count * count for count in side.values()) for side in (wanted, given))
    return covariance / (a * b) ** 0.5 if a and b else 0.0


def pearson(gold: Sequence[float], predicted: Sequence[float]) -> float:
    """The linear correlation. It is 0 if either side is constant."""
    if len(set(gold)) < 2 or len(set(predicted)) < 2:
        return 0.0
    return float(numpy.corrcoef(gold, predicted)[0, 1])


def spearman(gold: Sequence[float], predicted: Sequence[float]) -> float:
    """The correlation of ranks. Equal values share their mean rank."""
    return pearson(_ranks(gold), _ranks(predicted))


def _ranks(values: Sequence[float]) -> list[float]:
    _, kinds, counts = numpy.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[kinds].tolist()
