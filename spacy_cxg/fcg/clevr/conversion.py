"""Between CLEVR's programs and the grammar's meanings. docs/clevr.md lists how they differ."""

from typing import Any

from ...errors import InputError
from ..meanings.notation import as_meaning, format_predicate
from ..meanings.terms import Meaning, Predicate
from .programs import MAX_FUNCTIONS, Call, Program, as_tree, read_program, write_program

_ARITIES = {
    "get-context": 0,
    **dict.fromkeys(["ask", "unique", "count", "exist"], 1),
    **dict.fromkeys(
        ["bind", "filter", "relate", "same", "query", "equal", "union", "intersect"], 2
    ),
    **dict.fromkeys(["equal-integer", "less-than", "greater-than"], 2),
}
# The inputs of these are worded as noun phrases, so they need a shape, if only `thing`.
_TAKE_NOUNS = ("unique", "count", "exist", "union")


def from_program(program: Any) -> Meaning:
    """Return the meaning of a CLEVR program, ready for `formulate`."""
    calls = as_tree(read_program(program))
    meaning: Meaning = []
    outputs: list[str] = []
    users = {index: call for call in calls for index in call.inputs}

    def add(head: str, *arguments: Any) -> str:
        meaning.append((head, f"?x{len(meaning) + 1}", *arguments))
        return meaning[-1][1]

    for place, (function, inputs, value) in enumerate(calls):
        name, _, attribute = function.partition("_")
        sources = [outputs[index] for index in inputs]
        user = users[place].function if place in users else ""
        if name == "filter":
            output = add("filter", *sources, add("bind", attribute, value))
        elif name == "relate":
            output = add("relate", *sources, add("bind", "relation", value))
        elif name == "query" and user:
            output = sources[0]  # The comparison that uses it names the attribute.
        elif name in ("same", "query"):
            output = add(name, *sources, add("bind", "attribute", attribute))
        elif name == "equal" and attribute != "integer":
            alike = add("same", sources[1], add("bind", "attribute", attribute))
            output = add("equal", sources[0], alike)
        elif name == "intersect":
            output = add("intersect", *reversed(sources))
        else:
            output = add("get-context" if name == "scene" else function.replace("_", "-"), *sources)
        ends_nominal = user in _TAKE_NOUNS or (name == "filter" and not user.startswith("filter"))
        if ends_nominal and function != "filter_shape":
            output = add("filter", output, add("bind", "shape", "thing"))
        outputs.append(output)
    add("ask", outputs[-1])
    return meaning


def to_program(meaning: Any) -> Program:
    """Return the CLEVR program of a meaning that `comprehend` gave, in post-order."""
    makers = _makers(as_meaning(meaning))
    asked = [predicate for predicate in makers.values() if predicate[0] == "ask"]
    if len(asked) != 1:
        raise InputError(f"a CLEVR meaning has one `ask` predicate, and this has {len(asked)}.")
    calls: list[Call] = []
    places: dict[Any, int] = {}
    stack, entered, used = [asked[0][2]], set(), {asked[0][1]}

    def maker(term: Any, head: str | None = None) -> Predicate:
        if term not in makers or (
            makers[term][0] != head if head else makers[term][0] in ("bind", "ask")
        ):
            raise InputError(f"no {head or 'function'} in the meaning gives {term}.")
        used.add(term)
        return makers[term]

    def add(function: str, *inputs: int, value: Any = None) -> int:
        calls.append(Call(function, inputs, value))
        return len(calls) - 1

    while stack:
        head, output, *arguments = maker(stack[-1])
        if head == "equal":
            arguments[1:] = maker(arguments[1], "same")[2:]
        has_value = head in ("filter", "relate", "same", "query", "equal")
        kind, value = maker(arguments.pop(), "bind")[2:] if has_value else (None, None)
        if waiting := [term for term in arguments if term not in places]:
            if output in entered:
                raise InputError(f"{output} depends on itself, so the meaning is not a program.")
            entered.add(output)
            stack += waiting
            continue
        inputs = [places[term] for term in arguments]
        if head == "filter":
            is_noun_only = (kind, value) == ("shape", "thing")
            place = inputs[0] if is_noun_only else add(f"filter_{kind}", *inputs, value=value)
        elif head == "relate":
            place = add("relate", *inputs, value=value)
        elif head == "equal":
            place = add(f"equal_{value}", *[add(f"query_{value}", index) for index in inputs])
        elif has_value:
            place = add(f"{head}_{value}", *inputs)
        else:
            function = "scene" if head == "get-context" else head.replace("-", "_")
            place = add(function, *(reversed(inputs) if head == "intersect" else inputs))
        places[stack.pop()] = place
    if unused := [predicate for term, predicate in makers.items() if term not in used]:
        raise InputError(f"{format_predicate(unused[0])} is no part of what the meaning asks.")
    calls = calls[: places[asked[0][2]] + 1]
    return write_program(as_tree(read_program(write_program(calls))))


def _makers(meaning: Meaning) -> dict[Any, Predicate]:
    """Map each variable to the predicate that has it as its output."""
    if not 0 < len(meaning) <= 4 * MAX_FUNCTIONS:
        raise InputError(
            "the meaning is empty, as a failed parse's is."
            if not meaning
            else f"the meaning has more than {4 * MAX_FUNCTIONS:,} predicates."
        )
    makers = {}
    lowered = (tuple(t.lower() if isinstance(t, str) else t for t in p) for p in meaning)
    for predicate in dict.fromkeys(lowered):
        if _ARITIES.get(predicate[0]) != len(predicate) - 2:
            raise InputError(f"{format_predicate(predicate)} is not a predicate of CLEVR's.")
        if predicate[1] in makers:
            raise InputError(f"two predicates of the meaning give {predicate[1]}.")
        makers[predicate[1]] = predicate
    return makers
