"""Do constructions help a classifier? The plan, which was fixed before any of its runs.

Each cell is one task with one encoder, and has four arms with five seeds. The arms differ only in
their hyperedges: none, slots, named constructions with frames, and a control with the sizes of
the latter on shuffled words. A run's model is chosen on the dev set, and scored once on the test
set. Every cell is reported. If time runs out, all cells lose their last seeds alike. MiniLM has
three layers and runs in bfloat16, which is very slow on a processor that lacks it.

The pilot comes first, and never sees a test set. For each encoder it tries the layer's `PILOTED`
settings with the named arm on MAMS, with one seed. The best on dev serves all arms and tasks.

An arm helps in a cell if the 95% intervals of its paired gains over none and over the control both
lie above zero, after Bonferroni's correction for the 20 such claims.
"""

import argparse
import random
import statistics
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path

from measuring import print_table
from recorded import add_arguments, score
from remembered import remember_frames
from spacy.tokens import DocBin
from spacy.util import load_config

from spacy_cxg.datasets import convert
from spacy_cxg.statistics.intervals import paired_interval
from spacy_cxg.training.experiments.folds import read_docs
from spacy_cxg.training.experiments.tables import spread
from spacy_cxg.training.experiments.variants import make_variant
from spacy_cxg.training.templates import CONFIGS

MINILM = "sentence-transformers/paraphrase-MiniLM-L3-v2"
ENCODERS = ("cnn", "minilm")
ARMS = {"none": "baseline", "slots": "hycxg", "named": "named", "control": "named_shuffled"}
# The training, dev and test files. With no dev file, a tenth of the training file is dev.
SOURCES = {
    "mams": ("absa/mams/train.xml", "absa/mams/val.xml", "absa/mams/test.xml"),
    "rest14": ("absa/three_line/rest14_train.raw", None, "absa/three_line/rest14_test.raw"),
    "cf": ("counterfactual/subtask1_train.csv", None, "counterfactual/subtask1_test.csv"),
}
# For each task, the epochs with each encoder. A number in its name is its count of examples.
EPOCHS = {"mams": (6, 3), "cf-200": (20, 10), "cf-1000": (10, 4), "cf": (2, 1), "rest14": (8, 4)}
PILOTED = {
    "cnn": [("residual", 0.1), ("residual", 1.0), ("full", 0.1)],
    "minilm": [("residual", 1.0), ("residual", 10.0), ("full", 1.0)],
}
GAINS = [("slots", "none"), ("named", "none"), ("named", "control")]
CLAIMS = 2 * len(ENCODERS) * len(EPOCHS)


def is_about_aspects(task):
    return not task.startswith("cf")


def prepare(assets, name, folder):
    """Convert a data set unless that is done, and return its three files."""
    files = [folder / f"{name}-{split}.spacy" for split in ("train", "dev", "test")]
    if not files[-1].is_file():
        source, _, size = name.partition("-")
        train, dev, test = (own and next(assets.glob(f"{own}*")) for own in SOURCES[source])
        convert(train, files[0], dev_output=None if dev else files[1])
        if dev:
            convert(dev, files[1])
        if size:
            DocBin(docs=random.Random(0).sample(read_docs(files[0]), int(size))).to_disk(files[0])
        convert(test, files[2])
    return files


def make_config(task, encoder, files, block, learn_rate_scale, precision="bfloat16"):
    """Start from the shipped configs. MiniLM reads a sentence once for all its aspects."""
    is_cnn, has_aspects = encoder == "cnn", is_about_aspects(task)
    changes = {
        "paths.train": files[0].as_posix(),
        "paths.dev": files[1].as_posix(),
        "vars.learn_rate": 2e-3 if is_cnn else 1e-4,
        "training.max_epochs": EPOCHS[task][ENCODERS.index(encoder)],
        "training.batcher.size": 16,
        "initialize.before_init.evaluations": 4,
    }
    config = load_config(CONFIGS / ("aspects.cfg" if has_aspects else "pairs.cfg"), changes)
    config["vars"]["encoder"] = MINILM
    head = config["components"]["cxg_aspects" if has_aspects else "textcat"]
    holder = head["model"]
    if is_cnn:
        head["model"] = load_config(CONFIGS / "textcat_cnn.cfg")["components"]["textcat"]["model"]
        holder = head["model"]["tok2vec"]
    else:
        holder["encoder"].update(training_precision=precision, prediction_precision=precision)
    if has_aspects and is_cnn:
        head["model"] = {"@architectures": "spacy-cxg.TokenAspectClassifier.v1", "tok2vec": holder}
    elif has_aspects:
        holder["mode"] = "doc"
    else:
        # One sentence in nine is counterfactual, so the score is that class's F1.
        config["initialize"]["components"] = {"textcat": {"positive_label": "1"}}
        config["training"]["score_weights"].update(cats_score=1.0, cats_acc=0.0)
    holder["hypergraph"] = {
        "@architectures": "spacy-cxg.Hypergraph.v2",
        "block": block,
        "learn_rate_scale": learn_rate_scale,
    }
    return config


def make_arm(config, arm):
    _, config = make_variant(config, ARMS[arm])
    if config["training"]["frozen_components"]:
        remember_frames(config)
    return config


def pilot(table, files, encoder):
    found = {}
    for block, scale in PILOTED[encoder]:
        config = make_arm(make_config("mams", encoder, files, block, scale), "named")
        found[block, scale] = score(table, f"{encoder} pilot", f"{block} {scale}", 0, config)
    rows = [[*settings, f"{accuracy:.2f}"] for settings, accuracy in found.items()]
    print_table([f"{encoder}: block", "learn_rate_scale", "dev accuracy"], rows)
    return max(found, key=found.get)


def gain(scores, others):
    """Return the mean difference, with its 95% interval if there are several seeds."""
    mean = statistics.fmean(scores) - statistics.fmean(others)
    interval = paired_interval(scores, others)
    return f"{mean:+.1f}" + (" ({:+.1f} to {:+.1f})".format(*interval) if interval else "")


def describe(scores):
    def helps(arm):
        intervals = (paired_interval(scores[arm], scores[o], CLAIMS) for o in ("none", "control"))
        return all(interval and interval[0] > 0 for interval in intervals)

    gains = [gain(scores[arm], scores[other]) for arm, other in GAINS]
    return [*map(spread, scores.values()), *gains, ", ".join(filter(helps, ["slots", "named"]))]


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, seeds=5)
    parser.add_argument("--encoders", nargs="+", choices=ENCODERS, default=ENCODERS)
    parser.add_argument("--tasks", nargs="+", choices=EPOCHS, default=list(EPOCHS))
    arguments = parser.parse_args()
    assets, table = arguments.assets, arguments.table
    mams = prepare(assets, "mams", folder)
    chosen = {encoder: pilot(table, mams, encoder) for encoder in arguments.encoders}
    cells = defaultdict(lambda: defaultdict(list))
    for seed, encoder, task, arm in product(arguments.seeds, chosen, arguments.tasks, ARMS):
        files = prepare(assets, task, folder)
        config = make_arm(make_config(task, encoder, files, *chosen[encoder]), arm)
        found = score(table, f"{encoder} {task}", arm, seed, config, files[2])
        cells[encoder, task][arm].append(found)
    rows = [[*cell, *describe(scores)] for cell, scores in cells.items()]
    print_table(["encoder", "task", *ARMS, *map(" − ".join, GAINS), "helps"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as converted:
        main(Path(converted))
