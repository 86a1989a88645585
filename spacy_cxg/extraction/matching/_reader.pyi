from collections.abc import Callable, Sequence

from ...grammar._rule_tree import RuleTree
from .symbols import WordType

class DocReader:
    def __init__(
        self,
        describe: Callable[[str, bool], WordType],
        tree: RuleTree | None,
        use_doc_tags: bool,
        class_tags: Sequence[str],
    ) -> None: ...
