import numpy
import spacy

from spacy_cxg.display.text.predictions import aspects_of
from spacy_cxg.pipeline.aspect_scores import set_scores


def test_an_aspect_shows_its_own_scores_after_its_group_is_edited():
    doc = spacy.blank("en")("tea and pie")
    doc.spans["aspects"] = [doc[0:1], doc[2:3]]
    set_scores(doc, "aspects", ["positive", "negative"], numpy.array([[0.75, 0.25], [0.0, 1.0]]))
    group = doc.spans["aspects"]
    group[0], group[1] = doc[2:3], doc[1:2]
    shown = {aspect.text: aspect.scores for aspect in aspects_of(doc, "aspects", range(3))}
    assert shown == {"pie": [("positive", 0.0), ("negative", 1.0)], "and": []}
