"""Meanings as text: `person(?x), named(?x, "Sam")`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ...errors import InputError
from .terms import (
    MAX_WRITTEN_NESTING,
    Meaning,
    Predicate,
    Term,
    TermError,
    is_string,
    located,
    read_term,
    shown,
)

_QUOTED = r'"(?:[^"\\]|\\.)*"'
# As in Lisp, bars enclose a symbol that would otherwise be read as something else.
_BARRED = re.compile(r"\|((?:[^|\\]|\\.)+)\|", re.DOTALL)
_BARE = re.compile(r'[^\s,()"]+')
_TOKEN = re.compile(rf'{_QUOTED}|[()]|(?:\|(?:[^|\\]|\\.)+\||{_BARE.pattern})\(?|"', re.DOTALL)
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?(e[-+][0-9]{2,3})?")


def format_predicate(predicate: Predicate) -> str:
    """Write one predicate as `name(argument, argument)`."""
    if not predicate or not isinstance(predicate[0], str) or is_string(predicate[0]):
        return f"({', '.join(map(_format_term, predicate))})"
    return f"{_format_term(predicate[0])}({', '.join(map(_format_term, predicate[1:]))})"


def format_predicates(meaning: Iterable[Predicate], separator: str = "\n") -> str:
    """Write a meaning as `name(a, b)`, with `separator` between its predicates."""
    return separator.join(_format_term(predicate) for predicate in meaning)


def _format_term(term: Term) -> str:
    if isinstance(term, list | tuple):
        return format_predicate(tuple(term))
    if is_string(term):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", term[1:-1]) + '"'
    if not isinstance(term, str):
        return "t" if term is True else "nil" if term is None or term is False else str(term)
    if _BARE.fullmatch(term) and term[0] != "|" and not _NUMBER.fullmatch(term):
        return term
    return "|" + re.sub(r"[|\\]", r"\\\g<0>", term) + "|"


def read_atom(token: str) -> Term:
    """Read a string, a number or a symbol."""
    if token[0] == '"':
        return '"' + re.sub(r'\\(["\\])', r"\1", token[1:-1]) + '"'
    if barred := _BARRED.fullmatch(token):
        return re.sub(r"\\([|\\])", r"\1", barred[1])
    if number := _NUMBER.fullmatch(token):
        return float(token) if number[2] or number[3] else int(token)
    return token


def parse_predicates(text: str) -> Meaning:
    """Read `name(a, b)` or Lisp's `(name a b)`. Commas and line breaks are optional."""
    if not isinstance(text, str):
        raise InputError(f"predicates are read from a str, not {type(text).__name__}.")
    with located("cannot read the meaning: ", InputError):
        return read_predicates(text)


def read_predicates(text: str) -> Meaning:
    stack: list[list[Term]] = [[]]
    for token in _TOKEN.findall(text):
        if token == '"':
            raise TermError("a string has no closing quotation mark")
        if token[-1] == "(":
            if len(stack) > MAX_WRITTEN_NESTING:
                raise TermError(f"brackets are nested more than {MAX_WRITTEN_NESTING} levels deep")
            stack.append([read_atom(token[:-1])] if len(token) > 1 else [])
        elif token == ")":
            if len(stack) == 1:
                raise TermError("a closing bracket has no opening one")
            closed = tuple(stack.pop())
            stack[-1].append(closed)
        else:
            stack[-1].append(read_atom(token))
    if len(stack) > 1:
        raise TermError("a bracket is not closed")
    predicates = stack[0]
    # Babel prints a meaning as one list of lists.
    if len(predicates) == 1 and predicates[0] and all(type(p) is tuple for p in predicates[0]):
        predicates = list(predicates[0])
    for predicate in predicates:
        if not isinstance(predicate, tuple) or not predicate:
            raise TermError(f"{shown(predicate)} is not a predicate. Write one as name(?x, ?y)")
    return predicates


def as_meaning(meaning: Any) -> Meaning:
    """Check a caller's meaning, given as predicates or as their text, and return a copy."""
    if isinstance(meaning, str):
        meaning = parse_predicates(meaning)
    if not isinstance(meaning, Iterable) or isinstance(meaning, Mapping | bytes):
        raise InputError(f"a meaning must be a list of predicates, not {shown(meaning)}.")
    predicates = []
    for number, predicate in enumerate(meaning, 1):
        try:
            if not isinstance(predicate, list | tuple) or not predicate:
                raise TermError(f"it must be a list of terms, not {shown(predicate)}")
            if not all(type(term) is str and term.strip() for term in predicate):
                read_term(predicate, str)
                predicate = _nested_tuples(predicate)
        except TermError as error:
            raise InputError(f"predicate {number} of the meaning: {error}.") from None
        predicates.append(tuple(predicate))
    return predicates


def _nested_tuples(term: Term) -> Term:
    if isinstance(term, Mapping):
        raise TermError("a term cannot be a mapping")
    if term is None or isinstance(term, bool):
        return "t" if term else ()
    return tuple(map(_nested_tuples, term)) if isinstance(term, list | tuple) else term
