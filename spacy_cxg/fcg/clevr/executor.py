"""Running a program on a scene."""

import operator
from collections.abc import Mapping
from typing import Any

from ...errors import InputError
from ..meanings.terms import shown
from .programs import VALUES, Call, read_program

# The generator's margin: an object must lie this much further along a direction to count.
_MARGIN = 0.2
_BINARY = {
    "union": operator.or_,
    "intersect": operator.and_,
    "equal": operator.eq,
    "less": operator.lt,
    "greater": operator.gt,
}


def execute(program: Any, scene: Mapping[str, Any]) -> bool | int | str | list[int]:
    """Return the answer: a boolean, a count or an attribute's value.

    A program that ends in a set or an object gives the objects' numbers. One whose phrase "the ..."
    fits no object of the scene, or several, has no answer and raises an InputError.
    """
    calls, scene = read_program(program), read_scene(scene)
    results: list[Any] = []
    try:
        for place, call in enumerate(calls):
            inputs = [results[index] for index in call.inputs]
            if call.function == "unique" and len(inputs[0]) != 1:
                raise InputError(
                    f"the question has no answer in this scene: node {place} needs exactly one "
                    f"object, and {len(inputs[0])} fit."
                )
            results.append(_run(call, inputs, scene))
    except (KeyError, IndexError, TypeError) as error:
        raise _format_error(error) from None
    return sorted(results[-1]) if isinstance(results[-1], set) else results[-1]


def read_scene(scene: Mapping[str, Any]) -> dict[str, Any]:
    """Check a scene, and return it with its attributes' values as CLEVR spells them."""
    try:
        numbers = range(len(scene["objects"]))
        for relation, rows in scene.get("relationships", {}).items():
            if not all(number in numbers for row in rows for number in row):
                raise InputError(f"the relation {relation} must list objects' numbers, from 0.")
        return {**scene, "objects": [_tidied(thing) for thing in scene["objects"]]}
    except (AttributeError, KeyError, TypeError) as error:
        raise _format_error(error) from None


def _format_error(error: Exception) -> InputError:
    return InputError(
        f"the scene is not in CLEVR's format ({type(error).__name__}: {error}). It needs "
        "`objects` with their attributes, and `relationships` or `directions`."
    )


def _tidied(thing: dict[str, Any]) -> dict[str, Any]:
    """Normalise an object's values. An unknown one is refused: it would make counts wrong."""
    values = {name: str(thing[name]).strip().lower() for name in VALUES if name in thing}
    for name, value in values.items():
        if value not in VALUES[name]:
            raise InputError(
                f"CLEVR has no {name} {shown(thing[name])}. Use one of {', '.join(VALUES[name])}."
            )
    return {**thing, **values}


def _run(call: Call, inputs: list[Any], scene: Mapping[str, Any]) -> Any:
    name, _, attribute = call.function.partition("_")
    objects = scene["objects"]
    if name in _BINARY:
        return _BINARY[name](*inputs)
    if name == "scene":
        return set(range(len(objects)))
    given = inputs[0]
    if name == "filter":
        return {index for index in given if objects[index][attribute] == call.value}
    if name == "same":
        value = objects[given][attribute]
        return {k for k, other in enumerate(objects) if k != given and other[attribute] == value}
    if name == "relate":
        return _related(scene, str(call.value), given)
    if name == "query":
        return objects[given][attribute]
    return min(given) if name == "unique" else len(given) if name == "count" else bool(given)


def _related(scene: Mapping[str, Any], relation: str, anchor: int) -> set[int]:
    if "relationships" in scene:
        return set(scene["relationships"][relation][anchor])
    direction = scene["directions"][relation]
    reach = [sum(map(operator.mul, thing["3d_coords"], direction)) for thing in scene["objects"]]
    return {index for index, far in enumerate(reach) if far - reach[anchor] > _MARGIN}
