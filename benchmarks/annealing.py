"""How close annealing comes to the optimum that `cond_mc` finds."""

from collections import Counter

import spacy
from measuring import print_table, sentences_from_arguments
from spacy.tokens import Doc

from spacy_cxg.extraction import Objective, make_selector


def score(candidates, chosen):
    weights = Objective()
    depth = Counter(token for i in chosen for token in range(*candidates[i][:2]))
    return (
        weights.coverage_weight * len(depth)
        - weights.overlap_weight * sum(count > 1 for count in depth.values())
        + weights.concreteness_weight * sum(candidates[i][2] for i in chosen) / len(candidates)
    )


def main():
    _, sentences = sentences_from_arguments(__doc__)
    nlp = spacy.blank("en")
    extractor = nlp.add_pipe("cxg_constructions", config={"grammar": "c2xg/en"}).extractor
    problems = [
        candidates
        for words in sentences
        for _, candidates in extractor.sentences(Doc(nlp.vocab, words))
        if candidates
    ]
    optima = [score(problem, make_selector("cond_mc")(problem)) for problem in problems]
    rows = []
    for steps in (200, 2000, 20_000):
        anneal = make_selector("annealing", annealing_steps=steps)
        scores = [score(problem, anneal(problem)) for problem in problems]
        optimal = sum(best - found < 1e-9 for best, found in zip(optima, scores, strict=True))
        shares = optimal / len(problems), sum(scores) / sum(optima)
        rows.append([f"{steps:,}", f"{shares[0]:.1%}", f"{shares[1]:.2%}"])
    print(f"{len(problems):,} sentences with a candidate")
    print_table(["steps", "sentences solved optimally", "share of the optimal score"], rows)


if __name__ == "__main__":
    main()
