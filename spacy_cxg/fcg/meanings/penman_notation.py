"""Meanings in Penman notation, through the `penman` library.

A variable's node takes its concept from a predicate that has the variable first. A predicate of
two terms whose first has a node is an edge. Other arguments hang on edges named by their place:
`filter(?b, ?a, ?v)` is `(b / filter :2 a :3 v)`.
"""

import re
from itertools import count
from typing import Any

import penman
from penman.models.amr import model as amr_model
from penman.models.noop import model as literal_model

from ...errors import InputError
from .graphs import connected_parts
from .notation import as_meaning, format_predicate, read_atom
from .terms import Meaning, Predicate, Term, TermError, is_string, is_variable, located, shown

MAX_PENMAN_DEPTH = 200

_PLAIN = re.compile(r'[^\s"()/:~#]+')
_BRACKETS = re.compile(r'"(?:[^"\\]|\\.)*"|#.*|[()]|[^\s"()]+|"')
_PLACE = re.compile(r":[0-9]{1,9}")
_TOO_DEEP = f"a Penman graph may be nested {MAX_PENMAN_DEPTH} levels deep at most."


def to_penman(meaning: Any, indent: int | None = -1) -> str:
    """Write a meaning as a Penman graph, or as several if its parts are not connected."""
    predicates = _with_variables(as_meaning(meaning))
    for predicate in predicates:
        if len(predicate) < 2 or not all(map(_is_writable, predicate, count())):
            raise InputError(f"{format_predicate(predicate)} cannot be written in Penman notation.")
    triples = _triples(predicates)
    try:
        graphs = [penman.Graph(part, top=_top(part)) for part in _connected_parts(triples)]
        text = "\n".join(penman.encode(graph, model=amr_model, indent=indent) for graph in graphs)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    _check_brackets(text)
    return text


def _with_variables(meaning: Meaning) -> Meaning:
    """Make variables of the referents of a meaning that has none, such as PyFCG's `boy(b)`."""
    referents = set()
    if not any(is_variable(term) for predicate in meaning for term in predicate):
        named = (p[1] for p in meaning if len(p) == 2 and isinstance(p[1], str))
        referents = {term.lower() for term in named if not is_string(term)}

    def written(term: Term) -> Term:
        if isinstance(term, str) and term.lower() in referents:
            return f"?{term.lower()}"
        return term.lower() if is_variable(term) else term

    return list(dict.fromkeys((p[0], *map(written, p[1:])) for p in meaning))


def _is_writable(term: Term, place: int) -> bool:
    if place and (is_string(term) or type(term) in (int, float)):
        return len(str(term).splitlines()) == 1
    if not isinstance(term, str) or (not place and is_variable(term)) or read_atom(term) != term:
        return False
    return bool(_PLAIN.fullmatch(term.removeprefix(":") if not place else term))


def _triples(predicates: Meaning) -> list[Any]:
    terms = [term for predicate in predicates for term in predicate[1:]]
    taken = {term for term in terms if not is_variable(term)}
    names: dict[str, str] = {}
    for variable in dict.fromkeys(filter(is_variable, terms)):
        name = variable[1:]
        while name in taken or not name[0].isalpha():
            name = "v" + name
        taken.add(name)
        names[variable] = name
    fresh = (name for number in count(1) if (name := f"p{number}") not in taken)
    concepts: dict[str, Predicate] = {}
    for predicate in sorted(predicates, key=len):
        if is_variable(predicate[1]) and predicate[0][0] != ":":
            concepts.setdefault(predicate[1], predicate)

    def written(term: Term) -> str:
        if isinstance(term, str) and not is_string(term):
            return names.get(term, term)
        return format_predicate((term,))[1:-1]

    triples: list[Any] = [(names[v], ":instance", None) for v in names if v not in concepts]
    for predicate in predicates:
        head, first = predicate[:2]
        if concepts.get(first) is predicate:
            node, start = names[first], 2
        elif len(predicate) == 3 and is_variable(first) and not _is_reserved(head):
            triples.append((written(first), ":" + head.lstrip(":"), written(predicate[2])))
            continue
        else:
            node, start = next(fresh), 1
        triples.append((node, ":instance", head.lstrip(":")))
        triples += [(node, f":{k}", written(predicate[k])) for k in range(start, len(predicate))]
    return triples


def _is_reserved(head: str) -> bool:
    """Tell whether, as a role, the name would be read as a place, a concept or an inversion."""
    name = head.lstrip(":")
    if name.isdigit() or name == "instance" or not amr_model.is_role_inverted(f":{name}-of"):
        return True
    return name.endswith("-of") and head[0] != ":"


def _top(triples: list[Any]) -> str:
    targets = {target for _, role, target in triples if role != ":instance"}
    return next((source for source, _, _ in triples if source not in targets), triples[0][0])


def _connected_parts(triples: list[Any]) -> list[list[Any]]:
    nodes = {source for source, _, _ in triples}
    edges = [(one, other) for one, role, other in triples if role != ":instance" and other in nodes]
    groups = connected_parts(nodes, edges)
    parts: dict[int, list[Any]] = {}
    for triple in triples:
        parts.setdefault(id(groups[triple[0]]), []).append(triple)
    return list(parts.values())


def _check_brackets(text: str) -> None:
    """Refuse deep nesting, which penman recurses into, and stray text, which it ignores."""
    depth = 0
    for token in _BRACKETS.findall(text):
        if not depth and token[0] not in "(#":
            raise TermError(f"{shown(token)} stands outside a graph such as (c / cycle)")
        depth += {"(": 1, ")": -1}.get(token, 0)
        if depth > MAX_PENMAN_DEPTH:
            raise InputError(_TOO_DEEP)
    if depth:
        raise TermError("a bracket is not closed")


def from_penman(text: str, role_prefix: str = "", keep_inverted: bool = False) -> Meaning:
    """Read Penman graphs.

    role_prefix: AMR grammars want ":", which gives `:arg0(?e, ?x)`.
    keep_inverted: Leave `:arg0-of` as it is written, as PyFCG does, and do not turn it round.
    """
    if not isinstance(text, str):
        raise InputError(f"a Penman graph is read from a str, not {type(text).__name__}.")
    with located("cannot read the Penman graph: ", InputError):
        _check_brackets(text)
        try:
            graphs = penman.loads(text, model=literal_model if keep_inverted else amr_model)
        except penman.DecodeError as error:
            raise TermError(error.message) from None
        meaning = _predicates([triple for graph in graphs for triple in graph.triples], role_prefix)
        if not meaning:
            raise TermError("it is not a graph such as (c / cycle :agent (p / person))")
    return meaning


def _predicates(triples: list[Any], role_prefix: str) -> Meaning:
    nodes = {source for source, _, _ in triples}

    def term(target: str | None) -> Term:
        if target is None:
            raise TermError("a role has no value")
        return f"?{target}" if target in nodes else read_atom(target)

    places: dict[str, dict[int, Term]] = {}
    for source, role, target in triples:
        if _PLACE.fullmatch(role):
            places.setdefault(source, {})[int(role[1:])] = term(target)
    meaning = []
    for source, role, target in triples:
        if role == ":instance" and target is not None:
            arguments = {1: f"?{source}", **places.get(source, {})}
            meaning.append((target, *(arguments[place] for place in sorted(arguments))))
        elif role == ":instance" and source in places:
            raise TermError(f"the node {source} has arguments but no concept")
        elif role != ":instance" and not _PLACE.fullmatch(role):
            meaning.append((role_prefix + role[1:].lower(), f"?{source}", term(target)))
    return meaning
