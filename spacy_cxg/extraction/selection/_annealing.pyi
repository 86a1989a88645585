from ._selectors import Selector

class AnnealingSelector(Selector):
    def __init__(
        self, coverage: float, overlap: float, concreteness: float, steps: int, seed: int
    ) -> None: ...
