"""Generating CLEVR programs, far deeper and more mixed than the data set's."""

from hypothesis import strategies as st

from spacy_cxg.fcg.clevr.programs import RELATIONS, VALUES

ATTRIBUTES = st.sampled_from(list(VALUES))


def flatten(tree):
    """Turn nested (function, value, *inputs) into CLEVR's list of nodes."""
    program = []

    def add(node):
        function, value, *inputs = node
        inputs = [add(child) for child in inputs]
        program.append(
            {"function": function, "inputs": inputs, "value_inputs": [value] * bool(value)}
        )
        return len(program) - 1

    add(tree)
    return program


@st.composite
def groups(draw, depth):
    source = draw(modifiers(depth - 1)) if depth and draw(st.integers(0, 4)) else ("scene", None)
    for name, values in VALUES.items():
        if draw(st.booleans()):
            source = (f"filter_{name}", draw(st.sampled_from(values)), source)
    return source


@st.composite
def links(draw, depth):
    anchor = ("unique", None, draw(groups(depth)))
    if draw(st.integers(0, 2)):
        return ("relate", draw(st.sampled_from(RELATIONS)), anchor)
    return (f"same_{draw(ATTRIBUTES)}", None, anchor)


@st.composite
def modifiers(draw, depth):
    kind = draw(st.sampled_from(["link", "link", "link", "intersect", "union"]))
    if kind == "link":
        return draw(links(depth))
    part = links(depth) if kind == "intersect" else groups(depth)
    return (kind, None, draw(part), draw(part))


@st.composite
def programs(draw, depth=4):
    kind = draw(st.sampled_from(["count", "exist", "query", "equal", "numbers"]))
    if kind in ("count", "exist"):
        return flatten((kind, None, draw(groups(depth))))
    if kind == "numbers":
        function = draw(st.sampled_from(["equal_integer", "less_than", "greater_than"]))
        return flatten((function, None, *[("count", None, draw(groups(depth))) for _ in "ab"]))
    name = draw(ATTRIBUTES)
    queries = [(f"query_{name}", None, ("unique", None, draw(groups(depth)))) for _ in "ab"]
    return flatten(queries[0] if kind == "query" else (f"equal_{name}", None, *queries))
