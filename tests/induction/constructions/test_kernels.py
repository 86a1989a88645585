"""The fast parts of induction, against slow versions."""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import product

import numpy
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_cxg.extraction import Extractor
from spacy_cxg.grammar import Grammar, Spelling
from spacy_cxg.induction.constructions import matching
from spacy_cxg.induction.constructions._coder import BIT, Coder
from spacy_cxg.induction.constructions._search import search
from spacy_cxg.induction.constructions.code_length import Frequencies
from spacy_cxg.induction.constructions.encoding import TAG, Encoded
from spacy_cxg.induction.text import tokens
from spacy_cxg.statistics.association import delta_p
from spacy_cxg.statistics.tally import Tally

GAP = (-1, -1, -1, -1)
# Two tags, four words and one class. Word 2 is ambiguous, and word 5 has no class.
ROWS = [(0, 2, -1, 6), (1, 2, -1, 6), (0, 3, -1, 6), (0, 4, -1, 6), (1, 5, -1, -1), GAP]
texts = st.lists(st.sampled_from(ROWS), min_size=20, max_size=60).map(lambda rows: [*rows, GAP])
patterns = st.lists(
    st.lists(st.integers(0, 6), min_size=1, max_size=4).map(tuple),
    unique=True,
    min_size=1,
    max_size=12,
)


def ints(rows):
    return numpy.array(rows, numpy.int32)


def padded(rows, width=4):
    return ints([[*row, *[-1] * (width - len(row))] for row in rows])


def all_matches(text, most):
    found = defaultdict(list)
    for start, length in product(range(len(text)), range(1, most + 1)):
        if start + length <= len(text):
            for pattern in product(*({*row} - {-1} for row in text[start : start + length])):
                found[pattern].append(start)
    return found


def test_delta_p_is_the_difference_of_two_probabilities():
    # 30 of the cue's 40 have the outcome, and 20 of the other 160 tokens.
    assert delta_p(*numpy.array([30, 40, 50]), 200) == pytest.approx(30 / 40 - 20 / 160)


@settings(max_examples=60)
@given(texts, st.randoms(use_true_random=False), st.sampled_from([0.0, 0.15]))
def test_search(text, draw, threshold):
    opens, closes = ([draw.random() < 0.9 for _ in text] for _ in range(2))
    n, totals = len(text), Counter(symbol for row in text for symbol in row)
    starts = {p: [s for s in own if opens[s]] for p, own in all_matches(text, 4).items()}

    def is_varied(pattern, k):
        words = Counter(text[start + k][1] for start in starts[pattern])
        return 2 <= pattern[k] <= 5 or max(words.values()) <= 0.8 * words.total()

    def is_reached(pattern):
        together = len(starts[pattern])
        if together < 2 or not is_varied(pattern, len(pattern) - 1):
            return False
        if len(pattern) > 2:
            pair = len(starts[pattern[:-1]]), totals[pattern[-1]]
            if max(delta_p(together, *pair, n), delta_p(together, *pair[::-1], n)) < threshold:
                return False
        return len(pattern) == 1 or is_reached(pattern[:-1])

    expected = {}
    for pattern in filter(is_reached, starts):
        complete = sum(closes[start + len(pattern) - 1] for start in starts[pattern])
        chance = math.prod(totals[symbol] / n for symbol in pattern)
        saving = complete * math.log2(len(starts[pattern]) / n / chance / math.e)
        varied = all(is_varied(pattern, k) for k in range(len(pattern)))
        if len(pattern) > 2 and complete >= 2 and saving > 0 and varied:
            expected[(*pattern, -1)[:4]] = saving
    flags = (numpy.array(each, numpy.uint8) for each in (opens, closes))
    found, savings = search(ints(text), ints(text)[:, 1].copy(), *flags, 2, threshold, 4, 0.8)
    assert dict(zip(map(tuple, found.tolist()), savings, strict=True)) == pytest.approx(expected)


@settings(max_examples=50)
@given(texts, patterns)
def test_matching_across_chunks(text, chosen):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "_CHUNK", 7)
        found = matching.Matcher(padded(chosen))(ints(text)).tolist()
    starts = all_matches(text, 4)
    assert sorted(found) == sorted(
        [s, s + len(p), k] for k, p in enumerate(chosen) for s in starts[p]
    )


@settings(max_examples=80)
@given(texts, patterns, st.booleans())
def test_the_coder_finds_the_shortest_code(text, chosen, selects):
    savings = (Frequencies(Encoded(ints(text), ints(text)[:, 1])).savings() * 3).astype("int16")
    levels = numpy.array([0, 0, 1, 1, 1, 1, 3, -1], numpy.int8)[padded(chosen)]
    matches = matching.Matcher(padded(chosen))(ints(text))[:, ::2].copy()
    is_end = numpy.array([row == GAP for row in text], numpy.uint8)
    coder = Coder(savings, is_end, levels, ints([BIT] * len(chosen)), [matches[:5], matches[5:]])
    if selects:
        coder.rank()
        coder.grow(3)
        coder.prune()
        assert coder.size <= 3
    else:
        coder.add_all()
    coder.refit()

    def price(count):
        return round(BIT * math.log2(coder.items / count))

    uses, starts = coder.uses, all_matches(text, 4)
    n_words = coder.items - uses.sum()
    assert n_words + sum(uses * [len(pattern) for pattern in chosen]) == len(text)

    @cache
    def shortest(start):
        if start == len(text):
            return 0
        options = [price(n_words) + shortest(start + 1)]
        for k, pattern in enumerate(chosen):
            if uses[k] and start in starts[pattern]:
                saved = sum(int(savings[start + i, levels[k, i]]) for i in range(len(pattern)))
                options.append(price(uses[k]) - saved + shortest(start + len(pattern)))
        return min(options)

    assert coder.length == shortest(0)


def test_a_slot_leaves_a_proper_distribution_over_words():
    text = ints(ROWS * 2 + ROWS[:3])
    savings = Frequencies(Encoded(text, text[:, 1])).savings() / BIT
    shares = {word: count / len(text) for word, count in Counter(text[:, 1].tolist()).items()}
    for level, symbol in [(0, 0), (0, 1), (1, 3), (3, 6)]:
        own = {
            row[1]: saved[level] for row, saved in zip(text, savings, strict=True) if symbol in row
        }
        assert sum(shares[word] * 2**bits for word, bits in own.items()) == pytest.approx(1, 0.01)


@settings(max_examples=40)
@given(st.lists(st.dictionaries(st.integers(0, 9), st.integers(1, 9)), min_size=1, max_size=20))
def test_tally(parts):
    exact, bounded = Tally(10), Tally(3)
    for part, tally in product(parts, (exact, bounded)):
        tally.add(ints(list(part)), ints(list(part.values())), -ints(list(part)).reshape(-1, 1))
    keys, sums, rows = exact.result()
    assert dict(zip(keys, sums, strict=True)) == sum(map(Counter, parts), Counter())
    assert (rows[:, 0] == -keys).all() and len(bounded.result()[0]) == min(len(keys), 3)


@pytest.mark.parametrize("split_apostrophes", [False, True])
def test_tags_are_those_of_extraction(toy, split_apostrophes):
    tagger = type(toy.tagger)({"don": "AUX", "t": "PART"}, toy.tagger.suffixes, toy.tagger.rules)
    grammar = Grammar(["X"], "en", None, tagger, Spelling(split_apostrophes))
    text = "I DON'T like to\r\nrun, don’t  go to\n \n3 eating\tcafés to\u2029don't\r\n\r\nn't to go"
    words = tokens.spell(tokens.tokenize(tokens.passages(text), "en"), grammar.spelling, "en")
    tags = tokens.tag(words, tagger)[words.ids > 0]
    assert tags.tolist() == Extractor(grammar).encode(spacy.blank("en")(text))[:, TAG].tolist()
    assert (words.ids == 0).sum() == 4
