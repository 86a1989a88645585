"""Keeping a parse, and a gold meaning, on a doc.

Every pipeline imports this module, so `fcg` is imported only when an attribute is used.
"""

from functools import partial
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ...io.versions import check_version

if TYPE_CHECKING:
    from ...fcg import Result
    from ...fcg.meanings.terms import Meaning

FORMAT_VERSION = 1
PARSE_KEY, MEANING_KEY, TRACES_KEY = "cxg_parse", "cxg_meaning", "cxg_traces"


def register_parse_extensions(key: str = PARSE_KEY) -> None:
    """Add the attributes, leaving alone any of the same name that another package set."""
    if not Doc.has_extension(key):
        Doc.set_extension(
            key, getter=partial(get_parse, key=key), setter=partial(set_parse, key=key)
        )
    if not Doc.has_extension(MEANING_KEY):
        Doc.set_extension(MEANING_KEY, getter=get_meaning, setter=set_meaning)


def get_parse(doc: Doc, key: str = PARSE_KEY) -> "Result | None":
    from ...fcg import Result

    stored = doc.user_data.get(key)
    return None if stored is None else Result.from_dict(stored)


def set_parse(doc: Doc, result: "Result | None", key: str = PARSE_KEY) -> None:
    doc.user_data[key] = None if result is None else result.to_dict()


def get_meaning(doc: Doc) -> "Meaning | None":
    """Return the meaning that was set, or else that of a successful parse."""
    from ...fcg.meanings.notation import as_meaning

    if (stored := doc.user_data.get(MEANING_KEY)) is not None:
        check_version("this doc's meaning", stored["format_version"], FORMAT_VERSION)
        return as_meaning(stored["predicates"])
    parse = doc.user_data.get(PARSE_KEY)
    return as_meaning(parse["meaning"]) if parse and parse["ok"] else None


def set_meaning(doc: Doc, meaning: Any) -> None:
    from ...fcg.meanings.notation import as_meaning

    doc.user_data[MEANING_KEY] = (
        None
        if meaning is None
        else {"format_version": FORMAT_VERSION, "predicates": as_meaning(meaning)}
    )
