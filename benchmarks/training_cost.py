"""What extraction and R-HGAT add to an encoder's time, and what the fast aspect mode saves."""

import argparse
import random
from pathlib import Path

import spacy
import torch
from measuring import best_of, print_machine, print_table
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import load_config, load_model_from_config, minibatch
from thinc.api import Adam

CONFIG = Path(__file__).parent.parent / "configs" / "aspects.cfg"
MODEL = "components.cxg_aspects.model"


def make_pipeline(encoder, changes):
    config = load_config(CONFIG, overrides={"vars.encoder": encoder, **changes})
    nlp = load_model_from_config(config, auto_fill=True)
    if changes.get(f"{MODEL}.hypergraph.layers") == 0:
        nlp.remove_pipe("cxg_constructions")
    nlp.initialize(sgd=Adam())
    return nlp


def sample_docs(path, n):
    docs = DocBin().from_disk(path).get_docs(spacy.Vocab())
    return random.Random(0).sample([doc for doc in docs if doc.spans["aspects"]], n)


def with_aspects(nlp, gold):
    doc = nlp.make_doc(gold.text)
    doc.spans["aspects"] = [
        doc.char_span(span.start_char, span.end_char, span.label_, alignment_mode="expand")
        for span in gold.spans["aspects"]
    ]
    return doc


def predicting(nlp, batch):
    return lambda: list(nlp.pipe(with_aspects(nlp, gold) for gold in batch))


def training(nlp, batch):
    examples = [Example(nlp.make_doc(gold.text), with_aspects(nlp, gold)) for gold in batch]
    return lambda: nlp.update(examples, annotates=["cxg_constructions"])


def seconds(job, pipelines, batches, rounds):
    """Sum, over the batches, each pipeline's best time for a batch."""
    times = [
        best_of(rounds, {name: job(nlp, batch) for name, nlp in pipelines.items()})
        for batch in batches
    ]
    return {name: sum(batch[name] for batch in times) for name in pipelines}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aspects", type=Path, help="a converted data set, such as MAMS")
    parser.add_argument("--encoder", default="google-bert/bert-base-uncased")
    parser.add_argument("--batches", type=int, default=3)
    parser.add_argument("--batch-size", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    docs = sample_docs(arguments.aspects, arguments.batches * arguments.batch_size)
    batches = list(minibatch(docs, arguments.batch_size))
    changes = {
        "encoder alone": {f"{MODEL}.hypergraph.layers": 0},
        "with constructions": {},
        "with constructions, fast mode": {f"{MODEL}.mode": "doc"},
    }
    pipelines = {name: make_pipeline(arguments.encoder, own) for name, own in changes.items()}
    jobs = [seconds(job, pipelines, batches, arguments.rounds) for job in (predicting, training)]
    print_machine()
    print(f"{len(docs)} sentences, {sum(len(doc.spans['aspects']) for doc in docs)} aspects")
    print_table(
        ["pipeline", "inference", "training step"],
        [
            [
                name,
                *(f"{job[name] / job['encoder alone']:.3f}× ({job[name]:.1f} s)" for job in jobs),
            ]
            for name in pipelines
        ],
    )


if __name__ == "__main__":
    main()
