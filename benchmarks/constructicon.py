"""The constructicon's time and memory against algorithm 2, and what it finds for table 15."""

import argparse
import multiprocessing
import random
import resource
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations, permutations

import numpy
import spacy
from measuring import cpu_seconds, print_machine, print_table

from spacy_cxg import load_grammar
from spacy_cxg.datasets import Corpus
from spacy_cxg.ml.hypergraph.attention import embedding_kind, read_embeddings
from spacy_cxg.network import KINDS, Constructicon

PAIRS = 100_000
SISTERS = ["think PRON AUX", "believe PRON AUX", "know PRON AUX"]


def is_match(a, b):
    return a[0] in b or b[0] in a or (a[3] != "" and a[3] == b[3])


def algorithm_2(first, second):
    """The paper's Compute_md, on slots whose tags and classes are already looked up."""
    table = [[i + j for j in range(len(second) + 1)] for i in range(len(first) + 1)]
    for i, a in enumerate(first, 1):
        for j, b in enumerate(second, 1):
            substituted = table[i - 1][j - 1] + (not is_match(a, b))
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, substituted)
    return table[-1][-1]


def estimate_algorithm_2(grammar):
    """Time a sample of pairs, check the compiled distances on some, and scale to all pairs."""
    network, size = Constructicon(grammar), len(grammar)
    draw = random.Random(0)
    pairs = [draw.sample(range(size), 2) for _ in range(PAIRS)]
    slots = [[tuple(profile) for profile in network.profiles[i]] for i in range(size)]
    seconds = cpu_seconds(lambda: [algorithm_2(slots[a], slots[b]) for a, b in pairs])
    for a, b in pairs[:2000]:
        assert network.distance(grammar[a], grammar[b]).edits == algorithm_2(slots[a], slots[b])
    return seconds / PAIRS * size * (size - 1)


def build(name, width):
    """Runs in a new process, so that the peak is this build's."""
    grammar = load_grammar(name)
    random_vectors = numpy.random.default_rng(0).standard_normal
    embeddings = random_vectors((len(grammar), width), numpy.float32) if width else None
    seconds = cpu_seconds(lambda: Constructicon(grammar, embeddings).links())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / 1024


def print_cost(name, grammar):
    builds = {}
    for width in (0, 64, 768):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            builds[width] = pool.submit(build, name, width).result()
    slow = estimate_algorithm_2(grammar)
    rows = [["algorithm 2 in Python, estimated", f"{slow:,.0f}", 1, ""]]
    for width, (seconds, peak) in builds.items():
        kind = f"random embeddings of width {width}" if width else "word classes"
        rows.append([kind, f"{seconds:.1f}", f"{slow / seconds:,.0f}", round(peak)])
    print_table(["", "seconds", "times as fast", "MB at the peak"], rows)


def print_sisters(networks):
    """A rank is a construction's place among all others; the lower of the two is shown."""
    rows = []
    for name, network in networks.items():
        far = {
            a: {b: network.distance(a, b).distance for b in network.grammar.patterns if b != a}
            for a in SISTERS
        }
        cells = []
        for pair in combinations(SISTERS, 2):
            rank = min(
                1 + sum(d < far[a][b] for d in far[a].values()) for a, b in permutations(pair)
            )
            is_linked = any({*link[1:3]} == {*pair} for link in network.links(pair[0], "polysemy"))
            cells.append(f"{'linked' if is_linked else 'no link'}, rank {rank:,}")
        rows.append([name, f"{len(network.rows('polysemy')):,}", *cells])
        for pattern in SISTERS:
            ends = {end for link in network.links(pattern, "polysemy") for end in link[1:3]}
            print(f"{name}: {pattern} is linked to {sorted(ends - {pattern})}")
    names = [" and ".join(p.split()[0] for p in pair) for pair in combinations(SISTERS, 2)]
    print_table(["", "polysemy links", *names], rows)


def print_agreement(network, corpus):
    """An instance link predicts that the source matches wherever the target does."""
    nlp = spacy.blank(network.grammar.lang)
    nlp.add_pipe("cxg_constructions", config={"candidates_key": "all"}).grammar = network.grammar
    alone, together, tokens = Counter(), Counter(), 0
    for doc in nlp.pipe(text.text for text in Corpus([corpus])):
        tokens += len(doc)
        labels = defaultdict(list)
        for span in doc.spans["all"]:
            labels[span.start, span.end].append(span.label_)
        for own in labels.values():
            alone.update(own)
            together.update(permutations(own, 2))
    links = [link for link in network.links(kind="instance") if alone[link.target] >= 5]
    borne_out = sum(2 * together[link.source, link.target] >= alone[link.target] for link in links)
    print(f"\n{borne_out:,} of {len(links):,} instance links hold in {tokens:,} tokens.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--grammar", default="c2xg/en")
    parser.add_argument("--corpus", help="text on which to check the instance links")
    parser.add_argument("--model", action="append", default=[], help="a trained pipeline")
    arguments = parser.parse_args()
    print_machine()
    grammar = load_grammar(arguments.grammar)
    print_cost(arguments.grammar, grammar)
    network = Constructicon(grammar)
    print({kind: len(network.rows(kind)) for kind in KINDS})
    if arguments.corpus:
        print_agreement(network, arguments.corpus)
    networks = {"word classes": network}
    for nlp in map(spacy.load, arguments.model):
        networks[embedding_kind(nlp)] = Constructicon(grammar, read_embeddings(nlp))
    if all(pattern in grammar for pattern in SISTERS):
        print_sisters(networks)


if __name__ == "__main__":
    main()
