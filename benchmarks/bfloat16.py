"""What does training in bfloat16 cost in accuracy?

It repeats the runs of `hyperedges.py` with MiniLM and slots on MAMS, with the same seeds. A
processor without bfloat16 gets the same arithmetic from `RoundedProducts`, but not its speed.
"""

import argparse
import tempfile
from contextlib import nullcontext
from pathlib import Path

import torch
from hyperedges import gain, make_arm, make_config, pilot, prepare
from measuring import print_table
from recorded import add_arguments, score
from torch.utils._python_dispatch import TorchDispatchMode

from spacy_cxg.ml.wordpieces.precision import gains_from_bfloat16
from spacy_cxg.training.experiments.tables import spread

WIDTH = 384
PRODUCTS = (torch.ops.aten.mm, torch.ops.aten.addmm, torch.ops.aten.bmm, torch.ops.aten.baddbmm)


class RoundedProducts(TorchDispatchMode):
    """Multiplies bfloat16 matrices as the hardware does: it sums in float32, and rounds once.

    Torch's own fallback takes many times as long.
    """

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if function.overloadpacket in PRODUCTS and args[0].dtype == torch.bfloat16:
            return function(*(matrix.float() for matrix in args), **kwargs or {}).bfloat16()
        return function(*args, **kwargs or {})


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, seeds=5)
    arguments = parser.parse_args()
    table, files = arguments.table, prepare(arguments.assets, "mams", folder)
    config = make_arm(make_config("mams", "minilm", files, *pilot(table, files, "minilm")), "slots")
    rounded = config.copy()
    rounded["components"]["cxg_aspects"]["model"]["encoder"]["training_precision"] = "bfloat16"
    is_native = gains_from_bfloat16(torch.device("cpu"), WIDTH)
    exact, cheap = [], []
    for seed in arguments.seeds:
        exact.append(score(table, "minilm mams", "slots", seed, config, files[2]))
        with nullcontext() if is_native else RoundedProducts():
            cheap.append(score(table, "minilm mams", "slots in bfloat16", seed, rounded, files[2]))
    print_table(["float32", "bfloat16", "Δ"], [[spread(exact), spread(cheap), gain(cheap, exact)]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as converted:
        main(Path(converted))
