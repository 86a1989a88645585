"""The Open FCG Exchange Format, which Babel and PyFCG read and write."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import CxGWarning, GrammarError, SettingError
from .categories import CategorialNetwork
from .construction import Construction
from .documents import plain_copy
from .features import FeatureTypes, read_feature_types, write_feature_types
from .ofef_settings import OWN_SETTINGS, read_configuration, write_configuration
from .settings import Settings
from .terms import TermError, is_nothing, shown, symbol

FORMAT_VERSION = 1
# What the exchange format has no key for goes under this one, which other programs pass over.
EXTENSION = "spacy-cxg"

_KEYS = ("cxns", "feature-types", "hierarchy-features", "categorial-network", "hashed")
_KEYS_WITHOUT_EFFECT = ("visualization-configuration",)
_CONSTRUCTION_KEYS = (
    "name",
    "conditional-pole",
    "contributing-pole",
    "attributes",
    "feature-types",
)
_NO_FOOTPRINTS = "disable-automatic-footprints"
_DEFAULT_TYPES = [
    ["form", "set-of-predicates", ":handle-regex-sequences"],
    *[[name, "sequence"] for name in ("args", "form-args", "meaning-args")],
]


@dataclass
class Parts:
    """What a grammar consists of. `kept` is what a file held beside it, to be written back."""

    constructions: list[Construction] = field(default_factory=list)
    settings: Settings = field(default_factory=Settings)
    feature_types: FeatureTypes = field(default_factory=dict)
    hierarchy: tuple[str, ...] = ("subunits",)
    network: CategorialNetwork = field(default_factory=CategorialNetwork)
    meta: dict[str, Any] = field(default_factory=dict)
    kept: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)


def check_format(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise TermError(f"format_version must be a whole number, not {shown(version)}")
    if version > FORMAT_VERSION:
        raise TermError(
            f"it has format version {version}, from a newer spacy_cxg; this one reads up to "
            f"version {FORMAT_VERSION}. Upgrade spacy_cxg"
        )


def as_mapping(value: Any, what: str) -> dict[str, Any]:
    """Return a part of a grammar that must be a mapping, with its keys in lower case."""
    if not is_nothing(value) and not isinstance(value, Mapping):
        raise TermError(f"{what} must be a mapping, not {shown(value)}")
    return {} if is_nothing(value) else {symbol(k).lstrip(":"): v for k, v in value.items()}


def as_list(value: Any, what: str) -> list[Any]:
    if not is_nothing(value) and not isinstance(value, list | tuple):
        raise TermError(f"{what} must be a list, not {shown(value)}")
    return [] if is_nothing(value) else list(value)


def read_ofef(data: Any, source: str) -> Parts:
    try:
        data = as_mapping(data, "a grammar")
        if "cxns" not in data:
            raise TermError('there is no "cxns" key, so this is not a grammar in OFEF')
        own = as_mapping(plain_copy(data.get(EXTENSION)), EXTENSION)
        check_format(own.get("format_version", FORMAT_VERSION))
        configuration = as_mapping(plain_copy(data.get("configuration")), "configuration")
        if _NO_FOOTPRINTS in data:
            configuration[_NO_FOOTPRINTS] = data[_NO_FOOTPRINTS]
        settings, kept, unknown = read_configuration(configuration, bool(data.get("hashed")))
        known = (*_KEYS, *_KEYS_WITHOUT_EFFECT, "configuration", EXTENSION, _NO_FOOTPRINTS)
        unknown += [key for key in data if key not in known]
        hierarchy = as_list(data.get("hierarchy-features", ["subunits"]), "hierarchy-features")
        parts = Parts(
            _read_constructions(data["cxns"], unknown),
            settings.changed(as_mapping(own.get("settings"), "settings")),
            read_feature_types(data.get("feature-types", _DEFAULT_TYPES)),
            tuple(map(symbol, hierarchy)),
            _read_network(as_mapping(data.get("categorial-network"), "categorial-network")),
            as_mapping(own.get("meta"), "meta"),
            {key: plain_copy(data[key]) for key in _KEYS_WITHOUT_EFFECT if key in data},
        )
        parts.kept["configuration"] = kept
    except TermError as error:
        raise GrammarError(f"{source}: {error}.") from None
    except (GrammarError, SettingError) as error:
        raise GrammarError(f"{source}: {error}") from None
    if unknown:
        warnings.warn(
            f"{source}: these settings are not supported and have no effect, so results may "
            f"differ from Babel's: {', '.join(dict.fromkeys(unknown))}.",
            CxGWarning,
            stacklevel=4,
        )
    return parts


def _read_constructions(written: Any, unknown: list[str]) -> list[Construction]:
    if not isinstance(written, Mapping) and not is_nothing(written):
        raise TermError(f"cxns must be a mapping of names to constructions, not {shown(written)}")
    constructions = []
    for key, body in () if is_nothing(written) else written.items():
        body = as_mapping(body, f"construction {shown(key)}")
        if "conditional-pole" not in body:
            raise TermError(f"construction {shown(key)} has no conditional-pole")
        unknown += [
            f"{name} (construction {shown(key)})"
            for name in body
            if name not in (*_CONSTRUCTION_KEYS, _NO_FOOTPRINTS)
        ]
        attributes = as_mapping(body.get("attributes"), f"construction {shown(key)}: attributes")
        if body.get(_NO_FOOTPRINTS):
            attributes[_NO_FOOTPRINTS] = True
        constructions.append(
            Construction(
                body.get("name", key),
                body["conditional-pole"],
                body.get("contributing-pole", ()),
                attributes,
                body.get("feature-types", ()),
            )
        )
    return constructions


def _read_network(written: dict[str, Any]) -> CategorialNetwork:
    links = []
    try:
        if unknown := written.keys() - {"nodes", "edges"}:
            raise TermError(f"it has nodes and edges, but no {', '.join(sorted(unknown))}")
        for edge in as_list(written.get("edges"), "edges"):
            if not isinstance(edge, list | tuple) or not 2 <= len(edge) <= 4:
                raise TermError(f"an edge is written [category, category], not as {shown(edge)}")
            weights = [item for item in edge[2:] if type(item) in (int, float)]
            if any(not is_nothing(item) and item not in weights for item in edge[2:]):
                raise TermError(
                    f"the edge {edge[0]} - {edge[1]} has a type, which is not supported"
                )
            links.append((edge[0], edge[1], weights[0] if weights else 1.0))
        return CategorialNetwork().extended(as_list(written.get("nodes"), "nodes"), links)
    except TermError as error:
        raise TermError(f"categorial-network: {error}") from None


def write_ofef(parts: Parts) -> dict[str, Any]:
    settings, kept = parts.settings, dict(parts.kept)
    edges = [
        [a, b] if weight == 1 else [a, b, False, weight] for a, b, weight in parts.network.links
    ]
    data = {
        "hashed": settings.hashed,
        "configuration": {**kept.pop("configuration", {}), **write_configuration(settings)},
        **kept,
        "feature-types": write_feature_types(parts.feature_types),
        "hierarchy-features": parts.hierarchy,
        "categorial-network": {"nodes": parts.network.categories, "edges": edges},
        EXTENSION: {
            "format_version": FORMAT_VERSION,
            "meta": parts.meta,
            "settings": {name: getattr(settings, name) for name in OWN_SETTINGS},
        },
    }
    data = plain_copy(data)
    data["cxns"] = {
        c.name: {key: plain_copy(getattr(c, key.replace("-", "_"))) for key in _CONSTRUCTION_KEYS}
        for c in parts.constructions
    }
    return data
