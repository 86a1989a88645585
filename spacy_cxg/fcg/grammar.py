"""A Fluid Construction Grammar: its constructions, and what it does with them."""

import hashlib
import json
import os
import random
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

from ..errors import CxGWarning, GrammarError, SettingError
from ..io.output import atomic_write
from ..io.text import StrPath, display_name
from .construction import Construction
from .diagnosis.case import Snapshot
from .engine.categories import CategorialNetwork
from .engine.compiling import Programs, engine_types
from .engine.features import BUILT_IN_TYPES, with_patterns
from .engine.inventory import COMPREHENSION, DIRECTIONS, PRODUCTION, Inventory
from .formats.authoring import read_construction, read_written, rewritten
from .formats.babel.reading import read_babel
from .formats.babel.sources import is_babel, read_sources, split_name
from .formats.babel.writing import write_babel
from .formats.documents import read_document
from .formats.ofef import Parts, read_ofef, write_ofef
from .journal import Journal
from .meanings.terms import located, shown
from .search.heuristic import Heuristic
from .search.results import Result
from .search.search import Search
from .search.tasks import Utterance
from .searches import Searches
from .settings import GrammarSettings

_WITHOUT_SETS = {"use_sets": False, "sequential_sets": ()}
STRATEGIES: dict[str, dict[str, Any]] = {
    "depth_first": {"search": "depth_first", **_WITHOUT_SETS},
    "breadth_first": {"search": "breadth_first", **_WITHOUT_SETS},
    "best_first": {"search": "best_first", **_WITHOUT_SETS},
    "sets": {"search": "depth_first", "use_sets": True},
}
# Constructions are compiled and indexed with these, so a single search cannot change them.
_FIXED_SETTINGS = ("form", "footprints", "hashed", "category_links", "own_labels")
_IN_MEMORY = "the grammar"
_SIDES = {PRODUCTION: 0, COMPREHENSION: 1}


class Grammar:
    """A set of constructions that maps utterances to meanings and back.

    `Grammar(**settings)` makes an empty one. It has `len`, `in`, iteration and `grammar[name]`.
    """

    def __init__(self, **settings: Any) -> None:
        self._set_parts(read_written({"settings": settings, "constructions": {}}, _IN_MEMORY))

    @classmethod
    def from_ofef(cls, source: StrPath | Mapping[str, Any]) -> "Grammar":
        """Read the Open FCG Exchange Format, from a JSON file or from its data."""
        if not isinstance(source, str | os.PathLike):
            return cls._of(read_ofef(source, _IN_MEMORY))
        name, (data, _) = display_name(source), read_document(source, is_json=True)
        return cls._of(read_ofef(data, name), name)

    @classmethod
    def from_babel(
        cls, source: StrPath | Iterable[StrPath], encoding: str | None = None
    ) -> "Grammar":
        """Read Babel's notation from a Lisp file, a list of them, a folder or an `.asd` system.

        Nothing is evaluated. Where the files define several grammars, `path#name` picks one.
        encoding: That of the files. By default each one's is detected.
        """
        given = [source] if isinstance(source, str | os.PathLike) else list(source)
        if not given:
            raise GrammarError("the list of a grammar's files is empty.")
        paths, names = zip(*map(split_name, given), strict=True)
        name, wanted = display_name(paths[0]), next(filter(None, names), None)
        return cls._of(read_babel(read_sources(paths, encoding), name, wanted), name)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Grammar":
        """Read a grammar that is written unit by unit, as in a YAML file."""
        return cls._of(read_written(data, _IN_MEMORY))

    @classmethod
    def from_disk(cls, path: StrPath) -> "Grammar":
        """Read a YAML or JSON file, in the written or the exchange format, or Babel's files."""
        if is_babel(split_name(path)[0]):
            return cls.from_babel(path)
        name, (data, is_json) = display_name(path), read_document(path)
        is_written = isinstance(data, dict) and "constructions" in map(str.lower, data)
        is_ofef = not is_written and (is_json or (isinstance(data, dict) and "cxns" in data))
        return cls._of((read_ofef if is_ofef else read_written)(data, name), name)

    @classmethod
    def _of(cls, parts: Parts, source: str = _IN_MEMORY) -> "Grammar":
        grammar = cls.__new__(cls)
        grammar._set_parts(parts, source)
        return grammar

    def _set_parts(self, parts: Parts, source: str = _IN_MEMORY) -> None:
        parts.feature_types = {**BUILT_IN_TYPES, **parts.feature_types}
        types = engine_types(parts.feature_types, parts.settings)
        compiled: dict[str, tuple[Construction, Programs]] = {}
        for construction in parts.constructions:
            with located(parts.place(construction.name, source), GrammarError):
                if construction.name.lower() in compiled:
                    raise GrammarError(f"two constructions are named {construction.name!r}.")
                programs = Programs(construction, types, parts.settings)
            compiled[construction.name.lower()] = (construction, programs)
        self._parts, self._compiled, self._types = replace(parts, constructions=[]), compiled, types
        self._forget()

    def _forget(self) -> None:
        """Drop all that is made on demand. Once made, it follows each change of a construction."""
        self._inventories: dict[str, Inventory] = {}
        self._journal = Journal(self._compiled)
        self._variants: dict[Any, GrammarSettings] = {}
        self._respelled: dict[tuple[bool, bool], Grammar] = {}
        self._fingerprint: tuple[int, str] | None = None

    def to_ofef(self, path: StrPath | None = None) -> dict[str, Any]:
        """Return the grammar in the Open FCG Exchange Format, and write it if a path is given."""
        data = write_ofef(replace(self._parts, constructions=list(self)))
        if path is not None:
            with atomic_write(path) as stream:
                stream.write(json.dumps(data, indent=1).encode() + b"\n")
        return data

    def to_babel(self, path: StrPath | None = None) -> str:
        """Return the grammar in Babel's notation, and write it if a path is given."""
        text = write_babel(replace(self._parts, constructions=list(self)))
        if path is not None:
            with atomic_write(path) as stream:
                stream.write(text.encode())
        return text

    def copy(self) -> "Grammar":
        """Return a grammar that can be changed without changing this one."""
        grammar = type(self).__new__(type(self))
        grammar._parts = replace(
            self._parts,
            meta=dict(self.meta),
            written=dict(self._parts.written),
            network=self.network.copy(),
        )
        grammar._compiled, grammar._types = dict(self._compiled), self._types
        grammar._forget()
        return grammar

    def shuffled(self, seed: int) -> "Grammar":
        """Return a copy that tries constructions of equal score in random order, like Babel."""
        grammar, entries = self.copy(), list(self._compiled.items())
        random.Random(seed).shuffle(entries)
        grammar._compiled = dict(entries)
        grammar._forget()
        return grammar

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (self.to_ofef(),)

    def __len__(self) -> int:
        return len(self._compiled)

    def __iter__(self) -> Iterator[Construction]:
        return (construction for construction, _ in self._compiled.values())

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name.lower() in self._compiled

    def __getitem__(self, name: str) -> Construction:
        if name not in self:
            raise GrammarError(f"the grammar has no construction named {shown(name)}.")
        return self._compiled[name.lower()][0]

    def __repr__(self) -> str:
        name = f" {self.meta['name']}" if "name" in self.meta else ""
        return f"<fcg.Grammar{name} with {len(self):,} constructions>"

    @property
    def constructions(self) -> list[Construction]:
        """The constructions, in the order in which they were added."""
        return list(self)

    @property
    def meta(self) -> dict[str, Any]:
        """Its name, and whatever else its author noted."""
        return self._parts.meta

    @property
    def network(self) -> CategorialNetwork:
        """The categorial network: the categories, and the links by which they unify."""
        return self._parts.network

    @property
    def settings(self) -> GrammarSettings:
        """The settings of every search. `configure` changes them."""
        return self._parts.settings

    @property
    def fingerprint(self) -> str:
        """A hash of the constructions, feature types and links, but not of scores or order."""
        if self._fingerprint is None or self._fingerprint[0] != self.network.edition:
            poles = [
                (c.name, c.conditional_pole, c.contributing_pole, c.feature_types) for c in self
            ]
            parts = (sorted(poles), self._parts.feature_types, self.network.links)
            text = json.dumps(parts, sort_keys=True)
            digest = hashlib.sha256(text.encode()).hexdigest()[:16]
            self._fingerprint = (self.network.edition, digest)
        return self._fingerprint[1]

    def configure(self, **settings: Any) -> None:
        """Change settings for all later searches. The templates follow them."""
        changed = self.settings.changed(settings)
        parts = replace(self._parts, constructions=list(self), lines={}, files={}, settings=changed)
        if settings.get("form") == "sequence":
            parts.feature_types = with_patterns(parts.feature_types)
        if _spelling(changed) != _spelling(self.settings):
            parts.constructions = [rewritten(construction, parts) for construction in self]
        self._set_parts(parts)

    def add(
        self,
        construction: Construction | str,
        units: Mapping[str, Any] | None = None,
        *,
        lazy: bool = False,
    ) -> None:
        """Add a `Construction`, or a name and its `units` as in YAML. It replaces a namesake.

        lazy: Leave compiling it, and so any error in it, to the first search in each direction.
        """
        body = None
        if not isinstance(construction, Construction):
            construction, body = read_construction(construction, units, self._parts)
        self._put(construction, body, lazy)

    def _put(self, construction: Construction, body: Any, lazy: bool = False) -> None:
        parts, key = self._parts, construction.name.lower()
        programs = Programs(construction, self._types, parts.settings, lazy)
        if key in self._compiled:
            parts.written.pop(self[key].name, None)
        if body is not None:
            parts.written[construction.name] = body
        self._journal.note(key)
        self._compiled[key], self._fingerprint = (construction, programs), None
        for direction, inventory in self._inventories.items():
            inventory.put(construction, programs[_SIDES[direction]])
        for spelling, other in list(self._respelled.items()):
            try:
                again = rewritten(construction, replace(parts, settings=other.settings))
                other._put(again, body)
            except GrammarError:  # That is for a search with this spelling to raise.
                del self._respelled[spelling]

    def remove(self, name: str) -> None:
        """Remove a construction, or raise a `GrammarError` if none has the name."""
        self._parts.written.pop(self[name].name, None)
        self._journal.note(name.lower())
        del self._compiled[name.lower()]
        self._fingerprint = None
        for inventory in self._inventories.values():
            inventory.remove(name)
        for other in self._respelled.values():
            other.remove(name)

    def set_score(self, name: str, score: float) -> None:
        """Change a construction's score. One with a higher score is tried earlier."""
        construction = self[name].scored(score)
        self._journal.note(name.lower())
        self._compiled[name.lower()] = (construction, self._compiled[name.lower()][1])
        for inventory in self._inventories.values():
            inventory.rescore(construction)
        for other in self._respelled.values():
            other.set_score(name, score)

    def add_category(self, category: str) -> None:
        """Add a category to the categorial network, with no links."""
        self.network.add_category(category)

    def add_link(self, category: str, other: str, weight: float = 1.0) -> None:
        """Link two categories, so that they unify, or change the weight of their link."""
        if not isinstance(weight, Real):
            raise GrammarError(f"a link's weight must be a number, not {shown(weight)}.")
        self.network.add_link(category, other, float(weight))

    def remove_link(self, category: str, other: str) -> None:
        """Unlink two categories, which stay. Raise a `GrammarError` if they have no link."""
        if self.network.weight(category, other) is None:
            raise GrammarError(f"there is no link between {shown(category)} and {shown(other)}.")
        self.network.remove_link(category, other)

    def inventory(self, direction: str) -> Inventory:
        """Return the compiled constructions for "comprehension" or "production"."""
        if direction not in self._inventories:
            self._inventories[direction] = self._inventory_of(direction, self._compiled)
        return self._inventories[direction]

    def _inventory_of(self, direction: str, keys: Iterable[str]) -> Inventory:
        links = self.network.unifiable(self.settings.category_links)
        inventory = Inventory(direction, self.settings, links)
        for construction, programs in map(self._compiled.__getitem__, keys):
            inventory.put(construction, programs[_SIDES[direction]])
        return inventory

    def _inventory_for(self, direction: str, given: Any, settings: GrammarSettings) -> Inventory:
        """Return what one search draws on. A subclass may leave out what cannot apply."""
        return self.inventory(direction)

    def comprehend(
        self,
        utterance: Utterance,
        strategy: str | None = None,
        heuristic: Heuristic | None = None,
        **settings: Any,
    ) -> Result:
        """Return the first meaning that the search finds, or a result that says why there is none.

        utterance: A text, a list of words, a Doc or a Span. The form `dependencies` needs a parse.
        strategy: depth_first, sets, best_first or breadth_first; by default the grammar's own.
        heuristic: What guides the search, which is then best-first.
        settings: Changes for this search, such as `max_nodes` or `beam`.
        """
        return self._searches(COMPREHENSION, utterance, strategy, heuristic, settings).first()

    def formulate(
        self,
        meaning: Any,
        strategy: str | None = None,
        heuristic: Heuristic | None = None,
        **settings: Any,
    ) -> Result:
        """Return the first utterance for a list of predicates. See `comprehend`."""
        return self._searches(PRODUCTION, meaning, strategy, heuristic, settings).first()

    def comprehend_all(
        self,
        utterance: Utterance,
        strategy: str | None = None,
        heuristic: Heuristic | None = None,
        **settings: Any,
    ) -> list[Result]:
        """Return every meaning, and warn if a limit cut the search short. See `comprehend`."""
        return self._searches(COMPREHENSION, utterance, strategy, heuristic, settings).all()

    def formulate_all(
        self,
        meaning: Any,
        strategy: str | None = None,
        heuristic: Heuristic | None = None,
        **settings: Any,
    ) -> list[Result]:
        """Return every utterance, and warn if a limit cut the search short. See `comprehend`."""
        return self._searches(PRODUCTION, meaning, strategy, heuristic, settings).all()

    def search(
        self,
        direction: str,
        given: Any,
        strategy: str | None = None,
        heuristic: Heuristic | None = None,
        **changes: Any,
    ) -> Search:
        """Prepare a search without running it. Its `solutions()` yields the solved nodes."""
        return next(iter(self._searches(direction, given, strategy, heuristic, changes)))

    def _searches(
        self,
        direction: str,
        given: Any,
        strategy: str | None,
        heuristic: Heuristic | None,
        changes: Mapping[str, Any],
    ) -> Searches:
        if direction not in DIRECTIONS:
            raise SettingError(f"a direction is {' or '.join(DIRECTIONS)}, not {shown(direction)}.")
        if heuristic is not None and not isinstance(heuristic, Heuristic):
            raise SettingError(f"a heuristic must be an fcg.Heuristic, not {shown(heuristic)}.")
        # The fingerprint takes a pass over the whole grammar after each change.
        if (
            heuristic is not None
            and getattr(heuristic.check, "__func__", None) is not Heuristic.check
        ):
            heuristic.check(self.fingerprint)
        if heuristic and not strategy and not changes.get("keep_sets", self.settings.keep_sets):
            strategy = "best_first"
        settings = self.settings_for(strategy, changes)
        grammar, network = self._spelled_for(settings), self.network
        inventory = grammar._inventory_for(direction, given, settings)
        snapshot = Snapshot(
            grammar._journal.now(), network.snapshot(), network.edition, self._parts.hierarchy
        )
        return Searches(
            direction, given, settings, inventory, snapshot, heuristic, grammar.comprehend
        )

    def _spelled_for(self, settings: GrammarSettings) -> "Grammar":
        """Return the grammar, or a copy whose words are spelled as one search reads its input."""
        if _spelling(settings) == _spelling(self.settings):
            return self
        key = (settings.lowercase, settings.split_punctuation)
        if key not in self._respelled:
            grammar = self.copy()
            grammar._parts.network = self.network
            grammar.configure(lowercase=key[0], split_punctuation=key[1])
            self._respelled[key] = grammar
        return self._respelled[key]

    def settings_for(self, strategy: str | None, changes: Mapping[str, Any]) -> GrammarSettings:
        """Return the settings of one search, or raise if they are not valid."""
        key = repr((strategy, changes))
        if key not in self._variants:
            if strategy is not None and strategy not in list(STRATEGIES):
                raise SettingError(
                    f"there is no strategy {shown(strategy)}. Use {', '.join(STRATEGIES)}, or pass "
                    "a learned one as heuristic=fcg.load_heuristic(name, grammar)."
                )
            if fixed := [name for name in changes if name in _FIXED_SETTINGS]:
                raise SettingError(f"{fixed[0]} holds for the whole grammar. Use `configure`.")
            settings = self.settings.changed({**STRATEGIES.get(strategy or "", {}), **changes})
            # Checking settings is slow beside a search, so the last few variants are kept.
            self._variants = {**dict(list(self._variants.items())[-15:]), key: settings}
            return settings
        return self._variants[key]


def restore(source: StrPath | Mapping[str, Any]) -> Grammar:
    """Read back what `to_ofef` gave or wrote, without repeating the warnings of its first read."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", CxGWarning)
        return Grammar.from_ofef(source)


def _spelling(settings: GrammarSettings) -> tuple[Any, ...]:
    """Return the settings that templates are written out with."""
    return settings.form, settings.lowercase, settings.split_punctuation
