"""A grammar, compiled together with a way of choosing among its matches."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from ..errors import GrammarError, SettingError
from ..grammar import Grammar
from ._kernel import Kernel
from .matching._reader import DocReader
from .matching.symbols import SymbolTable
from .selection._selectors import Selector
from .selection.strategies import ANNEALING_STEPS, Objective, Strategy, make_selector

TagSource = Literal["grammar", "doc"]


@dataclass(frozen=True)
class ExtractionSettings:
    """How to tag and select. The fields are config keys of `cxg_constructions`."""

    tags: TagSource = "grammar"
    selection: Strategy = "cond_mc"
    objective: Objective = field(default_factory=Objective)
    annealing_steps: int = ANNEALING_STEPS
    seed: int = 0

    def __post_init__(self) -> None:
        if self.tags not in get_args(TagSource):
            raise SettingError(f'tags is {self.tags!r}. Use "grammar" or "doc".')
        self.make_selector()  # which checks the other fields

    def make_selector(self) -> Selector:
        """Return the compiled selector that the settings describe."""
        return make_selector(self.selection, self.objective, self.annealing_steps, self.seed)


class Extractor(Kernel):
    """Finds and selects a grammar's constructions. Threads may share one."""

    def __init__(self, grammar: Grammar, settings: ExtractionSettings | None = None) -> None:
        settings = settings or ExtractionSettings()
        if settings.tags == "grammar" and grammar.lacks_tagger:
            raise GrammarError('the grammar has no tagger. Give it one, or set tags="doc".')
        self.symbols = table = SymbolTable(grammar)
        tree = grammar.tagger.tree if grammar.tagger else None
        super().__init__(
            DocReader(table.describe, tree, settings.tags == "doc", grammar.classes.tags),
            table.symbols,
            table.lengths,
            table.concreteness(settings.objective),
            grammar.patterns,
            settings.make_selector(),
        )
