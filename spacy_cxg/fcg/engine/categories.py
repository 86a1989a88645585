"""The categorial network: symbols that unify although they differ."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..meanings.terms import symbol


@dataclass(frozen=True)
class CategorialNetwork:
    """An undirected graph. A link is two categories and a weight."""

    categories: tuple[str, ...] = ()
    links: tuple[tuple[str, str, float], ...] = ()

    def extended(
        self, categories: Iterable[str] = (), links: Iterable[tuple[str, str, float]] = ()
    ) -> "CategorialNetwork":
        """Return a copy with more categories and links. A link's ends become categories."""
        added = [(symbol(one), symbol(other), float(weight)) for one, other, weight in links]
        ends = [end for link in added for end in link[:2]]
        by_ends = {frozenset(link[:2]): link for link in [*self.links, *added]}
        names = dict.fromkeys([*self.categories, *map(symbol, categories), *ends])
        return CategorialNetwork(tuple(names), tuple(by_ends.values()))

    def unifiable(self, mode: str) -> dict[str, set[str]]:
        """Map each category to those that it unifies with."""
        if mode == "any":
            everything = set(self.categories)  # Shared, or it would take quadratic room.
            return dict.fromkeys(self.categories, everything)
        neighbours: dict[str, set[str]] = {}
        for one, other, weight in self.links:
            if weight > 0 or not mode.startswith("positive"):
                neighbours.setdefault(one, set()).add(other)
                neighbours.setdefault(other, set()).add(one)
        if mode.endswith("neighbours"):
            return neighbours
        components: dict[str, set[str]] = {}
        for start in neighbours:
            component, frontier = set[str](), [start]
            while frontier:
                if (category := frontier.pop()) not in components:
                    components[category] = component
                    component.add(category)
                    frontier.extend(neighbours[category])
        return components
