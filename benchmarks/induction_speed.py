"""What induction costs: against a trained tagger, on a tenth of the text, and on two cores."""

import argparse
import multiprocessing
import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from measuring import cpu_seconds, print_machine, print_table

from spacy_cxg import load_grammar
from spacy_cxg.datasets import Corpus
from spacy_cxg.induction import Progress, induce

TAGGER_SAMPLE = 100  # One line in so many.


def measure(corpus, classes, n_process):
    """Run in a new process, so that the peak of memory is this run's own."""
    progress, classes = Progress(show=False), load_grammar(classes)
    # A spawned process would spawn its own workers too, which a user's would not.
    multiprocessing.set_start_method(None, force=True)
    load, before = os.getloadavg()[0], os.times()
    with TemporaryDirectory() as output:
        grammar = induce(
            corpus, "en", output, classes=classes, n_process=n_process, progress=progress
        )
        data = Path(output, "grammar.cxg").read_bytes()
    after = os.times()
    peaks = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return {
        "words": grammar.meta["induction"]["words"],
        "wall": after.elapsed - before.elapsed,
        "cpu": sum(after[:4]) - sum(before[:4]),
        # Forked workers share pages with their parent, so this is an upper bound.
        "mb": (peaks[0].ru_maxrss + n_process * peaks[1].ru_maxrss) / 1024,
        "load": load,
        "stages": progress.timings,
        "grammar": data,
    }


def in_new_process(*arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def tagger_seconds(name, lines):
    """Estimate the CPU time to tokenize and tag every line, without the parser or entities."""
    nlp = spacy.load(name, enable=["tok2vec", "tagger"])
    sample = lines[::TAGGER_SAMPLE]
    list(nlp.pipe(lines[1 :: 10 * TAGGER_SAMPLE]))  # to warm up
    seconds = cpu_seconds(lambda: sum(1 for _ in nlp.pipe(sample)))
    return seconds * sum(map(len, lines)) / sum(map(len, sample))


def print_repeated(lines, times, classes):
    """Past ten million words the held-out text stops growing, which shifts the stages' costs."""
    with TemporaryDirectory() as scratch:
        for number in range(times):
            Path(scratch, f"{number}.txt").write_text("\n".join(lines), encoding="utf-8")
        run = in_new_process(scratch, classes, 1)
    print(f"{run['words']:,} words: {run['cpu']:.0f} CPU seconds, {run['mb']:,.0f} MB at most")
    rows = [[name, f"{stage.main:.1f}"] for name, stage in run["stages"].items()]
    print_table(["stage", "CPU seconds"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a folder of English text")
    parser.add_argument("--classes", default="core/en-1", help="the grammar with the word classes")
    parser.add_argument("--model", default="en_core_web_sm", help="the pipeline to compare with")
    parser.add_argument("--times", type=int, help="only time so many copies, in one process")
    arguments = parser.parse_args()
    print_machine()
    lines = [document.text for document in Corpus(arguments.corpus)]
    if arguments.times:
        print_repeated(lines, arguments.times, arguments.classes)
        return
    runs = {}
    for name, n_process in [("two processes", 2), ("one process", 1)]:
        runs[name] = in_new_process(arguments.corpus, arguments.classes, n_process)
        print(time.strftime("%X"), name, "done", flush=True)
    with TemporaryDirectory() as scratch:
        tenth = Path(scratch, "tenth.txt")
        # Runs of lines, so that a shard's vocabulary is as varied as in the whole.
        chosen = [line for number, line in enumerate(lines) if number // 500 % 10 == 0]
        tenth.write_text("\n".join(chosen), encoding="utf-8")
        runs["a tenth, one process"] = in_new_process(tenth, arguments.classes, 1)
    two, one, small = runs.values()
    assert one["grammar"] == two["grammar"]
    tagger = tagger_seconds(arguments.model, lines)

    print_table(
        ["run", "words", "seconds", "CPU seconds", "peak MB", "load before"],
        [
            [
                name,
                *(f"{run[key]:,.0f}" for key in ("words", "wall", "cpu", "mb")),
                f"{run['load']:.2f}",
            ]
            for name, run in runs.items()
        ],
    )
    print(f"\nThe tagger: {tagger:.0f} CPU seconds. Induction ÷ tagger: {one['cpu'] / tagger:.2f}")
    growth = one["words"] / small["words"], one["cpu"] / small["cpu"]
    print("{:.1f} times the words cost {:.1f} times the CPU time.".format(*growth))
    print(f"Two processes are {one['wall'] / two['wall']:.2f} times as fast as one.")
    print_table(
        ["stage", "one process, CPU seconds", "two: main process", "two: workers", "two: seconds"],
        [
            [name, *(f"{s:.1f}" for s in (one["stages"][name].main, *stage[1:], stage.wall))]
            for name, stage in two["stages"].items()
        ],
    )


if __name__ == "__main__":
    main()
