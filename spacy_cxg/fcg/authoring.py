"""The format that people write grammars in, as YAML or as Python dicts.

A construction is written unit by unit, and becomes the exchange format's two poles.
"""

from collections.abc import Mapping
from typing import Any

from ..errors import GrammarError, SettingError
from .categories import CategorialNetwork
from .construction import Construction
from .documents import plain_copy
from .features import FeatureTypes, read_feature_types
from .notation import read_predicates
from .ofef import FORMAT_VERSION, Parts, as_list, as_mapping, check_format
from .settings import Settings
from .templates import WrittenUnit, expand_templates
from .terms import TermError, is_nothing, is_variable, shown, symbol

_KEYS = ("format_version", "meta", "settings", "feature_types", "hierarchy", "categories")
_OPTIONS = ("score", "sets", "only", "footprints", "attributes", "feature_types")
_UNIT_KEYS = ("form", "meaning", "has", "to_comprehend", "to_produce", "adds")


def read_written(data: Any, source: str) -> Parts:
    place = source
    try:
        data = _with_keys(data, "a grammar", (*_KEYS, "constructions"))
        check_format(data.get("format_version", FORMAT_VERSION))
        changes = as_mapping(plain_copy(data.get("settings")), "settings")
        names_sets = bool(changes.get("comprehension_sets") or changes.get("production_sets"))
        settings = Settings().changed({"use_sets": names_sets, **changes})
        types = read_feature_types(_type_rows(data.get("feature_types")))
        types.setdefault("form", ("set-of-predicates", settings.form == "sequence"))
        hierarchy = tuple(map(symbol, as_list(data.get("hierarchy", ["subunits"]), "hierarchy")))
        types.update({name: types.get(name, ("set", False)) for name in hierarchy})
        network = _read_categories(as_mapping(data.get("categories"), "categories"))
        meta = as_mapping(plain_copy(data.get("meta")), "meta")
        parts = Parts([], settings, types, hierarchy, network, meta)
        written = data.get("constructions")
        if not isinstance(written, Mapping):
            raise TermError("it needs `constructions`, a mapping of names to their units")
        parts.lines = getattr(written, "lines", {})
        for name, body in written.items():
            place = f"{source}, line {parts.lines[name]}" if name in parts.lines else source
            parts.constructions.append(read_construction(name, body, settings, types, hierarchy))
    except TermError as error:
        raise GrammarError(f"{place}: {error}.") from None
    except (GrammarError, SettingError) as error:
        raise GrammarError(f"{place}: {error}") from None
    return parts


def read_construction(
    name: str, body: Any, settings: Settings, types: FeatureTypes, hierarchy: tuple[str, ...]
) -> Construction:
    try:
        body = as_mapping(plain_copy(body), "a construction")
        for key in body:
            if key not in _OPTIONS and key != "root" and not is_variable(key):
                raise TermError(
                    f"{key!r} is neither a unit, whose name starts with ?, nor one of "
                    f"{', '.join(_OPTIONS)}"
                )
        type_rows = _type_rows(body.get("feature_types"))
        types = {**types, **read_feature_types(type_rows)}
        units = {key: _read_unit(key, body[key], types) for key in body if key not in _OPTIONS}
        if "only" in body:
            _restrict(units.setdefault("root", WrittenUnit()), body["only"])
        expand_templates(units, settings, hierarchy[0] if hierarchy else "subunits")
        attributes = as_mapping(body.get("attributes"), "attributes")
    except TermError as error:
        raise GrammarError(f"construction {shown(name)}: {error}.") from None
    for option, attribute in [("score", "score"), ("sets", "label")]:
        if option in body:
            attributes[attribute] = body[option]
    if is_nothing(body.get("footprints", True)) or body.get("footprints") == "no":
        attributes["disable-automatic-footprints"] = True
    locks = [[key, unit.to_produce, unit.to_comprehend] for key, unit in units.items()]
    return Construction(
        name,
        [row for row in locks if row[1] or row[2]],
        [[key, unit.adds] for key, unit in units.items() if unit.adds],
        attributes,
        type_rows,
    )


def _with_keys(value: Any, what: str, keys: tuple[str, ...]) -> dict[str, Any]:
    mapping = as_mapping(value, what)
    for key in mapping:
        if key not in keys:
            raise TermError(f"{what} has no key {key!r}. Use: {', '.join(keys)}")
    return mapping


def _type_rows(written: Any) -> list[list[Any]]:
    types = as_mapping(written, "feature_types")
    return [[name, *(kind if isinstance(kind, list) else [kind])] for name, kind in types.items()]


def _read_categories(written: dict[str, Any]) -> CategorialNetwork:
    links = []
    for category, others in written.items():
        if not isinstance(others, Mapping):
            others = [others] if isinstance(others, str) else as_list(others, category)
            others = dict.fromkeys(map(symbol, others), 1.0)
        for other, weight in others.items():
            if type(weight) not in (int, float):
                raise TermError(f"the link {category} - {other} has {shown(weight)} for a weight")
            links.append((category, other, weight))
    return CategorialNetwork().extended(written, links)


def _read_unit(name: str, written: Any, types: FeatureTypes) -> WrittenUnit:
    written = _with_keys(written, f"the unit {name}", _UNIT_KEYS)
    try:
        both, to_produce, to_comprehend, adds = (
            _features(written.get(key), key, types)
            for key in ("has", "to_produce", "to_comprehend", "adds")
        )
        unit = WrittenUnit(_combined(both, to_produce), _combined(both, to_comprehend), adds)
        if "meaning" in written:
            unit.to_produce["#meaning"] = _predicates(written["meaning"], "meaning")
        if isinstance(written.get("form"), list):
            unit.to_comprehend["#form"] = _predicates(written["form"], "form")
        elif "form" in written:
            if type(written["form"]) not in (str, int) or not str(written["form"]).strip():
                raise TermError(
                    f"feature 'form': {shown(written['form'])} is not words and units. "
                    "Put the text in quotation marks"
                )
            unit.template = str(written["form"]).split()
    except TermError as error:
        raise TermError(f"unit {name}, {error}") from None
    return unit


def _features(written: Any, what: str, types: FeatureTypes) -> dict[str, Any]:
    features = as_mapping(written, f"`{what}`")
    for name, value in features.items():
        kind = types.get(name.lstrip("#"), ("set-of-predicates" * (name == "meaning"),))[0]
        if kind.endswith("predicates") and not is_variable(value) and not is_nothing(value):
            features[name] = _predicates(value, name)
    return features


def _predicates(written: Any, feature: str) -> list[Any]:
    """Read predicates from their text, or from a list of texts and lists."""
    predicates: list[Any] = []
    try:
        for item in written if isinstance(written, list) else [written]:
            if isinstance(item, str) and item.lower() != "not":
                predicates += read_predicates(item)
            else:
                predicates.append(item)
    except TermError as error:
        hint = ". Inside YAML's [ ] or { }, text with a comma needs quotation marks"
        raise TermError(f"feature {feature!r}: {error}{hint * ('bracket' in str(error))}") from None
    return predicates


def _combined(both: dict[str, Any], one: dict[str, Any]) -> dict[str, Any]:
    combined = dict(both)
    for name, value in one.items():
        if isinstance(value, dict) and isinstance(both.get(name), dict):
            combined[name] = _combined(both[name], value)
        elif name in both:
            raise TermError(f"feature {name!r}: it stands under `has` as well")
        else:
            combined[name] = value
    return combined


def _restrict(root: WrittenUnit, direction: Any) -> None:
    """Give the other direction a lock that nothing in it can open."""
    if direction not in ("comprehension", "production"):
        raise TermError(f"`only` is comprehension or production, not {shown(direction)}")
    lock = root.to_produce if direction == "comprehension" else root.to_comprehend
    lock["direction"] = direction
