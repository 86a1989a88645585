"""Terms as pieces of text, each marked as what it is."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from ...fcg.meanings.notation import format_predicates
from ...fcg.meanings.terms import Term, is_string, is_variable

ELLIPSIS = "…"
MAX_CHARS = 200
MAX_PIECES = 120


class Piece(NamedTuple):
    """Text of one `kind`: head, variable, string, symbol, mark (punctuation) or cut."""

    text: str
    kind: str


CUT = Piece(ELLIPSIS, "cut")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + ELLIPSIS


def pieces_of(term: Term, is_predicate: bool = False) -> list[Piece]:
    """Write a term as `name(a, b)` or `[a, b]`. A very long one ends in `CUT`.

    A level of nesting yields a piece before it goes deeper, so the limit bounds the depth too.
    """
    pieces = list(islice(_pieces(term, is_predicate), MAX_PIECES + 1))
    return pieces if len(pieces) <= MAX_PIECES else [*pieces[:MAX_PIECES], CUT]


def _pieces(term: Term, is_predicate: bool = False) -> Iterator[Piece]:
    if isinstance(term, Mapping):
        yield Piece("{", "mark")
        for place, (name, value) in enumerate(term.items()):
            yield Piece(f"{', ' if place else ''}{shortened(name, MAX_CHARS)}: ", "mark")
            yield from _pieces(value)
        yield Piece("}", "mark")
    elif isinstance(term, list | tuple):
        has_head = is_predicate and has_name(term)
        if has_head:
            yield from _atom(term[0], "head")
        yield Piece("(" if is_predicate else "[", "mark")
        for place, part in enumerate(term[has_head:]):
            if place:
                yield Piece(", ", "mark")
            yield from _pieces(part, is_predicate)
        yield Piece(")" if is_predicate else "]", "mark")
    else:
        kind = "variable" if is_variable(term) else "string" if is_string(term) else "symbol"
        yield from _atom(term, kind)


def has_name(term: Term) -> bool:
    """Tell whether a term is a list that starts with a symbol, as a predicate does."""
    if not isinstance(term, list | tuple) or not term:
        return False
    return isinstance(term[0], str) and not is_string(term[0]) and not is_variable(term[0])


def _atom(term: Term, kind: str) -> Iterator[Piece]:
    text = format_predicates([term])
    yield Piece(text[:MAX_CHARS], kind)
    if len(text) > MAX_CHARS:
        yield CUT
