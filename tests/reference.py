"""Slow and obviously right versions of what the kernels compute."""

from collections import Counter
from itertools import combinations

from spacy_cxg.extraction import Objective

DEFAULT = Objective()


def labelled(spans):
    return [(span.text, span.label_) for span in spans]


def offsets(spans):
    return [(span.start, span.end, span.label_) for span in spans]


def depths(candidates, chosen):
    return Counter(token for i in chosen for token in range(*candidates[i][:2])).values()


def score(candidates, chosen, objective=DEFAULT):
    covering = depths(candidates, chosen)
    concreteness = sum(candidates[i][2] for i in chosen) / max(len(candidates), 1)
    return (
        objective.coverage_weight * len(covering)
        - objective.overlap_weight * sum(depth > 1 for depth in covering)
        + objective.concreteness_weight * concreteness
    )


def best_score(candidates, objective=DEFAULT, allow_overlap=True):
    positions = range(len(candidates))
    subsets = (s for size in range(len(candidates) + 1) for s in combinations(positions, size))
    return max(
        score(candidates, subset, objective)
        for subset in subsets
        if allow_overlap or max(depths(candidates, subset), default=0) < 2
    )


def matches(patterns, fillers):
    """`fillers` holds, for each token, the set of slots that it fills."""
    return sorted(
        (start, start + len(slots), pattern)
        for pattern, slots in ((pattern, pattern.split()) for pattern in patterns)
        for start in range(len(fillers) - len(slots) + 1)
        if all(slot in fillers[start + k] for k, slot in enumerate(slots))
    )


def rule_tags(words, guesses, rules):
    def feature(name, i):
        if name.startswith("suffix"):
            length = int(name[-1])
            return words[i][-length:] if len(words[i]) >= max(4, length + 1) else ""
        kind = "word" if name.startswith("word") else "tag"
        i += int(name.removeprefix(kind) or 0)
        return (words if kind == "word" else guesses)[i] if 0 <= i < len(words) else ""

    def descend(parent, i, tag):
        for number, rule in enumerate(rules):
            holds = all(feature(name, i) == value for name, value in rule.conditions.items())
            if rule.parent == parent and holds:
                return descend(number, i, rule.tag)
        return tag

    return [descend(-1, i, guess) for i, guess in enumerate(guesses)]
