"""CLEVR's functional programs: their functions, and checking one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...errors import InputError
from ..meanings.terms import shown

MAX_FUNCTIONS = 5_000

VALUES = {
    "size": ("small", "large"),
    "color": ("gray", "red", "blue", "green", "brown", "purple", "cyan", "yellow"),
    "material": ("rubber", "metal"),
    "shape": ("cube", "sphere", "cylinder"),
}
RELATIONS = ("left", "right", "front", "behind")

Program = list[dict[str, Any]]


class Signature(NamedTuple):
    inputs: tuple[str, ...]
    output: str
    values: tuple[str, ...] = ()


FUNCTIONS = {
    "scene": Signature((), "set"),
    "unique": Signature(("set",), "object"),
    "relate": Signature(("object",), "set", RELATIONS),
    "union": Signature(("set", "set"), "set"),
    "intersect": Signature(("set", "set"), "set"),
    "count": Signature(("set",), "integer"),
    "exist": Signature(("set",), "boolean"),
    "equal_integer": Signature(("integer", "integer"), "boolean"),
    "less_than": Signature(("integer", "integer"), "boolean"),
    "greater_than": Signature(("integer", "integer"), "boolean"),
    **{f"filter_{name}": Signature(("set",), "set", values) for name, values in VALUES.items()},
    **{f"same_{name}": Signature(("object",), "set") for name in VALUES},
    **{f"query_{name}": Signature(("object",), name) for name in VALUES},
    **{f"equal_{name}": Signature((name, name), "boolean") for name in VALUES},
}


class Call(NamedTuple):
    function: str
    inputs: tuple[int, ...]
    value: str | None


def read_program(program: Any) -> list[Call]:
    """Check a program. The generator's own keys, `type` and `side_inputs`, are read as well."""
    if not isinstance(program, list | tuple) or not 0 < len(program) <= MAX_FUNCTIONS:
        raise InputError(
            f"a program must be a list of 1 to {MAX_FUNCTIONS:,} functions, not {shown(program)}."
        )
    calls: list[Call] = []
    for place, node in enumerate(program):
        name = node.get("function", node.get("type")) if isinstance(node, Mapping) else None
        where = f"node {place} of the program"
        if not isinstance(name, str) or name not in FUNCTIONS:
            raise InputError(f"{where}: CLEVR has no function {shown(name or node)}.")
        signature, inputs = FUNCTIONS[name], node.get("inputs", ())
        values = node.get("value_inputs", node.get("side_inputs", ()))
        if not isinstance(inputs, list | tuple) or not all(
            type(index) is int and 0 <= index < place for index in inputs
        ):
            raise InputError(f"{where}: inputs must be a list of the numbers of earlier nodes.")
        given = tuple(FUNCTIONS[calls[index].function].output for index in inputs)
        if given != signature.inputs:
            raise InputError(
                f"{where}: {name} takes ({', '.join(signature.inputs)}), not ({', '.join(given)})."
            )
        if (
            not isinstance(values, list | tuple)
            or len(values) != bool(signature.values)
            or (values and values[0] not in signature.values)
        ):
            wanted = f"one of {', '.join(signature.values)}" if signature.values else "no value"
            is_one = isinstance(values, list | tuple) and len(values) == 1
            found = shown(values[0] if is_one else values)
            raise InputError(f"{where}: {name} takes {wanted}, not {found}.")
        calls.append(Call(name, tuple(inputs), values[0] if values else None))
    return calls


def as_tree(calls: list[Call]) -> list[Call]:
    """List the last call's tree in post-order. A call that two others use is repeated."""
    ordered: list[Call] = []
    finished: list[int] = []
    stack = [(len(calls) - 1, False)]
    while stack:
        place, has_inputs = stack.pop()
        call = calls[place]
        if not has_inputs:
            stack += [(place, True), *((index, False) for index in reversed(call.inputs))]
            continue
        inputs = [finished.pop() for _ in call.inputs]
        finished.append(len(ordered))
        ordered.append(call._replace(inputs=tuple(reversed(inputs))))
        if len(ordered) > MAX_FUNCTIONS:
            raise InputError(f"as a tree, the program has more than {MAX_FUNCTIONS:,} functions.")
    return ordered


def write_program(calls: list[Call]) -> Program:
    return [
        {"function": name, "inputs": list(inputs), "value_inputs": [value] if value else []}
        for name, inputs, value in calls
    ]


def same_program(first: Any, second: Any) -> bool:
    """Compare two programs as trees, whatever the order of their nodes."""
    return as_tree(read_program(first)) == as_tree(read_program(second))
