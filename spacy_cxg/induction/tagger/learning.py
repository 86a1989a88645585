"""Learning a rule tagger from tagged sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy

from ...errors import InputError
from ...grammar import TAGS, RuleTagger, Spelling
from ...grammar.construction import TAG_IDS
from ...grammar.spelling import NUMBER, is_number
from ...grammar.tagger import suffix_of
from ..text.tokens import END, Ints, Tokens
from .guessing import RARE, Floats, guess_tags, lower
from .rules import learn_rules

# A sentence's tokens and their tags. A token with an empty tag is context only.
Tagged = Sequence[tuple[str, str]]

MIN_TAGGED_WORDS = 1000
MAX_TAGGED_WORDS = 3_000_000
# A guess from plain text counts as much as this many sightings in the treebank.
GUESS_WEIGHT = 1.5
FOLDS = 10

# No treebank has every mark, and an unknown token would be taken for a noun.
_MARKS = {
    **dict.fromkeys("!\"'(),-./:;?[]{}*_¡¿«»‹›‐‑‒–—―‘’‚“”„•…·", "PUNCT"),
    **dict.fromkeys("#$%+<=>@\\^`|~¢£¥€₺§©®™°±×÷\ufe0f", "SYM"),
    **dict.fromkeys(map(chr, [*range(0x2600, 0x27C0), *range(0x1F300, 0x1FB00)]), "SYM"),
}


def fit_tagger(
    sentences: Sequence[Tagged],
    lang: str,
    texts: Sequence[Tokens] = (),
    min_quoted: int = 1,
    is_treebank: bool = True,
) -> RuleTagger:
    """Learn a lexicon, suffixes and rules. Plain `texts` add words to the lexicon.

    min_quoted: How often the texts must have a word for it to be kept: a rare name may be private.
    is_treebank: Whether the sentences are a treebank, whose words are all kept, or from the texts.
    """
    words, ids, gold = _number(sentences, lang)
    if (size := numpy.count_nonzero(gold >= 0)) < MIN_TAGGED_WORDS:
        raise InputError(
            f"there are {size:,} tagged words, and a tagger needs at least {MIN_TAGGED_WORDS:,}. "
            "A good one needs 50,000 or more."
        )
    counts = _count(len(words), ids, gold)
    seen = {word: row for word, row in zip(words, counts, strict=True) if row.any()}
    lowered = lower(texts, lang)
    guessed = guess_tags(seen, texts, lowered) if texts else {}
    fallback = _fit_suffixes(seen)

    prior = numpy.zeros_like(counts)
    for row, word in enumerate(words):
        prior[row, TAG_IDS[fallback.first_guess(word)]] = 0.5
        if word in guessed:
            prior[row] = GUESS_WEIGHT * guessed[word]
    first_guesses = {word: TAGS[shares.argmax()] for word, shares in guessed.items()}
    for word, row in zip(words, counts + prior, strict=True):
        if word in seen:
            first_guesses[word] = TAGS[row.argmax()]
    first_guesses = {
        word: tag
        for word, tag in first_guesses.items()
        if (word in seen and (is_treebank or seen[word].sum() >= min_quoted))
        or lowered.frequencies[word] >= min_quoted
    }
    lexicon = {
        word: tag
        for word, tag in sorted({**_MARKS, **first_guesses, NUMBER: "NUM"}.items())
        if tag != fallback.first_guess(word)
    }
    gold[ids == words.index(NUMBER)] = -1  # No rule can change a number's tag.
    rules = learn_rules(words, ids, _guess_as_if_new(ids, gold, counts, prior), gold)
    return RuleTagger(lexicon, fallback.suffixes, rules, fallback.unknown_tag)


def accuracy(tagger: RuleTagger, sentences: Iterable[Tagged], lang: str) -> tuple[int, int]:
    """Return how many tagged words the tagger gets right, and how many there are."""
    right = total = 0
    for sentence in sentences:
        tags = tagger(Spelling().words([token for token, _ in sentence], lang))
        right += sum(tag == gold for tag, (_, gold) in zip(tags, sentence, strict=True))
        total += sum(bool(gold) for _, gold in sentence)
    return right, total


def _number(sentences: Sequence[Tagged], lang: str) -> tuple[list[str], Ints, Ints]:
    spelling = Spelling()
    numbers = {END: 0, NUMBER: 1}
    ids, gold = [], []
    for sentence in sentences:
        for token, tag in sentence:
            word = spelling.word(token, lang)
            ids.append(numbers.setdefault(NUMBER if is_number(word) else word, len(numbers)))
            gold.append(TAG_IDS.get(tag, -1))
        ids.append(0)
        gold.append(-1)
    return list(numbers), numpy.array(ids, numpy.int32), numpy.array(gold, numpy.int32)


def _count(n_words: int, ids: Ints, gold: Ints) -> Floats:
    counts = numpy.zeros((n_words, len(TAGS)))
    numpy.add.at(counts, (ids[gold >= 0], gold[gold >= 0]), 1)
    return counts


def _guess_as_if_new(ids: Ints, gold: Ints, counts: Floats, prior: Floats) -> Ints:
    """Make the first guesses by cross-validation: a fold's rare words from the other folds.

    A lexicon is always right about a word that it has seen once, so rules learned over its own
    treebank would never meet the errors that it makes on new text.
    """
    guesses = numpy.empty_like(ids)
    is_rare = counts.sum(axis=1, keepdims=True) <= RARE
    for part in numpy.array_split(numpy.arange(len(ids)), FOLDS):
        others = counts - is_rare * _count(len(counts), ids[part], gold[part])
        guesses[part] = (others + prior).argmax(axis=1)[ids[part]]
    return guesses


def _fit_suffixes(seen: Mapping[str, Floats]) -> RuleTagger:
    """Return a tagger with no lexicon. A suffix is kept where it overrules the shorter ones."""
    rare = {word: TAGS[row.argmax()] for word, row in seen.items() if row.sum() <= RARE}
    rare = rare or {word: TAGS[row.argmax()] for word, row in seen.items()}
    tagger = RuleTagger({}, unknown_tag=Counter(rare.values()).most_common(1)[0][0])
    for length in (2, 3, 4, 5):
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word, tag in rare.items():
            if suffix := suffix_of(word, length):
                votes[suffix][tag] += 1
        for suffix, tags in sorted(votes.items()):
            ((best, count),) = tags.most_common(1)
            if count >= tags[tagger.first_guess("\0\0" + suffix)] + 2:
                tagger.suffixes[suffix] = best
    return tagger
