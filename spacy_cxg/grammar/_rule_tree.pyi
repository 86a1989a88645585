from collections.abc import Iterable, Sequence

FEATURES: tuple[str, ...]
ABSENT: int

class RuleTree:
    def __init__(self, rules: Sequence[tuple[int, Sequence[tuple[int, int]], int]]) -> None: ...
    def __call__(self, words: Iterable[tuple[int, ...]]) -> list[int]: ...
