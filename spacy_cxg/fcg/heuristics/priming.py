"""Priming networks: links from each construction to those that followed it in solved searches.

A link counts its chances as well as its uses. With uses alone, a common construction is tried
wherever it matches, even where it has always been passed over, and search gets lost.
"""

from collections.abc import Sequence

from .traces import Lesson

# For each construction (None for the start) and each other: [times it came next, times it matched].
Priming = dict[str | None, dict[str, list[int]]]


def strength(link: Sequence[int] | None) -> float:
    return link[0] / link[1] if link else 0.0


def strengthen(priming: Priming, lesson: Lesson, names: Sequence[str]) -> None:
    """Count a solution's steps. `names` are the constructions, in the order of their rows."""
    applied = [None, *(names[row] for row in lesson.choices[lesson.chosen, 1].tolist())]
    for step, row in dict.fromkeys(map(tuple, lesson.choices[:, :2].tolist())):
        link = priming.setdefault(applied[step], {}).setdefault(names[row], [0, 0])
        link[0] += names[row] == applied[step + 1]
        link[1] += 1


def by_uses(priming: Priming) -> Priming:
    """Return the network in which a link's strength is its share of the uses, as a control."""
    totals = {before: sum(uses for uses, _ in links.values()) for before, links in priming.items()}
    return {
        before: {name: [uses, totals[before]] for name, (uses, _) in links.items()}
        for before, links in priming.items()
    }
