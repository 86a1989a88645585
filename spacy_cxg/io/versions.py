"""The version that every stored format carries."""

from ..errors import CxGError, ModelError


def check_version(name: str, stored: int, known: int, error: type[CxGError] = ModelError) -> None:
    """Refuse what a later release wrote. `name` says what it is, such as "the grammar"."""
    if stored > known:
        raise error(
            f"{name} has format version {stored}, from a newer spacy_cxg; this one reads up to "
            f"version {known}. Upgrade spacy_cxg."
        )
