"""The view, and the function that makes it."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from spacy.parts_of_speech import NAMES as POS_NAMES
from spacy.strings import StringStore
from spacy.tokens import Doc

from ._forest import phrase_edges
from ._reading import read_parse
from .schemes import VIEW_LABELS


class UniversalView:
    """A doc's parse in Universal Dependencies, with one item for each token.

    head_ids: The heads as an array. A root is its own head.
    dep_ids: The relations, each as `spacy.strings.get_string_id` of its text.
    upos_ids: The parts of speech, likewise.
    converted: Whether the labels were converted from another scheme. It is always False.
    """

    def __init__(
        self,
        strings: StringStore,
        head_ids: NDArray[np.int32],
        dep_ids: NDArray[np.uint64],
        upos_ids: NDArray[np.uint64],
        converted: bool,
    ) -> None:
        self._strings = strings
        self.head_ids = head_ids
        self.dep_ids = dep_ids
        self.upos_ids = upos_ids
        self.converted = converted

    def __len__(self) -> int:
        return len(self.head_ids)

    @cached_property
    def heads(self) -> list[int]:
        """The index of each token's head. A root is its own head."""
        return self.head_ids.tolist()

    @cached_property
    def deps(self) -> list[str]:
        """Each token's relation to its head: `root` for a root, and empty if it is not parsed."""
        return [self.dep_text(dep) for dep in self.dep_ids.tolist()]

    @cached_property
    def upos(self) -> list[str]:
        """Each token's part of speech, or an empty string."""
        return [POS_NAMES[pos] for pos in self.upos_ids.tolist()]

    @cached_property
    def phrase_edges(self) -> NDArray[np.int32]:
        """Every token's `phrase`, as an array with two columns."""
        return phrase_edges(self.head_ids, self.dep_ids, self.upos_ids)

    def dep_text(self, dep_id: int) -> str:
        """Return the relation that an item of `dep_ids` stands for."""
        return VIEW_LABELS.get(dep_id) or self._strings[dep_id]

    def phrase(self, i: int) -> tuple[int, int]:
        """Return the start and end of a token's subtree, without punctuation at its edges."""
        edges = self.phrase_edges
        return edges.item(i, 0), edges.item(i, 1)


def universal(doc: Doc) -> UniversalView:
    """Return a view of a doc's parse. The doc is not changed.

    A parse in UD passes through. So do the labels of `en_core_web_*`, which are not converted.
    Any other scheme, or a doc with no parse, raises an `AnnotationError`.
    """
    return UniversalView(doc.vocab.strings, *read_parse(doc))
