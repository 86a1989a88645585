"""What does training and predicting in bfloat16 cost in accuracy?

It repeats in float32 the MiniLM runs of `hyperedges.py`, but for the control's.
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path

from hyperedges import EPOCHS, gain, is_about_aspects, make_arm, make_config, pilot, prepare
from measuring import print_table
from recorded import add_arguments, score

ARMS = ("none", "slots", "named")


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, seeds=1)
    arguments = parser.parse_args()
    assets, table = arguments.assets, arguments.table
    chosen = pilot(table, prepare(assets, "mams", folder), "minilm")

    def scores(task, precision, suffix=""):
        files = prepare(assets, task, folder)
        config = make_config(task, "minilm", files, *chosen, precision)
        return [
            score(table, f"minilm {task}", arm + suffix, seed, make_arm(config, arm), files[2])
            for arm, seed in product(ARMS, arguments.seeds)
        ]

    rows = []
    for has_aspects, kind in ((True, "aspects, accuracy"), (False, "counterfactuals, F1")):
        tasks = [task for task in EPOCHS if is_about_aspects(task) == has_aspects]
        cheap = [found for task in tasks for found in scores(task, "bfloat16")]
        exact = [found for task in tasks for found in scores(task, "float32", " in float32")]
        largest = max(abs(first - second) for first, second in zip(cheap, exact, strict=True))
        rows.append([kind, len(cheap), gain(cheap, exact), f"{largest:.1f}"])
    print_table(["tasks", "pairs of runs", "bfloat16 − float32", "largest difference"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as converted:
        main(Path(converted))
