"""The readers that stay our own, against the libraries that could replace them.

python benchmarks/readers.py TREEBANK.conllu TABLE...
"""

import argparse
import csv
import io
import tempfile
from pathlib import Path
from time import process_time

import conllu

from spacy_cxg.datasets import read_dataset
from spacy_cxg.datasets.conllu import read_sentences
from spacy_cxg.io.text import read_text

SEPARATORS = "\t,;|"
TITLES = ["", "Reviews, spring; second batch\n\n"]


def seconds(sentences):
    start = process_time()
    return sum(1 for _ in sentences), process_time() - start


def saved_again(path):
    """Yield a table's first rows with each separator, with and without a title."""
    items = read_dataset(path).items
    for size in (5, 50):
        for separator in SEPARATORS:
            for title in TITLES:
                stream = io.StringIO(title)
                stream.seek(len(title))
                writer = csv.writer(stream, delimiter=separator)
                writer.writerows([("text", "label"), *((i.text, i.line % 2) for i in items[:size])])
                yield stream.getvalue(), separator, [item.text for item in items[:size]]


def sniffed(text):
    try:
        return csv.Sniffer().sniff(text, SEPARATORS).delimiter
    except csv.Error:
        return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("tables", nargs="+")
    arguments = parser.parse_args()
    text = read_text(arguments.treebank)
    n_ours, ours = seconds(read_sentences(text.split("\n"), "treebank"))
    n_theirs, theirs = seconds(conllu.parse_incr(io.StringIO(text)))
    print(f"conllu takes {theirs / ours:.1f} times as long ({n_ours:,} and {n_theirs:,} sentences)")
    total = n_sniffed = n_read = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table")
        for table in arguments.tables:
            for text, separator, texts in saved_again(table):
                path.write_bytes(text.encode())
                total += 1
                n_sniffed += sniffed(text) == separator
                n_read += [item.text for item in read_dataset(path).items] == texts
    print(f"Of {total} tables, csv.Sniffer finds the separator of {n_sniffed}; we read {n_read}")


if __name__ == "__main__":
    main()
