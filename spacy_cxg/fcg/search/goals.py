"""The goal tests that look at a structure alone."""

from collections.abc import Sequence
from typing import Any

from ..engine.inventory import COMPREHENSION
from ..engine.kernel._kernel import Structure, Var
from ..engine.rendering import ordered_pieces
from ..meanings.terms import Term, variables_in

FAULTS = {
    "input_consumed": "not all of the input was taken",
    "connected_meaning": "the meaning falls into unconnected parts",
    "one_tree": "the units do not form one tree",
    "word_order": "no word order meets the constraints",
    "round_trip": "the utterance does not parse back to the meaning",
    "nothing_applies": "a construction still applies",
}


def left_in_root(structure: Structure, direction: str) -> list[Term]:
    """Return the words, stretches of text or predicates that no construction has taken."""
    if direction != COMPREHENSION:
        return _elements(structure.root.features.get("meaning"))
    form = _elements(structure.root.features.get("form"))
    return [p for p in form if isinstance(p, tuple) and p and p[0] in ("string", "sequence")]


def failed_goal(
    structure: Structure, direction: str, goals: Sequence[str], hierarchy: Sequence[str]
) -> str | None:
    """Return the first test that the structure fails, the cheapest first."""
    if "input_consumed" in goals and left_in_root(structure, direction):
        return "input_consumed"
    if "one_tree" in goals and not _is_one_tree(structure, hierarchy):
        return "one_tree"
    if "connected_meaning" in goals and not _is_connected(structure.gather("meaning"), direction):
        return "connected_meaning"
    if direction != COMPREHENSION and ordered_pieces(structure) is None:
        return "word_order"
    return None


def _elements(value: Any) -> list[Term]:
    return list(value) if isinstance(value, list | tuple) else []


def _is_one_tree(structure: Structure, hierarchy: Sequence[str]) -> bool:
    children = {id(name) for feature in hierarchy for name in structure.gather(feature)}
    return sum(id(unit.name) not in children for unit in structure.units) == 1


def _is_connected(meaning: list[Term], direction: str) -> bool:
    """In production the variables have become constants, so there every argument links."""
    users: dict[Any, list[int]] = {}
    links = []
    for place, predicate in enumerate(meaning):
        parts = predicate if isinstance(predicate, tuple) else (predicate,)
        if direction != COMPREHENSION:
            links.append([part for part in parts[1:] if not isinstance(part, list | tuple | dict)])
        elif all(type(part) in (str, Var) for part in parts):
            links.append([part for part in parts if type(part) is Var])
        else:
            links.append(list(variables_in(parts)))
        for link in links[-1]:
            users.setdefault(link, []).append(place)
    reached, frontier = {0}, [0] if meaning else []
    while frontier:
        for link in links[frontier.pop()]:
            new = [place for place in users.pop(link, ()) if place not in reached]
            reached.update(new)
            frontier += new
    return len(reached) >= len(meaning)
