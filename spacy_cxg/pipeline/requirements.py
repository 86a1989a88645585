"""Telling `spacy package` what a trained pipeline needs."""

from spacy.language import Language
from spacy.util import walk_dict

TORCH_EXTRA = "spacy_cxg[transformers]"


def note_requirements(nlp: Language | None) -> None:
    """List the extra that brings torch in the meta. spaCy finds only the package itself."""
    if nlp is None or TORCH_EXTRA in nlp.meta.get("requirements", ()):
        return
    settings = walk_dict(nlp.config["components"])
    names = [name for path, name in settings if path[-1] == "@architectures"]
    # The search heuristics need torch only for training.
    if any("spacy-cxg." in name and "SearchHeuristics" not in name for name in names):
        nlp.meta["requirements"] = [*nlp.meta.get("requirements", ()), TORCH_EXTRA]
