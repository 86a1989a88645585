import numpy
from numpy.typing import NDArray

class EditRanker:
    def __init__(
        self,
        profiles: NDArray[numpy.int32],
        slots: NDArray[numpy.int32],
        starts: NDArray[numpy.int32],
    ) -> None: ...
    def edits(self, first: int, second: int) -> int: ...
    def rank(
        self,
        first: int,
        cosines: NDArray[numpy.float32],
        gamma: float,
        nearest: NDArray[numpy.int32],
        semantic: NDArray[numpy.float32],
        edits: NDArray[numpy.int32],
    ) -> None: ...

def add_postings(
    totals: NDArray[numpy.float32],
    owners: NDArray[numpy.int32],
    values: NDArray[numpy.float32],
    weight: float,
) -> None: ...
