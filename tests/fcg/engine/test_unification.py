from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_cxg.fcg.engine.kernel._kernel import Speller, Unifier, Var
from spacy_cxg.fcg.meanings.terms import is_variable, read_term

TERMS = st.recursive(
    st.sampled_from(["?x", "?y", "?z", "?x", "?y", "a", "b", '"a"', 1]),
    lambda parts: st.tuples(parts) | st.tuples(parts, parts) | st.tuples(parts, parts, parts),
    max_leaves=7,
)


@st.composite
def pairs(draw):
    """Two random terms seldom unify, so the second is the first with some parts replaced."""

    def changed(term):
        if not draw(st.integers(0, 3)):
            return draw(TERMS)
        return tuple(map(changed, term)) if isinstance(term, tuple) else term

    first = draw(TERMS)
    return first, changed(first)


def leaves(term):
    return [leaf for part in term for leaf in leaves(part)] if isinstance(term, tuple) else [term]


def replaced(term, values):
    if isinstance(term, tuple):
        return tuple(replaced(part, values) for part in term)
    return values.get(term, term)


def canonical(term):
    variables = dict.fromkeys(filter(is_variable, leaves(term)))
    return replaced(term, {name: f"?{number}" for number, name in enumerate(variables)})


def robinson(first, second):
    """Remove the first disagreement until there is none."""

    def disagreement(one, other):
        if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
            return next(filter(None, map(disagreement, one, other)), None)
        return None if one == other else (one, other)

    while pair := disagreement(first, second):
        variable, value = pair if is_variable(pair[0]) else pair[::-1]
        if not is_variable(variable) or variable in leaves(value):
            return None
        first, second = replaced((first, second), {variable: value})
    return canonical(first)


def unified(first, second):
    variables = {}
    terms = read_term(
        (first, second), lambda name: variables.setdefault(name, Var(name, -1, len(variables)))
    )
    if (results := Unifier().unified(*terms)) is None:
        return None
    one, other = Speller().spell(results)
    assert one == other
    return canonical(one)


@settings(max_examples=250)
@given(pairs())
@example(("?x", ("a", "?x")))
@example((("?x", "?y"), (("?y",), ("?x",))))
@example(("a", '"a"'))
def test_the_unifier_is_robinsons_and_is_commutative_and_idempotent(pair):
    result = unified(*pair)
    assert result == robinson(*pair) == unified(*pair[::-1])
    assert unified(pair[0], pair[0]) == canonical(pair[0])
    if result is not None:
        assert unified(result, pair[0]) == unified(pair[1], result) == result


@given(pairs(), TERMS)
def test_the_order_of_equations_makes_no_difference(pair, third):
    a, b = pair
    forwards = unified((a, b), (b, third))
    backwards = unified((b, a), (third, b))
    assert (forwards and canonical(forwards[0])) == (backwards and canonical(backwards[0]))


def test_a_failure_leaves_no_binding():
    unifier, x = Unifier(), Var("?x")
    assert unifier.unified((x, 1), (1, 2)) is None
    assert unifier.unified(x, 3) == (3, 3)
