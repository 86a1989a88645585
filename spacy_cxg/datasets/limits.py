"""Limits that hold for every text, labelled or not."""

# spaCy's tokenizer takes quadratic time over punctuation or emoji with no space between.
MAX_SYMBOLS_IN_A_WORD = 5000


def has_too_many_symbols(text: str) -> bool:
    """Whether a stretch with no space is past MAX_SYMBOLS_IN_A_WORD."""
    return len(text) > MAX_SYMBOLS_IN_A_WORD and any(
        len(word) - sum(map(str.isalnum, word)) > MAX_SYMBOLS_IN_A_WORD
        for word in text.split()
        if len(word) > MAX_SYMBOLS_IN_A_WORD
    )
