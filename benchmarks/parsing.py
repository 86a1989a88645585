"""Comprehending and producing CLEVR questions: time against a spaCy pipeline, and memory."""

import argparse
import gc
import statistics
import tracemalloc
from pathlib import Path

import spacy
from measuring import cpu_seconds, print_machine, print_table

from spacy_cxg.fcg.examples import read_pairings


def median_times(pairings, peer, nlp, parser):
    """Take turns on each question, so that a busy machine slows them all alike."""
    jobs = {
        "the peer": lambda pairing: peer(pairing.utterance),
        "comprehend": lambda pairing: parser.comprehend(pairing.utterance),
        "formulate": lambda pairing: parser.formulate(pairing.meaning),
        "nlp(question), with cxg_parser alone": lambda pairing: nlp(pairing.utterance),
    }
    times = {name: [] for name in jobs}
    for pairing in pairings:
        for name, job in jobs.items():
            times[name].append(cpu_seconds(lambda job=job, pairing=pairing: job(pairing)))
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def kept_memory(pairings, nlp, parser):
    """Yield the kilobytes still held after each third of the questions, and the peak so far."""
    tracemalloc.start()
    for done, pairing in enumerate(pairings, 1):
        assert nlp(pairing.utterance)._.cxg_parse.ok and parser.formulate(pairing.meaning).ok
        if done % max(len(pairings) // 3, 1) == 0:
            gc.collect()
            yield [
                f"{done:,}",
                *(f"{size / 1000:,.0f}" for size in tracemalloc.get_traced_memory()),
            ]
    tracemalloc.stop()


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("questions", type=Path, help="JSONL with questions and programs")
    options.add_argument("--peer", default="en_core_web_sm")
    options.add_argument("--strategy", default="sets")
    arguments = options.parse_args()
    pairings, peer = list(read_pairings(arguments.questions)), spacy.load(arguments.peer)
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("cxg_parser", config={"strategy": arguments.strategy})
    print_machine()
    times = median_times(pairings, peer, nlp, parser)
    rows = [[name, f"{1000 * t:.2f}", f"{t / times['the peer']:.2f}"] for name, t in times.items()]
    print_table(["median question", "CPU ms", "of the peer's time"], rows)
    print_table(["questions", "KB held", "KB at the peak"], kept_memory(pairings, nlp, parser))


if __name__ == "__main__":
    main()
