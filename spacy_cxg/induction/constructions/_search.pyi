import numpy
from numpy.typing import NDArray

def search(
    symbols: NDArray[numpy.int32],
    words: NDArray[numpy.int32],
    opens: NDArray[numpy.uint8],
    closes: NDArray[numpy.uint8],
    min_count: int,
    min_association: float,
    max_slots: int,
    max_word_share: float,
) -> tuple[NDArray[numpy.int32], NDArray[numpy.float64]]: ...
