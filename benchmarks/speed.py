"""The component against spaCy's tokenizer, and the matcher against two other matchers."""

import argparse
import importlib.machinery
import importlib.util
import sys
from pathlib import Path

import numpy
import spacy
from measuring import best_of, cpu_seconds, print_machine, print_table, sentences_from_arguments
from spacy.matcher import Matcher
from spacy.tokens import Doc

from spacy_cxg import load_grammar
from spacy_cxg.extraction.matching.symbols import NO_SYMBOL
from spacy_cxg.grammar import TAGS

ROUNDS = 25


def make_finder(nlp, grammar, **config):
    finder = nlp.create_pipe("cxg_constructions", config=config)
    finder.grammar = grammar
    return finder


def run_over(function, items):
    def run():
        for item in items:
            function(item)

    return run


def compare_with_tokenizer(nlp, grammar, sentences):
    texts = [" ".join(words) for words in sentences]
    docs = [nlp.tokenizer(text) for text in texts]
    configs = {
        "component, `cond_mc`": {},
        "component, `no_overlap`": {"selection": "no_overlap"},
        "component, `all`": {"selection": "all"},
        "component, `cond_mc` with `candidates_key`": {"candidates_key": "candidates"},
        "component, `annealing`": {"selection": "annealing"},
    }
    runs = {"tokenizer, warm": run_over(nlp.tokenizer, texts)}
    for name, config in configs.items():
        runs[name] = run_over(make_finder(nlp, grammar, **config), docs)
    finder = make_finder(nlp, grammar)
    both = "tokenizer and component in turn, as in a pipeline"
    runs[both] = run_over(lambda text: finder(nlp.tokenizer(text)), texts)
    seconds = best_of(ROUNDS, runs)
    first_passes = [
        (
            cpu_seconds(run_over(spacy.blank("en").tokenizer, texts)),
            cpu_seconds(run_over(make_finder(nlp, grammar), docs)),
        )
        for _ in range(5)
    ]
    seconds["tokenizer, first pass"], seconds["component, `cond_mc`, first pass"] = map(
        min, zip(*first_passes, strict=True)
    )
    tokens = sum(map(len, docs))
    print_table(
        ["", "tokens a second", "time ÷ warm tokenizer's"],
        [
            [name, f"{tokens / value:,.0f}", f"{value / seconds['tokenizer, warm']:.2f}"]
            for name, value in seconds.items()
        ],
    )


def import_pattern_piece():
    """Import cxglearner's matcher without its package's __init__, which needs torch."""
    package = importlib.util.find_spec("cxglearner")
    if package is None:
        raise SystemExit("Install the peer: pip install --no-deps cxglearner==1.3.2")
    folder = Path(package.submodule_search_locations[0], "tools", "patternpiece")
    spec = importlib.machinery.ModuleSpec("patternpiece", None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    return importlib.import_module("patternpiece.matcher").PatternPiece


def pattern_piece_run(extractor, encoded):
    """Return a function that matches all sentences in one call, its fastest way."""
    ids = extractor.symbols.ids
    patterns = {
        tuple(ids[slot] + 1 for slot in construction.slots): number
        for number, construction in enumerate(extractor.symbols.grammar)
    }
    matcher = import_pattern_piece()(patterns)
    unused = len(ids) + 1
    levels = [
        level for level in range(4) if any((rows[:, level] != NO_SYMBOL).any() for rows in encoded)
    ]
    batch = [
        list(map(tuple, numpy.where(rows == NO_SYMBOL, unused, rows + 1)[:, levels].tolist()))
        for rows in encoded
    ]
    return lambda: matcher.match(batch, num_workers=1)


def spacy_matcher_run(extractor, encoded, vocab):
    """Put each level in a built-in attribute, which Matcher reads faster than an extension."""
    attributes = {"tag": "POS", "word": "ORTH", "mask": "LEMMA", "class": "TAG"}
    ids = extractor.symbols.ids
    masks = {int(symbol) for rows in encoded for symbol in rows[:, 2]}

    def token_pattern(slot):
        level = "mask" if ids[slot] in masks else slot.level
        return {attributes[level]: str(slot) if level == "tag" else f"s{ids[slot]}"}

    matcher = Matcher(vocab)
    for number, construction in enumerate(extractor.symbols.grammar):
        matcher.add(f"c{number}", [list(map(token_pattern, construction.slots))])
    docs = []
    for rows in encoded:
        words, lemmas, tags = ([f"s{symbol}" for symbol in rows[:, k]] for k in (1, 2, 3))
        docs.append(Doc(vocab, words, pos=[TAGS[t] for t in rows[:, 0]], lemmas=lemmas, tags=tags))
    return lambda: [matcher(doc) for doc in docs]


def compare_matchers(nlp, grammar, sentences, sample):
    extractor = make_finder(nlp, grammar).extractor
    encoded = [extractor.encode(Doc(nlp.vocab, words)) for words in sentences]
    match = extractor.trie.match
    expected = [sorted(map(tuple, match(rows).tolist())) for rows in encoded]

    peer = pattern_piece_run(extractor, encoded)
    assert [sorted((s, e, c) for c, s, e in found) for found in peer()] == expected
    seconds = best_of(
        ROUNDS,
        {
            "spacy_cxg": lambda: [match(rows) for rows in encoded],
            "spacy_cxg, results as Python lists": lambda: [match(r).tolist() for r in encoded],
            "cxglearner `PatternPiece`": peer,
        },
    )
    rates = {name: sum(map(len, encoded)) / value for name, value in seconds.items()}

    step = max(len(encoded) // sample, 1)
    slow_peer, results = spacy_matcher_run(extractor, encoded[::step], nlp.vocab), []
    value = cpu_seconds(lambda: results.extend(slow_peer()))
    names = nlp.vocab.strings
    found = [sorted((s, e, int(names[key][1:])) for key, s, e in each) for each in results]
    assert found == expected[::step]
    rates[f"spaCy `Matcher`, on {len(found)} sentences"] = sum(map(len, encoded[::step])) / value

    print_table(
        ["matcher", "tokens a second", "time ÷ spacy_cxg's"],
        [[n, f"{rate:,.0f}", f"{rates['spacy_cxg'] / rate:,.1f}"] for n, rate in rates.items()],
    )
    print(f"\nAll give the same matches ({sum(map(len, expected)):,} in all).")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--matcher-sample", type=int, default=130, help="sentences for Matcher")
    arguments, sentences = sentences_from_arguments(__doc__, parser)
    nlp, grammar = spacy.blank("en"), load_grammar("c2xg/en")
    print_machine()
    print(f"{len(sentences):,} sentences, {sum(map(len, sentences)):,} words")
    compare_with_tokenizer(nlp, grammar, sentences)
    compare_matchers(nlp, grammar, sentences, arguments.matcher_sample)


if __name__ == "__main__":
    main()
