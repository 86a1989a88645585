"""Training variants of one config on the same seeds, and summing them up in one table."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.util import load_model_from_config
from thinc.api import Config

from ...errors import SettingError
from ...io.tables import markdown
from ...jobs.workspace import Workspace
from ...statistics.intervals import paired_interval
from .runs import RUNS_FOLDER, RunKeys, Scores, data_path, train_and_score, with_settings
from .tables import percentages, spread, weighed
from .variants import BASELINE, make_variant


@dataclass(frozen=True)
class Comparison:
    """The scores of each variant, one set for each seed. The first variant is the reference.

    split: "test", or "dev" if there was no test set.
    metrics: The scores that the config weighs, heaviest first.
    """

    scores: dict[str, list[Scores]]
    split: str
    metrics: list[str]

    def table(self, metrics: Sequence[str] = ()) -> str:
        """Return a Markdown table: mean ± standard deviation, and the first metric's difference."""
        metrics = list(metrics or self.metrics)
        reference = next(iter(self.scores))
        base = self.values(reference, metrics[0])
        rows = [["variant", *metrics, f"Δ {metrics[0]}", "95% interval"]]
        for name in self.scores:
            own = self.values(name, metrics[0])
            gain = statistics.fmean(own) - statistics.fmean(base)
            interval = paired_interval(own, base)
            compared = [f"{gain:+.2f}", "{:+.2f} to {:+.2f}".format(*interval) if interval else ""]
            cells = [spread(self.values(name, metric)) for metric in metrics]
            rows.append([name, *cells, *(["", ""] if name == reference else compared)])
        note = f"Percent on the {self.split} set, {len(base)} seed(s). Δ is against {reference}."
        return f"{markdown(rows)}\n\n{note}\n"

    def values(self, variant: str, metric: str) -> list[float]:
        """Return one variant's score for each seed, in percent."""
        return percentages(self.scores[variant], metric)


def compare(
    config: Config,
    output: Path,
    *,
    test: Path | None = None,
    variants: Sequence[str] = (BASELINE, "hycxg"),
    seeds: int = 5,
    code: Path | None = None,
    gpu_id: int = -1,
    report: Callable[[str], None] = lambda message: None,
) -> Comparison:
    """Train each variant with the seeds from 0 up. Runs that `output` has recorded are skipped."""
    configs = dict(make_variant(config, written) for written in variants)
    if len(configs) < len(variants) or not configs or seeds < 1:
        raise SettingError("give one or more seeds, and one or more variants with distinct names.")
    for variant in configs.values():
        load_model_from_config(variant, auto_fill=True)  # Find bad settings before any training.
    split = "dev" if test is None else "test"
    scores: dict[str, list[Scores]] = {name: [] for name in configs}
    workspace, keys = Workspace(output / RUNS_FOLDER), RunKeys(code)
    for seed in range(seeds):
        for name, variant in configs.items():
            seeded = with_settings(variant, system={"seed": seed}, training={"seed": seed})
            key = keys.make(seeded, data_path(seeded, "train"), data_path(seeded, "dev"), test)
            file = f"{name}-{seed}.json"
            results = workspace.load_record(file, key)
            number = sum(map(len, scores.values())) + 1
            state = "training" if results is None else "already done"
            report(f"Run {number} of {seeds * len(configs)}: {name}, seed {seed}: {state}")
            if results is None:
                results = train_and_score(seeded, test, gpu_id)
                workspace.save_record(file, key, results)
            scores[name].append(results[split])
    return Comparison(scores, split, weighed(config, next(iter(scores.values()))[0]))
