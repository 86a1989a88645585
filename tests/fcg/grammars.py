"""Small grammars for the tests."""

from pathlib import Path

from spacy_cxg import fcg

SAM = Path(__file__).parents[2] / "examples" / "sam.yml"
SAM_MEANING = 'person(?x), named(?x, "Sam"), cycle(?y), agent(?y, ?x), aspect(?y, routine)'


def written(constructions, **settings):
    return fcg.Grammar.from_dict({"settings": settings, "constructions": constructions})


def word(text, meaning=None, **adds):
    return {"?w": {"form": text, "meaning": meaning or f"{text}(?x)", "adds": adds}}


def exchanged(constructions, **keys):
    """Return OFEF data for {name: (conditional pole, contributing pole, attributes)}."""
    parts = ("conditional-pole", "contributing-pole", "attributes")
    cxns = {
        name: {"name": name, **dict(zip(parts, poles, strict=False))}
        for name, poles in constructions.items()
    }
    return {"cxns": cxns, **keys}


def spelled(pattern, meaning="it"):
    """Return the poles of a construction that takes a stretch of text."""
    form = [["sequence", f'"{pattern}"', "?l", "?r"]]
    return [["?w", {"#meaning": [[meaning, "?l", "?r"]]}, {"#form": form}]], []
