"""Whether induction finds what is there, and no more. Run as `python -m benchmarks.planted`."""

import argparse
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import print_table
from spacy_cxg.datasets import Corpus
from spacy_cxg.induction import induce
from tests import planted


def learn(sentences, lang, **options):
    with TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "no pattern shortens")
        return induce(planted.write(Path(scratch, "corpus.txt"), sentences), lang, **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", help="English text, to learn from as it is and shuffled")
    patterns = planted.make_patterns(200, seed=1)
    synthetic = planted.make_sentences(patterns, 30_000, seed=1)
    real = [document.text.split() for document in Corpus(parser.parse_args().text)]
    given = {"lang": "xx", "tagger": planted.TAGGER, "classes": planted.CLASSES}
    rows = []
    for name, sentences, options in [
        ("synthetic", synthetic, given),
        ("real", real, {"lang": "en"}),
    ]:
        grammar = learn(sentences, **options)
        found = f"{sum(p in grammar for p in patterns)} of {len(patterns)}" * (name != "real")
        chance = learn(planted.shuffled(sentences), **options)
        rows.append(
            [name, f"{sum(map(len, sentences)):,}", f"{len(grammar):,}", found, len(chance)]
        )
    print_table(["text", "words", "constructions", "planted ones found", "when shuffled"], rows)


if __name__ == "__main__":
    main()
