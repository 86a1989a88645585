"""Learning ripple-down rules that correct a lexicon's tags (after Nguyen et al. 2014)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy

from ...grammar import TAGS, Rule
from ...grammar.tagger import suffix_of
from ..text.tokens import Ints

# The features that one rule may join. Of two rules that gain the same, the earlier kind is taken.
TEMPLATES = [
    template.split()
    for template in (
        "tag-1", "tag+1", "tag-1 tag+1", "suffix2", "suffix3", "word", "word-1", "word+1",
        "suffix4", "tag-2", "tag+2", "tag-2 tag-1", "tag+1 tag+2", "word tag-1", "word tag+1",
        "word-1 tag+1", "tag-1 word+1", "suffix2 tag-1", "suffix2 tag+1", "suffix3 tag-1",
        "suffix3 tag+1", "word-1 word", "word word+1", "tag-1 word tag+1", "tag-2 tag-1 word",
        "word tag+1 tag+2", "word-2 tag-1", "tag-2 word-1", "word+1 tag+2", "word tag-2",
        "word tag+2", "word-2 word", "word word+2", "word-1 word+1", "word-2 word-1",
        "word+1 word+2", "tag-2 tag-1 tag+1", "tag-1 tag+1 tag+2",
    )
]  # fmt: skip
MAX_DEPTH = 4
# A rule must correct this many more tokens than it spoils. A lower bound would overfit.
MIN_GAIN = 3


class _Feature(NamedTuple):
    values: Sequence[str]
    ids: Ints  # for each token, a position in `values`


def learn_rules(words: Sequence[str], ids: Ints, guesses: Ints, gold: Ints) -> list[Rule]:
    """Return rules that bring the guessed tags closer to the gold ones.

    words, ids: The text. Word 0 ends a sentence.
    guesses, gold: Each token's tag ids. A gold tag of -1 is not learned from.
    """
    learner = _Learner(_features(words, ids, guesses), gold)
    for tag in numpy.argsort(-numpy.bincount(guesses[ids > 0]), kind="stable").tolist():
        # Rules are tried in turn, so grouping them under the first guess spares most tests.
        before = len(learner.rules)
        learner.rules.append(Rule(-1, {"tag": TAGS[tag]}, TAGS[tag]))
        learner.add_exceptions(before, numpy.flatnonzero((guesses == tag) & (gold >= 0)), 1)
        if len(learner.rules) == before + 1:
            learner.rules.pop()
    return learner.rules


def _features(words: Sequence[str], ids: Ints, guesses: Ints) -> dict[str, _Feature]:
    """Value 0 of each feature is "", for a neighbour or suffix that is not there."""
    features = {}
    sentences = numpy.cumsum(ids == 0)
    tags = numpy.where(ids > 0, guesses + 1, 0)
    for name, values, own in [("word", ["", *words[1:]], ids), ("tag", ["", *TAGS], tags)]:
        features[name] = _Feature(values, own)
        for offset in (-2, -1, 1, 2):
            is_there = numpy.roll(sentences, -offset) == sentences
            features[f"{name}{offset:+}"] = _Feature(values, numpy.roll(own, -offset) * is_there)
    for length in (2, 3, 4):
        numbers = {"": 0}
        by_word = [numbers.setdefault(suffix_of(word, length), len(numbers)) for word in words]
        features[f"suffix{length}"] = _Feature(list(numbers), numpy.array(by_word)[ids])
    return features


class _Learner:
    def __init__(self, features: dict[str, _Feature], gold: Ints) -> None:
        self.features = features
        self.gold = gold
        self.rules: list[Rule] = []

    def add_exceptions(self, parent: int, tokens: numpy.ndarray, depth: int) -> None:
        """Give a rule the best exception for its tokens, then the best for the rest, and so on."""
        tag, gold = TAGS.index(self.rules[parent].tag), self.gold[tokens]
        if numpy.count_nonzero(gold != tag) < MIN_GAIN or depth > MAX_DEPTH:
            return
        conditions, templates = self._conditions(tokens, gold != tag)
        if not templates:
            return
        # The last row collects the conditions that are too rare to matter.
        counts = numpy.zeros((len(templates) + 1, len(TAGS)), numpy.int32)
        numpy.add.at(counts, (conditions, gold), 1)
        gains = counts.max(axis=1) - counts[:, tag]
        is_left = numpy.ones(len(tokens), bool)
        while gains[best := int(gains[:-1].argmax())] >= MIN_GAIN:
            taken = numpy.flatnonzero(is_left & (conditions[templates[best]] == best))
            example = tokens[taken[0]]
            asked = {name: self.features[name] for name in TEMPLATES[templates[best]]}
            values = {name: each.values[each.ids[example]] for name, each in asked.items()}
            self.rules.append(Rule(parent, values, TAGS[counts[best].argmax()]))
            is_left[taken] = False
            numpy.subtract.at(counts, (conditions[:, taken], gold[taken]), 1)
            changed = conditions[:, taken].ravel()
            gains[changed] = counts[changed].max(axis=1) - counts[changed, tag]
            self.add_exceptions(len(self.rules) - 1, tokens[taken], depth + 1)

    def _conditions(self, tokens: numpy.ndarray, is_wrong: numpy.ndarray) -> tuple[Ints, list[int]]:
        """Number the conditions that hold for enough errors.

        Return each token's condition under each template, or -1, and each condition's template.
        """
        conditions = numpy.full((len(TEMPLATES), len(tokens)), -1, numpy.int32)
        templates: list[int] = []
        own = {name: feature.ids[tokens] for name, feature in self.features.items()}
        for number, names in enumerate(TEMPLATES):
            keys = numpy.zeros(len(tokens), numpy.int64)
            for name in names:
                keys = keys * len(self.features[name].values) + own[name]
            useful, errors = numpy.unique(keys[is_wrong], return_counts=True)
            if len(useful := useful[errors >= MIN_GAIN]):
                places = numpy.searchsorted(useful, keys).clip(max=len(useful) - 1)
                conditions[number] = numpy.where(
                    useful[places] == keys, places + len(templates), -1
                )
                templates += [number] * len(useful)
        return conditions, templates
