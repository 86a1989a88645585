import numpy as np
from numpy.typing import NDArray

def phrase_edges(
    heads: NDArray[np.int32], deps: NDArray[np.uint64], upos: NDArray[np.uint64]
) -> NDArray[np.int32]: ...
