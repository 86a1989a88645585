"""Keeping a parse, and a gold meaning, on a doc."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import check_model_format
from ..fcg import Application, Result
from ..fcg.meanings.notation import as_meaning
from ..fcg.meanings.terms import Meaning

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


def get_parse(doc: Doc, key: str = PARSE_KEY) -> Result | None:
    stored = doc.user_data.get(key)
    return None if stored is None else Result.from_dict(stored)


def set_parse(doc: Doc, result: Result | None, key: str = PARSE_KEY) -> None:
    doc.user_data[key] = None if result is None else result.to_dict()


def get_meaning(doc: Doc) -> Meaning | None:
    """Return the meaning that was set, or else that of a successful parse."""
    if (stored := doc.user_data.get(MEANING_KEY)) is not None:
        check_model_format("this doc's meaning", stored["format_version"], FORMAT_VERSION)
        return as_meaning(stored["predicates"])
    parse = doc.user_data.get(PARSE_KEY)
    return as_meaning(parse["meaning"]) if parse and parse["ok"] else None


def set_meaning(doc: Doc, meaning: Any) -> None:
    doc.user_data[MEANING_KEY] = (
        None
        if meaning is None
        else {"format_version": FORMAT_VERSION, "predicates": as_meaning(meaning)}
    )


def in_tokens(result: Result, doc: Doc) -> Result:
    """Count in the doc's tokens, where the result counts in the grammar's words."""
    words, starts = [token.text for token in doc], [token.idx for token in doc]
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    offsets = list(zip(starts, ends, strict=True))
    if offsets == result.offsets:
        return replace(result, words=words)
    # A question mark that the grammar supplied has no characters, and so no token.
    tokens = [
        range(bisect_right(ends, start), bisect_left(starts, end)) if start < end else ()
        for start, end in result.offsets
    ]

    def converted(places: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(token for place in places for token in tokens[place]))

    applications = [
        Application(name, converted(covers), converted(takes))
        for name, covers, takes in result.applications
    ]
    return replace(result, words=words, offsets=offsets, applications=applications)


def as_spans(result: Result, doc: Doc) -> list[Span]:
    """Return a span for each construction of a solution, from its first token to its last."""
    return [
        Span(doc, covers[0], covers[-1] + 1, label=name)
        for name, covers, _ in (result.applications if result.ok else ())
        if covers
    ]
