"""A synthetic corpus: known constructions among random words."""

import random
from itertools import product

from spacy_cxg.grammar import RuleTagger, WordClasses

_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
_WORDS = random.Random(0).sample(["".join(s) + "x" for s in product(_SYLLABLES, repeat=2)], 640)
BY_TAG = {tag: _WORDS[k * 150 :][:150] for k, tag in enumerate(["NOUN", "VERB", "ADJ", "ADV"])}
PARTICLES = _WORDS[600:]
TAGGER = RuleTagger(
    {".": "PUNCT"}
    | {word: tag for tag, words in BY_TAG.items() for word in words}
    | dict.fromkeys(PARTICLES, "ADP")
)
CLASSES = WordClasses(words[k : k + 15] for words in BY_TAG.values() for k in range(0, 150, 15))


def make_patterns(count, seed=0):
    """Each has three to six slots, of which two or more are words."""
    draw = random.Random(seed)
    patterns = []
    for _ in range(count):
        slots = draw.sample(PARTICLES, 2)
        for _ in range(draw.randint(1, 4)):
            choices = [draw.choice(list(BY_TAG)), f"<{draw.randrange(len(CLASSES))}>"]
            slots.append(draw.choice([*choices, draw.choice(PARTICLES)]))
        patterns.append(" ".join(draw.sample(slots, len(slots))))
    return patterns


def make_sentences(patterns, count, seed=0):
    draw = random.Random(seed)

    def fill(slot):
        if slot.startswith("<"):
            return draw.choice(CLASSES.words(int(slot[1:-1]), None))
        return draw.choice(BY_TAG.get(slot, [slot]))

    sentences = []
    for _ in range(count):
        words = draw.choices(_WORDS, k=draw.randint(5, 12))
        if draw.random() < 0.6:
            place = draw.randint(0, len(words))
            words[place:place] = map(fill, draw.choice(patterns).split())
        sentences.append(words)
    return sentences


def shuffled(sentences):
    words = [word for sentence in sentences for word in sentence]
    random.Random(0).shuffle(words)
    return [[words.pop() for _ in sentence] for sentence in sentences]


def write(path, sentences):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{' '.join(words)} .\n" for words in sentences))
    return path


PATTERNS = make_patterns(30)
SENTENCES = make_sentences(PATTERNS, 4000)
# Several shards, and nothing that needs gensim.
OPTIONS = {"tagger": TAGGER, "classes": CLASSES, "shard_chars": 60_000, "n_process": 1}
