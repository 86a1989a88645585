"""The network by its definitions, pair by pair."""

from collections import Counter
from math import hypot


def covers(general, specific):
    return general.slot in specific


def is_match(a, b):
    return covers(a, b) or covers(b, a) or (a.word_class != "" and a.word_class == b.word_class)


def edits(first, second):
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        above, row = row, [i]
        for j, b in enumerate(second, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (not is_match(a, b))))
    return row[-1]


def is_instance(general, specific):
    return len(general) == len(specific) and all(map(covers, general, specific))


def is_subpart(part, whole):
    part, whole = ([profile.slot for profile in profiles] for profiles in (part, whole))
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))


def links(constructions, is_linked):
    pairs = {
        (i, j)
        for i, a in enumerate(constructions)
        for j, b in enumerate(constructions)
        if i != j and is_linked(a, b)
    }
    between = range(len(constructions))
    return {(i, j, not any({(i, m), (m, j)} <= pairs for m in between)) for i, j in pairs}


def class_distance(first, second):
    a, b = (
        Counter([p.word_class or p.slot for p in own] + [p.tag for p in own if p.tag])
        for own in (first, second)
    )
    return 1 - sum(a[key] * b[key] for key in a) / hypot(*a.values()) / hypot(*b.values())
