"""What does training and predicting in bfloat16 cost in accuracy?

It repeats in float32 the runs of `hyperedges.py` with MiniLM and slots on MAMS, seed for seed.
"""

import argparse
import tempfile
from pathlib import Path

from hyperedges import gain, make_arm, make_config, pilot, prepare
from measuring import print_table
from recorded import add_arguments, score

from spacy_cxg.training.experiments.tables import spread


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, seeds=5)
    arguments = parser.parse_args()
    table, files = arguments.table, prepare(arguments.assets, "mams", folder)
    config = make_arm(make_config("mams", "minilm", files, *pilot(table, files, "minilm")), "slots")
    in_float32 = config.copy()
    encoder = in_float32["components"]["cxg_aspects"]["model"]["encoder"]
    encoder.update(training_precision="float32", prediction_precision="float32")
    exact, cheap = [], []
    for seed in arguments.seeds:
        cheap.append(score(table, "minilm mams", "slots", seed, config, files[2]))
        exact.append(score(table, "minilm mams", "slots in float32", seed, in_float32, files[2]))
    print_table(["float32", "bfloat16", "Δ"], [[spread(exact), spread(cheap), gain(cheap, exact)]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as converted:
        main(Path(converted))
