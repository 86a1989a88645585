"""How large a labelled file may be. It is held in memory, so that a dev set can be drawn."""

MAX_FILE_CHARS = 1_000_000_000
MAX_FILE_LINES = 20_000_000
MAX_TEXT_CHARS = 1_000_000
# spaCy's tokenizer takes quadratic time over punctuation or emoji with no space between.
MAX_SYMBOLS_IN_A_WORD = 5000
MAX_DEPTH = 100
# Each doc has a value for every class.
MAX_CLASSES = 2000


def has_too_many_symbols(text: str) -> bool:
    """Whether a stretch with no space is past MAX_SYMBOLS_IN_A_WORD."""
    return len(text) > MAX_SYMBOLS_IN_A_WORD and any(
        len(word) - sum(map(str.isalnum, word)) > MAX_SYMBOLS_IN_A_WORD
        for word in text.split()
        if len(word) > MAX_SYMBOLS_IN_A_WORD
    )
