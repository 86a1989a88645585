"""Form templates, such as `the ?noun`: words and units side by side.

A template stands for the form predicates, and for the features that a phrase needs: where it
starts and ends (`first`, `last`), its daughters, and the `parent` of each.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ..engine.patterns import escape
from ..meanings.terms import TermError, is_nothing, is_variable, shown, string
from ..search.tasks import word_spans
from ..settings import GrammarSettings


@dataclass
class WrittenUnit:
    to_produce: dict[str, Any] = field(default_factory=dict)
    to_comprehend: dict[str, Any] = field(default_factory=dict)
    adds: dict[str, Any] = field(default_factory=dict)
    template: list[str] = field(default_factory=list)


def take(lock: dict[str, Any], feature: str, predicates: list[Any]) -> None:
    """Add to a hashed feature. The author's own list comes last, as it may end in a negation."""
    written = lock.get(feature)
    if not is_nothing(written) and not isinstance(written, list):
        raise TermError(f"feature {feature!r}: it must be a list, not {shown(written)}")
    lock[feature] = predicates + (written if isinstance(written, list) else [])


def expand_templates(
    units: dict[str, WrittenUnit], settings: GrammarSettings, hierarchy: str
) -> None:
    """Write each unit's template out into its own features and its daughters'."""
    edges = {name: _edges(name, unit) for name, unit in units.items()}
    for name, unit in units.items():
        unit.template = [part for item in unit.template for part in _split(item, settings)]
        is_word = len(unit.template) == 1 and not is_variable(unit.template[0])
        if is_word and settings.form != "sequence":
            edges[name] = (name, name)
    # A phrase shares its edges with its outer daughters, which may be phrases too.
    for _ in range(sum(bool(unit.template) for unit in units.values())):
        for name, unit in units.items():
            if unit.template:
                first = edges.get(unit.template[0], edges[name])[0]
                edges[name] = (first, edges.get(unit.template[-1], edges[name])[1])
    for name, unit in units.items():
        if unit.template:
            _expand(name, units, edges, settings, hierarchy)


def _edges(name: str, unit: WrittenUnit) -> tuple[str, str]:
    """Return the variables for a unit's `first` and `last`: a lock's own, or new ones."""
    named = {**unit.to_produce, **unit.to_comprehend}
    return named.get("first", f"{name}-first"), named.get("last", f"{name}-last")


def _split(item: str, settings: GrammarSettings) -> list[str]:
    if is_variable(item):
        return [item.lower()]
    item = item.lower() if settings.lowercase else item
    if settings.form == "sequence":
        return [item]
    return [item[start:end] for start, end in word_spans(item, settings)]


def _expand(
    name: str,
    units: dict[str, WrittenUnit],
    edges: dict[str, tuple[str, str]],
    settings: GrammarSettings,
    hierarchy: str,
) -> None:
    unit = units[name]
    daughters = [item for item in unit.template if is_variable(item)]
    for daughter in daughters:
        if daughter not in units or daughter == name or daughters.count(daughter) > 1:
            raise TermError(
                f"unit {name}, feature 'form': {daughter} must be another unit of this "
                "construction, and stand once, with spaces around it"
            )
        _attach(units[daughter], edges[daughter], name)
    write = _sequences if settings.form == "sequence" else _tokens
    if form := write(name, unit.template, edges):
        take(unit.to_comprehend, "#form", form)
    if _is_sought(unit.to_produce):
        unit.to_produce.setdefault("form", None)
    unit.adds.setdefault("first", edges[name][0])
    unit.adds.setdefault("last", edges[name][1])
    if daughters:
        others = unit.adds.get(hierarchy)
        unit.adds[hierarchy] = daughters + (others if isinstance(others, list) else [])


def _is_sought(lock: dict[str, Any]) -> bool:
    return any(not feature.startswith("#") for feature in lock)


def _attach(daughter: WrittenUnit, edges: tuple[str, str], parent: str) -> None:
    """Give a daughter its parent. If only one lock seeks it, the other direction makes it."""
    locks = [daughter.to_produce, daughter.to_comprehend]
    if not daughter.template:
        for lock in [lock for lock in locks if _is_sought(lock)] or locks:
            lock.update(first=edges[0], last=edges[1], parent=None)
    daughter.adds["parent"] = parent


def _tokens(name: str, template: list[str], edges: dict[str, tuple[str, str]]) -> list[Any]:
    form: list[Any] = []
    spans = []
    for place, item in enumerate(template):
        if is_variable(item):
            spans.append(edges[item])
            continue
        word = f"{name}-word-{place + 1}"
        word = (
            edges[name][0] if place == 0 else edges[name][1] if place == len(template) - 1 else word
        )
        form.append(["string", word, string(item)])
        spans.append((word, word))
    return form + [["meets", left[1], right[0]] for left, right in pairwise(spans)]


def _sequences(name: str, template: list[str], edges: dict[str, tuple[str, str]]) -> list[Any]:
    form: list[Any] = []
    start, text = edges[name][0], ""
    for place, item in enumerate(template):
        text += " " * (place > 0 and item not in ",;:.!?")
        if not is_variable(item):
            text += item
            continue
        if text:
            form.append(["sequence", string(escape(text)), start, edges[item][0]])
        start, text = edges[item][1], ""
    return form + ([["sequence", string(escape(text)), start, edges[name][1]]] if text else [])
