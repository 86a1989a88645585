"""Draws violin plots of what `spacy cxg strategies` measured: plot.py SEARCHES.csv PICTURE.png"""

import csv
import sys
from pathlib import Path

import numpy as np

from spacy_cxg.errors import CxGError
from spacy_cxg.extras import require
from spacy_cxg.io.output import atomic_write

MEASURES = {"size": ("search-space size", 1), "seconds": ("CPU time (ms)", 1000)}


def draw(axes, samples, label):
    """Densities are estimated over logarithms, since a few searches cost many times the rest."""
    for place, values in enumerate(samples.values()):
        logs = np.log10(np.maximum(values, 1e-3))
        if logs.std() > 0:
            violin = axes.violinplot(logs, [place], widths=0.8, showextrema=False)
            violin["bodies"][0].set(facecolor="tab:blue", alpha=0.5)
        axes.vlines(place, logs.min(), logs.max(), color="black", linewidth=0.8)
        axes.plot(place, np.log10(np.mean(values)), "o", color="black", markersize=4)
    low, high = axes.get_ylim()
    steps = (1, 1.2, 1.5, 2, 3, 5, 7) if high - low < 1 else (1, 3)
    ticks = [step * 10.0**power for power in range(-3, 7) for step in steps]
    axes.set_yticks(np.log10(ticks), [f"{tick:g}" for tick in ticks])
    axes.set(ylim=(low, max(high, low + 0.2)), ylabel=label)
    axes.set_xticks(range(len(samples)), [name.replace("_", "\n") for name in samples])


def main(source, target):
    require("plotting", "plots", "matplotlib")
    from matplotlib.figure import Figure

    with source.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    figure = Figure(figsize=(12, 7), layout="constrained")
    figure.suptitle("Each dot is a mean. The scales are logarithmic.", fontsize="medium")
    for pair, direction in zip(figure.subplots(2, 2), ["comprehension", "production"], strict=True):
        for axes, (column, (label, scale)) in zip(pair, MEASURES.items(), strict=True):
            samples = {}
            for row in rows:
                if row["direction"] == direction:
                    samples.setdefault(row["strategy"], []).append(scale * float(row[column]))
            draw(axes, samples, label)
            axes.set_title(direction.capitalize())
    with atomic_write(target) as stream:
        figure.savefig(stream, format=target.suffix[1:], dpi=90)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        main(Path(sys.argv[1]), Path(sys.argv[2]))
    except (CxGError, OSError) as error:
        sys.exit(f"Error: {error}")
