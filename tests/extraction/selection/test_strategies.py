import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_cxg.errors import SettingError
from spacy_cxg.extraction import Objective, make_selector
from tests.reference import best_score, depths, score

SPANS = st.tuples(st.integers(0, 10), st.integers(1, 6)).map(lambda p: (p[0], p[0] + p[1]))
CANDIDATES = st.dictionaries(SPANS, st.sampled_from([1.0, 1.1, 1.25, 1.5]), max_size=10).map(
    lambda spans: sorted((*span, concreteness) for span, concreteness in spans.items())
)
WEIGHT = st.sampled_from([0, 0.1, 0.4, 1, 3, 30])
OBJECTIVES = st.just(Objective()) | st.builds(Objective, WEIGHT, WEIGHT, WEIGHT)


def random_candidates(rng, length, share):
    spans = [(start, start + size) for start in range(length) for size in range(3, 7)]
    return [(*span, rng.uniform(1, 1.5)) for span in spans if rng.random() < share]


@settings(max_examples=400)
@given(CANDIDATES, OBJECTIVES)
def test_cond_mc_equals_brute_force(candidates, objective):
    chosen = make_selector("cond_mc", objective)(candidates)
    assert score(candidates, chosen, objective) == pytest.approx(best_score(candidates, objective))


@settings(max_examples=200)
@given(CANDIDATES, OBJECTIVES)
def test_no_overlap_equals_brute_force(candidates, objective):
    chosen = make_selector("no_overlap", objective)(candidates)
    assert max(depths(candidates, chosen), default=1) == 1
    best = best_score(candidates, objective, allow_overlap=False)
    assert score(candidates, chosen, objective) == pytest.approx(best)


@settings(max_examples=300)
@given(CANDIDATES, OBJECTIVES, st.integers(), st.sampled_from([1, 20, 2000]))
def test_annealing_never_beats_cond_mc(candidates, objective, seed, steps):
    annealed = make_selector("annealing", objective, steps, seed)(candidates)
    exact = make_selector("cond_mc", objective)(candidates)
    assert score(candidates, annealed, objective) <= score(candidates, exact, objective) + 1e-9


def test_annealing_finds_most_optima_and_follows_its_seed():
    problems = [random_candidates(random.Random(seed), 10, 0.25) for seed in range(100)]
    optima = [score(problem, make_selector()(problem)) for problem in problems]

    def run(steps, seed):
        return list(map(make_selector("annealing", None, steps, seed), problems))

    def solved(results):
        return sum(
            best - 1e-9 < s for best, s in zip(optima, map(score, problems, results), strict=True)
        )

    assert solved(run(1, 0)) < 20 < 80 < solved(run(2000, 0))
    assert run(50, 1) == run(50, 1) != run(50, 2)


def test_a_chain_long_enough_to_collect_links():
    candidates = random_candidates(random.Random(0), 1500, 0.9)

    @cache
    def best(i, depth):
        """The best score from candidate i on, given the depths of the six tokens from its start."""
        if i == len(candidates):
            return 0.0
        start, end, concreteness = candidates[i]
        step = candidates[i + 1][0] - start if i + 1 < len(candidates) else 0
        under = depth[: end - start]
        gain = under.count(0) - 0.4 * under.count(1) + 0.3 * concreteness / len(candidates)
        taken = tuple(min(d + 1, 2) for d in under) + depth[end - start :]
        return max(
            best(i + 1, depth[step:] + (0,) * step),
            best(i + 1, taken[step:] + (0,) * step) + gain,
        )

    profiles = [(2,) * b + (1,) * (a - b) + (0,) * (6 - a) for a in range(7) for b in range(a + 1)]
    for i in reversed(range(len(candidates))):  # from the end, which keeps the recursion shallow
        for profile in profiles:
            best(i, profile)
    chosen = make_selector()(candidates)
    assert score(candidates, chosen) == pytest.approx(best(0, (0,) * 6), abs=1e-9, rel=0)


def test_ties_go_to_the_earlier_candidate():
    assert make_selector("no_overlap")([(0, 3, 1.0), (1, 4, 1.0)]) == [0]


def test_all_keeps_everything():
    assert make_selector("all")([(0, 3, 1.0), (0, 4, 1.0), (1, 3, 1.0)]) == [0, 1, 2]


@pytest.mark.parametrize("spans", [[(2, 3, 1), (1, 3, 1)], [(2, 2, 1)], [(0, 10**6, 1)]])
def test_malformed_spans_do_not_reach_the_kernel(spans):
    with pytest.raises(ValueError, match="sorted by start"):
        make_selector()(spans)


def test_bad_settings():
    with pytest.raises(SettingError, match="unknown selection 'best'"):
        make_selector("best")
    with pytest.raises(SettingError, match="annealing_steps is 0"):
        make_selector(annealing_steps=0)
    for value in (-0.4, float("nan"), float("inf")):
        with pytest.raises(SettingError, match="overlap_weight is"):
            Objective(overlap_weight=value)
