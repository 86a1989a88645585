"""Running the searches for one utterance or meaning, and making their results."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ..errors import CxGWarning
from .diagnosis.case import Case, Snapshot, keep
from .diagnosis.inquiry import Inquiry
from .diagnosis.probing import release
from .engine.inventory import COMPREHENSION, Inventory
from .meanings.comparison import constants_as_variables, same_meaning
from .search import outcomes
from .search.dependencies import check_columns
from .search.heuristic import Heuristic
from .search.results import Result
from .search.search import Limit, Node, Search
from .search.tasks import comprehension_tasks, production_task
from .settings import GrammarSettings

MAX_GROUPINGS = 32


@dataclass
class Searches:
    """One search for a meaning, or one for each way to group an utterance's words into tokens."""

    direction: str
    given: Any
    settings: GrammarSettings
    inventory: Inventory
    snapshot: Snapshot
    heuristic: Heuristic | None
    comprehend: Callable[[str], Result]

    def __iter__(self) -> Iterator[Search]:
        """Yield the searches, unstarted. The first gets a limit that any reaches."""
        settings, inventory, hierarchy = self.settings, self.inventory, self.snapshot.hierarchy
        is_parse, comprehend = self.direction == COMPREHENSION, self.comprehend
        tasks = comprehension_tasks(self.given, settings, inventory)
        task = next(tasks) if is_parse else production_task(self.given)

        def parses_back(utterance: str) -> bool:
            parsed = comprehend(utterance).meaning
            return same_meaning(parsed, constants_as_variables(task.meaning, parsed))

        if task.source is not None and task.view is not None:
            check_columns(task.source, task.view, task.units, inventory.only_reads)
        yield (first := Search(task, inventory, settings, hierarchy, self.heuristic, parses_back))
        for count, other in enumerate(tasks if is_parse else (), 1):
            if count == MAX_GROUPINGS:
                reason = f"only {count} ways to group the words into tokens were tried"
                first.limit = first.limit or Limit("groupings", reason)
            if count == MAX_GROUPINGS or (first.limit and first.limit.name == "time"):
                return
            search = Search(other, inventory, settings, hierarchy, self.heuristic, parses_back)
            search.applier.deadline = first.applier.deadline
            yield search
            first.limit = search.limit or first.limit

    def first(self) -> Result:
        """Return the first solution, or a result that says why there is none."""
        searches = iter(self)
        first = next(searches)
        for search in chain([first], searches):
            for node in search.solutions():
                return self._finished(search, {node: outcomes.solution(search, node)})[0]
        release(first.applier)
        node = outcomes.furthest(first)
        return self._finished(first, {node: outcomes.failure(first, node)})[0]

    def all(self) -> list[Result]:
        """Return every solution, and warn if a limit cut a search short."""
        searches = iter(self)
        first, results = next(searches), []
        for search in chain([first], searches):
            found = {node: outcomes.solution(search, node) for node in search.solutions()}
            release(search.applier)
            results += self._finished(search, found)
        if first.limit:
            for result in results:
                result.limit = first.limit.name
            message = f"there may be more solutions than these {len(results):,}"
            warnings.warn(f"{message}: {first.limit.reason}.", CxGWarning, stacklevel=3)
        return results

    def _finished(self, search: Search, results: dict[Node, Result]) -> list[Result]:
        """Give the results of a search that has ended its tree, and the means to explain it."""
        is_solved = all(result.ok for result in results.values())
        tree, kept = outcomes.tree_of(search), keep(search, is_solved)
        for node, result in results.items():
            result.tree = tree
            result.findings = Inquiry(Case(search, node, kept, tree, self.snapshot))
        return list(results.values())
