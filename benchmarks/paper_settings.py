"""Which settings of the HyCxG paper's code matter on Rest14?

`differences` starts from the config `aspects`, with MiniLM, and takes over one of the code's
settings at a time, and then all. It never sees the test set. `final` trains BERT-base with the
settings that are named, with and without constructions, and scores the test set.
"""

import argparse
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path

from hyperedges import gain, prepare
from measuring import print_table
from recorded import add_arguments, score
from spacy.util import load_config

from spacy_cxg.training.experiments.tables import spread
from spacy_cxg.training.experiments.variants import make_variant
from spacy_cxg.training.templates import CONFIGS

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MODEL = "components.cxg_aspects.model"
LAYER = f"{MODEL}.hypergraph"
V2 = f"{LAYER}.@architectures=spacy-cxg.Hypergraph.v2"
SETTINGS = {
    "constant_rate": "training.optimizer.learn_rate={rate}",
    "single_aspects": (
        'corpora.train.augmenter={{"@augmenters":"spacy-cxg.single_aspects.v1"}},'
        "training.batcher.size=32"
    ),
    "no_token_types": f"{MODEL}.encoder.token_types=false",
    "text_pooling": f"{MODEL}.pooling=text",
    "full_block": f"{V2},{LAYER}.block=full,{LAYER}.uncovered=nothing",
    "uncovered_mean": f"{V2},{LAYER}.block=full,{LAYER}.uncovered=mean",
    "wide_embeddings": (
        f"{V2},{LAYER}.block=full,{LAYER}.uncovered=mean,{LAYER}.dropout=0.4,"
        f"{LAYER}.embedding_width={{width}},{LAYER}.embedding_scale=1.0"
    ),
}


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["differences", "final"])
    add_arguments(parser, seeds=3)
    parser.add_argument("--settings", nargs="*", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--variants", nargs="+", help="only these")
    parser.add_argument("--epochs", type=int, default=4)
    arguments = parser.parse_args()
    train, dev, test = prepare(arguments.assets, "rest14", folder)
    is_final = arguments.step == "final"
    rate, width = (2e-5, 768) if is_final else (1e-4, 384)
    own = {name: SETTINGS[name].format(rate=rate, width=width) for name in arguments.settings}
    together = ",".join(own.values())
    if is_final:
        variants = {"baseline": together, "hycxg": together}
    else:
        variants = {"hycxg": "", "baseline": "", **own, "together": together}
    changes = {
        "paths.train": train.as_posix(),
        "paths.dev": dev.as_posix(),
        "components.cxg_constructions.grammar": "c2xg/en",
        "training.max_epochs": arguments.epochs,
        "initialize.before_init.evaluations": 2 * arguments.epochs,
        **({} if is_final else {"vars.encoder": MINILM, "vars.learn_rate": rate}),
    }
    config, scores = load_config(CONFIGS / "aspects.cfg", changes), defaultdict(list)
    chosen = "all" if own.keys() == SETTINGS.keys() else " ".join(own) or "none"
    cell = f"{arguments.step} {arguments.epochs} epochs"
    for seed, name in product(arguments.seeds, arguments.variants or variants):
        _, variant = make_variant(config, f"{name}:{variants[name]}")
        arm = f"{name} with {chosen}" if is_final or name == "together" else name
        scores[name].append(
            score(arguments.table, cell, arm, seed, variant, test if is_final else None)
        )
    first, reference = next(iter(scores.items()))
    rows = [
        [name, spread(own), "" if name == first else gain(own, reference)]
        for name, own in scores.items()
    ]
    print_table(["variant", "accuracy" if is_final else "dev accuracy", f"Δ from {first}"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as converted:
        main(Path(converted))
