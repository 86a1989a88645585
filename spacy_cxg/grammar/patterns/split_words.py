"""Checking written patterns against the tokenizer."""

import warnings
from collections.abc import Callable

from spacy.tokens import Doc

from ...errors import CxGWarning
from .. import Grammar, Slot


def warn_of_split_words(grammar: Grammar, tokenizer: Callable[[str], Doc]) -> None:
    """Warn of slots such as `don't` or `well,`, which the tokenizer splits, so none can match."""
    advice = []
    for slot in grammar.slots:
        # An escaped word is taken to be meant as written, and <num> is not literal text.
        if slot.level != "word" or slot.startswith(("\\", "<num>")):
            continue
        tokens = [token.text for token in tokenizer(str(slot))]
        # Abbreviations such as U.S. and Mr. are single tokens only with their capitals.
        capitalized = (slot.upper(), slot.title()) if slot.endswith(".") else ()
        if len(tokens) > 1 and all(len(tokenizer(word)) > 1 for word in capitalized):
            slots = map(Slot.for_word, grammar.spelling.words(tokens, grammar.lang))
            advice.append(f"`{' '.join(slots)}` for `{slot}`")
    if advice:
        warnings.warn(
            f"{len(advice)} word(s) in the patterns will not match as written, because one slot "
            f"takes one token. Write {', '.join(advice[:5])}.",
            CxGWarning,
            stacklevel=3,
        )
