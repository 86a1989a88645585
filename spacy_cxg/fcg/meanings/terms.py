"""Terms as users write them, in JSON's types, and as the kernel holds them."""

import math
from collections.abc import Callable, Iterator, Mapping
from sys import intern
from typing import Any

from ..engine.kernel._kernel import Partial, Var

Term = Any
Predicate = tuple[Term, ...]
Meaning = list[Predicate]

EMPTY: tuple[()] = ()
MAX_WRITTEN_NESTING = 50


class TermError(ValueError):
    """A value is malformed. Whoever catches it knows where the value stands."""


def is_variable(term: object) -> bool:
    """Tell whether a written term is a variable. A lone question mark is a symbol."""
    return isinstance(term, str) and len(term) > 1 and term[0] == "?"


def is_string(term: object) -> bool:
    """Tell whether a term is a string, which carries its own quotation marks."""
    return isinstance(term, str) and len(term) > 1 and term[0] == term[-1] == '"'


def string(text: str) -> str:
    return intern(f'"{text}"')


def symbol(name: object) -> str:
    if not isinstance(name, str) or not name.strip():
        raise TermError(f"{shown(name)} is not a name")
    return intern(name.lower())


def is_nothing(value: object) -> bool:
    """Tell whether a value is one of the ways to write the empty value."""
    if isinstance(value, str):
        return value.lower() == "nil"
    return value is None or value is False or (isinstance(value, list | tuple | dict) and not value)


def shown(value: object) -> str:
    """Quote a user's value in a message."""
    if isinstance(value, list | tuple | Mapping):
        return "a mapping" if isinstance(value, Mapping) else f"a list of {len(value)}"
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def read_term(value: object, variable: Callable[[str], Term], depth: int = 0) -> Term:
    """Turn a written term into the kernel's. `variable` gives what stands for `?x`."""
    if is_nothing(value):
        return EMPTY
    if isinstance(value, str):
        if is_string(value):
            return intern(str(value))
        return variable(value.lower()) if is_variable(value) else symbol(value)
    if value is True:
        return intern("t")
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    if depth >= MAX_WRITTEN_NESTING:
        raise TermError(f"a value is nested more than {MAX_WRITTEN_NESTING} levels deep")
    if isinstance(value, list | tuple):
        return tuple(read_term(part, variable, depth + 1) for part in value)
    if isinstance(value, Mapping):
        return Partial({symbol(k): read_term(v, variable, depth + 1) for k, v in value.items()})
    raise TermError(f"{shown(value)} is not a symbol, a string, a number or a list")


def variables_in(term: Term) -> Iterator[Var]:
    if isinstance(term, Var):
        yield term
    elif isinstance(term, list | tuple | dict):
        for part in term.values() if isinstance(term, dict) else term:
            yield from variables_in(part)
