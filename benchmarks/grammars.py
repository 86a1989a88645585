"""Two English grammars on text from outside their corpora: coverage, features, bits and speed."""

import argparse
from pathlib import Path

import numpy
import spacy
from measuring import best_of, print_machine, print_table
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from spacy_cxg import load_grammar
from spacy_cxg.datasets import Document, read_dataset
from spacy_cxg.extraction import Counts, Extractor, Objective
from spacy_cxg.extraction.counting import Count
from spacy_cxg.grammar.spelling import is_wordlike
from spacy_cxg.induction import description_length

TEXTS = {
    "restaurants": "rest14_test.raw",
    "laptops": "lap14_test.raw",
    "tweets": "twitter_test.raw",
}
CLASSIFIERS = {
    "logistic regression": lambda: LogisticRegression(solver="liblinear", random_state=0),
    "the same, classes balanced": lambda: LogisticRegression(
        solver="liblinear", class_weight="balanced", random_state=0
    ),
    "linear SVM": lambda: LinearSVC(C=0.1, max_iter=10_000, random_state=0),
}


def read(folder, name):
    (path,) = folder.rglob(f"{name}*")
    return read_dataset(path).items


def selection_figures(grammar, docs):
    extractor = Extractor(grammar)
    concreteness = extractor.symbols.concreteness(Objective())
    words = covered = 0
    chosen = []
    for doc in docs:
        is_word = [is_wordlike(token.text) for token in doc if not token.is_space]
        matches = extractor.matches(doc, True)
        words += sum(is_word)
        covered += sum(
            is_word[i] for i in {i for start, end, _ in matches for i in range(start, end)}
        )
        chosen += [construction for _, _, construction in matches]
    length = description_length(grammar, (doc.text for doc in docs))
    plain = length.plain / length.words
    return {
        "words covered": f"{covered / words:.1%}",
        "mean concreteness": f"{concreteness[chosen].mean():.3f}",
        "mean slots": f"{extractor.symbols.lengths[chosen].mean():.2f}",
        f"bits a word ({plain:.2f} with no grammar)": f"{length.text / length.words:.2f}",
    }


def classifier_figures(grammar, train, test):
    def table(items, selection):
        rows = Count.open(grammar, "en", selection)([Document("", i.text, "", 0) for i in items])
        return Counts.from_rows(rows, grammar.patterns).tokens, [i.label == "1" for i in items]

    figures = {}
    for matches, selection in [("all matches", None), ("selected", "cond_mc")]:
        known, (features, labels) = table(train, selection), table(test, selection)
        for name, make in CLASSIFIERS.items():
            predicted = make().fit(*known).predict(features)
            figures[f"counterfactuals, F1: {matches}, {name}"] = (
                f"{100 * f1_score(labels, predicted):.1f}"
            )
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="holds the aspects and counterfactual projects' files"
    )
    parser.add_argument("--grammars", nargs="+", default=["core/en-1", "c2xg/en"])
    arguments = parser.parse_args()
    print_machine()
    nlp = spacy.blank("en")
    docs = {
        name: list(nlp.pipe(dict.fromkeys(item.text for item in read(arguments.data, file))))
        for name, file in TEXTS.items()
    }
    train, test = (read(arguments.data, f"subtask1_{split}.csv") for split in ("train", "test"))
    every_doc = [doc for own in docs.values() for doc in own]
    columns, runs = [], {}
    for name in arguments.grammars:
        grammar = load_grammar(name)
        mixes = [len({slot.level for slot in each.slots}) > 1 for each in grammar]
        bits = description_length(grammar, (doc.text for doc in every_doc)).grammar
        column = {
            "constructions": f"{len(grammar):,}",
            "of these, mixing levels": f"{numpy.mean(mixes):.0%}",
        }
        column["bits to describe them"] = f"{bits:,.0f}"
        for text, own in docs.items():
            column |= {
                f"{text}: {key}": value for key, value in selection_figures(grammar, own).items()
            }
        columns.append(column | classifier_figures(grammar, train, test))
        annotate = Extractor(grammar).annotate
        runs[name] = lambda annotate=annotate: [annotate(doc, "cxg") for doc in every_doc]
    seconds = list(best_of(25, runs).values())
    for column, own in zip(columns, seconds, strict=True):
        column["time to extract"] = f"{own / seconds[-1]:.2f}"
    print_table(
        ["", *arguments.grammars], [[key, *(c[key] for c in columns)] for key in columns[0]]
    )


if __name__ == "__main__":
    main()
