"""Named changes to a training config: the baseline and the paper's ablations."""

from collections.abc import Iterator, Mapping
from typing import Any

import srsly
from thinc.api import Config

from ...errors import SettingError

BASELINE = "baseline"

_HYPERGRAPH = "spacy-cxg.Hypergraph"
_ENCODER = "spacy-cxg.WordpieceEncoder"
_ASPECTS = "spacy-cxg.AspectClassifier"
_FINDER = "cxg_constructions"
_NO_LAYER = {_HYPERGRAPH: {"layers": 0}}
_WITH_FRAMES = {"@architectures": f"{_HYPERGRAPH}.v2", "frames": True}
_NAMED: dict[str, dict[str, Any]] = {_FINDER: {"grammar": "named/en-1"}, _HYPERGRAPH: _WITH_FRAMES}
_PARSER = "en_core_web_sm"
_PARSING = ("tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer")
_ONLY_IN_V1 = ("attention", "feed_forward")

# For each name: the settings to change, by the architecture or factory that has them.
PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    BASELINE: _NO_LAYER,
    "hycxg": {},
    "slots": {_HYPERGRAPH: {"embedding": "slots"}},
    "named": _NAMED,
    "named_shuffled": {**_NAMED, _HYPERGRAPH: {**_WITH_FRAMES, "shuffled": True}},
    "no_attention": {_HYPERGRAPH: {"attention": False}},
    "no_feed_forward": {_HYPERGRAPH: {"feed_forward": False}},
    "one_more_layer": {**_NO_LAYER, _ENCODER: {"extra_layers": 1}},
    "one_less_layer": {_ENCODER: {"extra_layers": -1}},
    "select_annealing": {_FINDER: {"selection": "annealing"}},
    "select_no_overlap": {_FINDER: {"selection": "no_overlap"}},
    "select_all": {_FINDER: {"selection": "all"}},
    "mean_pooling": {_ASPECTS: {"pooling": "mean"}},
    "mean_pooling_baseline": {**_NO_LAYER, _ASPECTS: {"pooling": "mean"}},
    "doc_mode": {_ASPECTS: {"mode": "doc"}},
    "doc_mode_baseline": {**_NO_LAYER, _ASPECTS: {"mode": "doc"}},
}


def make_variant(config: Config, written: str) -> tuple[str, Config]:
    """Return a variant's name and config, given a preset or `NAME:section.key=value,...`."""
    name, is_custom, changes = written.partition(":")
    if not name.replace("_", "").replace("-", "").replace(".", "").isalnum():
        raise SettingError(f"a variant's name has only letters, digits and ._-, unlike {name!r}.")
    if not is_custom and name not in PRESETS:
        raise SettingError(
            f"there is no variant {name!r}. Use one of {', '.join(PRESETS)}, or define one as "
            "NAME:section.key=value,section.key=value."
        )
    variant = config.copy()
    if name in PRESETS:
        # A config may have the layer off, and its variants would then all be the baseline.
        for block in _blocks(variant["components"], _HYPERGRAPH):
            if block.get("layers") == 0:
                block["layers"] = 1
    for kind, settings in PRESETS.get(name, {}).items():
        blocks = list(_blocks(variant["components"], kind))
        if not blocks:
            raise SettingError(f"the variant {name} changes {kind}, which this config lacks.")
        for block in blocks:
            block.update(settings)
    for change in filter(None, changes.split(",")):
        override(variant, change)
    for block in _blocks(variant["components"], _HYPERGRAPH):
        if block["@architectures"] == _WITH_FRAMES["@architectures"]:
            # Where these are false, they stay, and the config is refused.
            for key in (key for key in _ONLY_IN_V1 if block.get(key)):
                del block[key]
    if PRESETS.get(name, {}).get(_HYPERGRAPH, {}).get("frames"):
        _add_frames(variant)
    return name, variant


def _add_frames(config: Config) -> None:
    """Put spaCy's English parser and `cxg_frames` first, frozen, unless the config has them."""
    components, training = config["components"], config["training"]
    added: dict[str, dict[str, str]] = {}
    if "parser" not in config["nlp"]["pipeline"]:
        # The config may have a tok2vec of its own, which the parser must not listen to.
        if taken := components.keys() & set(_PARSING):
            raise SettingError(
                f"the variant would add the {min(taken)} of {_PARSER}, but the config has one of "
                "that name. Add a parser to the config yourself."
            )
        added = {name: {"source": _PARSER} for name in _PARSING}
    if not any(_blocks(components, "cxg_frames")):
        added["cxg_frames"] = {"factory": "cxg_frames"}
    pipeline = config["nlp"]["pipeline"]
    first = next(k for k, name in enumerate(pipeline) if components[name].get("factory") == _FINDER)
    pipeline[first:first] = added
    components.update(added)
    for key in ("frozen_components", "annotating_components"):
        training[key] = [*added, *training.get(key, ())]


def _blocks(section: Mapping[str, Any], kind: str) -> Iterator[dict[str, Any]]:
    """Yield the blocks of a factory or of any version of an architecture, defaults included."""
    for block in section.values():
        if isinstance(block, dict):
            if block.get("@architectures") == "spacy-cxg.RHGAT.v1" and not block.get("hypergraph"):
                block["hypergraph"] = {"@architectures": f"{_HYPERGRAPH}.v1"}
            if kind in (block.get("@architectures", "").rpartition(".")[0], block.get("factory")):
                yield block
            yield from _blocks(block, kind)


def override(config: Config, change: str) -> None:
    """Apply one `section.key=value`."""
    path, has_value, written = change.partition("=")
    *sections, key = path.strip().split(".")
    block: Any = config
    for section in sections:
        block = block.get(section) if isinstance(block, dict) else None
    if not has_value or not sections or not isinstance(block, dict):
        raise SettingError(f"{change!r} is not section.key=value for a section of the config.")
    # No schema checks these sections, so a misspelled key would change nothing.
    if sections[0] in ("vars", "paths", "system") and key not in block:
        raise SettingError(f"[{sections[0]}] has no {key!r}. It has {', '.join(block)}.")
    try:
        block[key] = srsly.json_loads(written)
    except ValueError:
        block[key] = written.strip()
