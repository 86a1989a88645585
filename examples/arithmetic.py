"""Prints random questions for arithmetic.yml with their meanings: arithmetic.py COUNT SEED"""

import json
import random
import sys

WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
SUM, TERM, FACTOR, POWER, BASE = range(5)
# The wording, the phrase's own rank, and the least rank of each part that needs no brackets.
OPERATORS = {
    "add": ("{} plus {}", SUM, [SUM, TERM]),
    "subtract": ("{} minus {}", SUM, [SUM, TERM]),
    "multiply": ("{} times {}", TERM, [TERM, FACTOR]),
    "divide": ("{} over {}", TERM, [TERM, FACTOR]),
    "negate": ("minus {}", FACTOR, [POWER]),
    "square": ("{} squared", POWER, [BASE]),
}


def expression(rng, operators, least_rank, meaning):
    """Return the words and the variable of an expression, and add its predicates to `meaning`."""
    if not operators:
        number = rng.randint(1, len(WORDS))
        meaning.append(["number", f"?x{len(meaning)}", number])
        return WORDS[number - 1], meaning[-1][1]
    name = rng.choice(list(OPERATORS))
    wording, rank, ranks = OPERATORS[name]
    first = rng.randrange(operators) if len(ranks) == 2 else operators - 1
    sizes = [first, operators - 1 - first]
    parts = [expression(rng, sizes[k], least, meaning) for k, least in enumerate(ranks)]
    meaning.append([name, f"?x{len(meaning)}", *(variable for _, variable in parts)])
    text = wording.format(*(words for words, _ in parts))
    return (text if rank >= least_rank else f"({text})"), meaning[-1][1]


def examples(count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        meaning = []
        text, variable = expression(rng, rng.randint(2, 8), SUM, meaning)
        yield {"utterance": f"What is {text}?", "meaning": [*meaning, ["ask", variable]]}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    for example in examples(int(sys.argv[1]), int(sys.argv[2])):
        print(json.dumps(example))
