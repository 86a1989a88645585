from collections.abc import Iterable, Sequence

import numpy
from numpy.typing import NDArray

FEATURES: tuple[str, ...]
ABSENT: int

class RuleTree:
    def __init__(self, rules: Sequence[tuple[int, Sequence[tuple[int, int]], int]]) -> None: ...
    def __call__(self, words: Iterable[tuple[int, ...]]) -> list[int]: ...
    def tag_text(
        self, types: NDArray[numpy.int32], text: NDArray[numpy.int32]
    ) -> NDArray[numpy.int8]: ...
