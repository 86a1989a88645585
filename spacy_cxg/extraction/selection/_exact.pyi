from ._selectors import Selector

class ExactSelector(Selector):
    def __init__(
        self, coverage: float, overlap: float, concreteness: float, allow_overlap: bool
    ) -> None: ...
