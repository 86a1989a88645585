"""Telling `spacy package` what a trained pipeline needs."""

from spacy.language import Language
from spacy.util import walk_dict

TORCH_EXTRA = "spacy_cxg[transformers]"


def note_requirements(nlp: Language | None) -> None:
    """spaCy finds this package by itself, but not the extra that brings torch."""
    if nlp is None or TORCH_EXTRA in nlp.meta.get("requirements", ()):
        return
    settings = walk_dict(nlp.config["components"])
    if any(path[-1] == "@architectures" and "spacy-cxg." in name for path, name in settings):
        nlp.meta["requirements"] = [*nlp.meta.get("requirements", ()), TORCH_EXTRA]
