"""Scoring `cxg_parser` against gold meanings."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..fcg import Grammar, Result
from ..fcg.examples import is_gold
from .parsing.parses import PARSE_KEY, get_meaning, get_parse


@registry.scorers("spacy-cxg.parse_scorer.v1")
def make_parse_scorer() -> Callable[..., dict[str, Any]]:
    """Return the default scorer of `cxg_parser`: accuracy and efficiency in each direction."""
    return score_parses


def score_parses(
    examples: Iterable[Example],
    formulate: Callable[[Any], Result] | None = None,
    grammar: Grammar | None = None,
    parse_key: str = PARSE_KEY,
    **kwargs: Any,
) -> dict[str, float | None]:
    """Score each direction. Efficiency is 1 over the search space's size, and 0 for a failure."""
    parses, productions = [], []
    for example in examples:
        meaning, parse = get_meaning(example.reference), get_parse(example.predicted, parse_key)
        if meaning is None or parse is None:
            continue
        is_right = parse.ok and is_gold(parse.meaning, meaning, grammar)
        parses.append((is_right, parse.search_space_size))
        if formulate is not None:
            produced = formulate(meaning)
            productions.append((produced.ok, produced.search_space_size))
    scores: dict[str, float | None] = {}
    for prefix, share, runs in [("parse", "acc", parses), ("produce", "ok", productions)]:
        scores[f"{prefix}_{share}"] = fmean(ok for ok, _ in runs) if runs else None
        scores[f"{prefix}_efficiency"] = fmean(ok / size for ok, size in runs) if runs else None
    if parse_key != PARSE_KEY:  # The prefix keeps two parsers' scores apart.
        return {f"{parse_key}_{name}": score for name, score in scores.items()}
    return scores
