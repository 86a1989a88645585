"""Turning the data files of the verified c2xg 1.0 wheel into a Grammar."""

import gzip
import io
import pickle
import re
from math import inf
from typing import Any
from zipfile import ZipFile

import murmurhash
import srsly

from ..classes import WordClasses
from ..grammar import Grammar
from ..spelling import NUMBER, Spelling
from ..tagger import Rule, RuleTagger
from .wheels import C2XG, WORDFREQ

LANGUAGES = {"en": "eng", "de": "deu", "es": "spa", "fr": "fra", "it": "ita", "pt": "por"}
# Part of the cached file's name. Raise it when the conversion's result changes.
REVISION = 1

_OPEN_CLASS_TAGS = ("ADJ", "ADV", "INTJ", "NOUN", "PROPN", "VERB")
_N_CLASSES = 1000

# The readable grammars print UNK for a word that is not in the class dictionary, and the pickles
# keep its hash. These are the words whose hashes are known.
_UNPRINTED_WORDS = (
    NUMBER, "0st", "0nd", "0rd", "0th", "00th", "0000s", "00er", "0000er", "0000ern",
    "°c", "m²", "entraîne", "entraînant",
)  # fmt: skip
# Where two words have the same hash, the readable grammar may print the wrong one.
_MISPRINTS = {"es": {"desparramen": "frontera"}}

_CONDITION = re.compile(r'object\.(\w+) == "([^"]*)"')
_FEATURES = {
    "word": "word",
    "tag": "tag",
    **{f"suffixL{length}": f"suffix{length}" for length in (2, 3, 4)},
    **{
        f"{side}{kind}{distance}": f"{kind.lower()}{sign}{distance}"
        for side, sign in (("prev", "-"), ("next", "+"))
        for kind in ("Word", "Tag")
        for distance in (1, 2)
    },
}


def convert(c2xg: ZipFile, wordfreq: ZipFile, lang: str) -> Grammar:
    """Read one language's constructions, word classes and tagger."""

    def read(folder: str, suffix: str) -> bytes:
        return c2xg.read(f"c2xg/data/{folder}/{LANGUAGES[lang]}.{suffix}")

    readable = _lines(read("models", "Grammar.v3.Readable.txt"))
    hashed = NumberUnpickler(io.BytesIO(read("models", "Grammar.v3.p"))).load()
    constructions = _read_constructions(readable, hashed, _MISPRINTS.get(lang, {}))
    dictionary = gzip.decompress(read("dictionaries", "clusters.fastText.v2.gz"))
    return Grammar(
        constructions,
        lang,
        _read_classes(_lines(dictionary), _read_ranks(wordfreq, lang)),
        _read_tagger(_lines(read("pos_rdr", "DICT")), _lines(read("pos_rdr", "RDR"))),
        Spelling(split_apostrophes=True, mask_digits=True),
        {
            "name": f"c2xg/{lang}",
            "version": "1.0",
            "origin": "c2xg",
            "author": "Jonathan Dunn",
            "license": C2XG.data_license,
            "sources": [f"{C2XG.file_name} (sha256 {C2XG.sha256})"],
            "class_ranking": f"wordfreq 3.1.1 (Robyn Speer; {WORDFREQ.data_license})",
            "left_out": len(readable) - len(constructions),
        },
    )


def _lines(data: bytes) -> list[str]:
    # str.splitlines would also split at the control characters inside some words.
    return [line.decode() for line in data.splitlines() if line.strip()]


class _Dtype:
    """Stands in for numpy.dtype, which the pickles call for each 64-bit integer."""

    def __init__(self, *arguments: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        pass


def _integer(dtype: _Dtype, data: bytes) -> int:
    return int.from_bytes(data, "little", signed=True)


class NumberUnpickler(pickle.Unpickler):
    """Reads NumPy's scalars as plain integers, and refuses every other global."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("numpy", "dtype"):
            return _Dtype
        if (module, name) == ("numpy.core.multiarray", "scalar"):
            return _integer
        raise pickle.UnpicklingError(f"refused to load {module}.{name}")


def _read_constructions(
    readable: list[str], hashed: list[tuple[tuple[int, int], ...]], misprints: dict[str, str]
) -> list[str]:
    """Lines look like `1: [ ADP -- DET -- end -- of ]`."""
    unprinted = {murmurhash.hash(word.encode()): word for word in _UNPRINTED_WORDS}
    constructions = []
    for line, hashed_slots in zip(readable, hashed, strict=True):
        printed = line[line.index("[") + 2 : line.rindex("]") - 1].split(" -- ")
        slots = [
            unprinted.get(value) if slot == "UNK" else misprints.get(slot, slot)
            for slot, (_, value) in zip(printed, hashed_slots, strict=True)
        ]
        if None not in slots:
            constructions.append(" ".join(filter(None, slots)))
    return constructions


def _read_ranks(wordfreq: ZipFile, lang: str) -> dict[str, int]:
    """Rank words by frequency. The file is a header, then a list of words for each frequency."""
    packed = gzip.decompress(wordfreq.read(f"wordfreq/data/large_{lang}.msgpack.gz"))
    _, *bands = srsly.msgpack_loads(packed)
    return {word: rank for rank, words in enumerate(bands) for word in words}


def _read_classes(rows: list[str], ranks: dict[str, int]) -> WordClasses:
    """Rows are `word,class`. The dictionary has no frequencies, so `ranks` orders the words."""
    classes: list[list[str]] = [[] for _ in range(_N_CLASSES)]
    for row in rows[1:]:
        word, _, number = row.rpartition(",")
        if word:
            classes[int(number)].append(word)
    for words in classes:
        # wordfreq folds case, which writes ß as ss. Alphabetical ties compress well.
        words.sort(key=lambda word: (ranks.get(word.casefold(), inf), word))
    return WordClasses(classes, _OPEN_CLASS_TAGS)


def _read_tagger(entries: list[str], rule_lines: list[str]) -> RuleTagger:
    """Text is lower-cased before tagging, so entries and rules with capitals are left out."""
    table = dict(entry.split() for entry in entries)
    usable = {key: tag for key, tag in table.items() if key == key.lower()}
    return RuleTagger(
        lexicon={key: tag for key, tag in usable.items() if not key.startswith(".*")},
        suffixes={key[2:]: tag for key, tag in usable.items() if key.startswith(".*")},
        rules=_read_rules(rule_lines),
        unknown_tag=table["TAG4UNKN-WORD"],
        aliases=dict.fromkeys('"“”', "''"),
    )


def _read_rules(lines: list[str]) -> list[Rule]:
    """Lines are `CONDITIONS : object.conclusion = "TAG"`, with a leading tab for each level."""
    rules: list[Rule] = []
    ancestors: list[int | None] = [-1]  # by depth; None where a rule was left out
    for line in lines[1:]:
        depth = len(line) - len(line.lstrip("\t"))
        test, _, conclusion = line.rpartition(" : object.conclusion = ")
        conditions = {_FEATURES[name]: value for name, value in _CONDITION.findall(test)}
        words = "".join(value for name, value in conditions.items() if not name.startswith("tag"))
        parent = ancestors[depth - 1]
        if parent is None or words != words.lower():
            ancestors[depth:] = [None]
        else:
            ancestors[depth:] = [len(rules)]
            rules.append(Rule(parent, conditions, conclusion.strip('" ')))
    return rules
