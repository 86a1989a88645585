"""Reading word classes that a user has made."""

import re

from ..datasets.records import quoted
from ..errors import InputError
from ..files import StrPath, display_name, read_lines
from ..grammar import Spelling, WordClasses, storage

_SEPARATORS = re.compile(r"[\s,;]+")
_PAIR = re.compile(r'\s*("?)(\S*)\1\s*[\s,;]\s*"?(\d+)"?[\s,;]*')


def read_classes(path: StrPath, spelling: Spelling, lang: str) -> WordClasses:
    """Read a class on each line, or a word and its class's number on each line."""
    name, lines, size = display_name(path), {}, 0
    for number, line in enumerate(read_lines(path), 1):
        if (size := size + len(line)) > storage.MAX_BYTES:
            raise InputError(
                f"{name}: it is over a grammar's limit of {storage.MAX_BYTES:,} bytes."
            )
        if _SEPARATORS.sub("", line) and not line.startswith("# "):
            lines[number] = line
    pairs = {number: found for number, line in lines.items() if (found := _PAIR.fullmatch(line))}
    if 2 * len(pairs) > len(lines):
        # What comes before the first pair is a title or a header.
        first = min(pairs)
        if odd := [number for number in lines if number > first and number not in pairs]:
            raise InputError(
                f"{name}, line {odd[0]}: {quoted(lines[odd[0]])} is not a word and a class number, "
                f"as line {first} is. Mend the line."
            )
        entries = [(number, found[2], found[3]) for number, found in pairs.items()]
    else:
        entries = [
            (number, word.strip('"') or word, str(number))
            for number, line in lines.items()
            for word in _SEPARATORS.split(line)
        ]
    classes: dict[str, list[str]] = {}
    seen: dict[str, tuple[int, str]] = {}
    for number, token, label in entries:
        word = spelling.word(token, lang)
        if word and word not in seen:
            seen[word] = number, label
            classes.setdefault(label, []).append(word)
        elif word and seen[word][1] != label:
            raise InputError(
                f"{name}, line {number}: {quoted(word)} is in another class on line "
                f"{seen[word][0]}. A word has one class, whatever its capitals."
            )
    if not classes:
        raise InputError(f"{name}: it has no word classes. Write the words of one on each line.")
    return WordClasses(classes.values())
