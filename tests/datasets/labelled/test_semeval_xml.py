import pytest

from spacy_cxg.errors import InputError
from tests.datasets.labelled.views import aspects, skipped

SEMEVAL_2014 = """<?xml version="1.0" encoding="UTF-8"?>
<sentences>
  <sentence><text>😀 Tea &amp; more tea</text><aspectTerms>
    <aspectTerm term="tea" polarity="negative" from="13" to="16"/>
    <aspectTerm term="tea" polarity=" Positive" from="2" to="6"/>
    <aspectTerm term="more" polarity="conflict" from="8" to="12"/>
    <aspectTerm term="more" polarity="neutral" from="9" to="13"/>
    <aspectTerm term="tea" polarity="neutral" from="13" to="99"/>
    <aspectTerm term="tea" from="13" to="16"/>
  </aspectTerms></sentence>
  <sentence><text>We left.</text></sentence>
  <sentence><text/></sentence>
</sentences>"""


def test_semeval_2014(read):
    dataset = read(SEMEVAL_2014)
    assert aspects(dataset) == ["😀 Tea & more [tea] negative", "😀 [Tea] & more tea positive"]
    assert (dataset.items[1].text, dataset.items[1].marks) == ("We left.", [])
    assert skipped(dataset) == [
        (6, "conflict"),
        (7, "wrong_offsets"),
        (8, "wrong_offsets"),
        (9, "no_label"),
        (12, "empty_text"),
    ]
    assert dataset.skipped[1].detail == "they cover 'ore ', not 'more'"


def test_conflicts_can_be_kept_and_blank_lines_are_counted(read):
    dataset = read("\n\n" + SEMEVAL_2014, keep_conflict=True)
    assert aspects(dataset)[2] == "😀 Tea & [more] tea conflict"
    assert skipped(dataset)[0] == (9, "wrong_offsets")


def test_semeval_2016_keeps_repeats(read):
    dataset = read("""<Reviews><Review><sentences><sentence><text>İçki iyi</text><Opinions>
        <Opinion target="içki" polarity="positive" from="0" to="4"/>
        <Opinion target="içki" polarity="positive" from="0" to="4"/>
        <Opinion target="NULL" polarity="positive" from="5" to="8"/>
        <Opinion target="iyi" polarity="neutral"/>
        </Opinions></sentence></sentences></Review></Reviews>""")
    assert aspects(dataset) == ["[İçki] iyi positive"] * 2 + ["İçki [iyi] neutral"]
    assert skipped(dataset) == [(4, "no_target")]


def test_germeval_has_gaps_and_its_text_comes_last(read):
    dataset = read("""<Documents><Document><Opinions>
        <Opinion target="Bus * spät" polarity="negative" from="4" to="16"/>
        <Opinion target="Bus * spät" polarity="negative" from="4" to="7"/>
        <Opinion target="Bus * spät" polarity="negative" from="8" to="16"/>
        </Opinions><sentiment>neutral</sentiment><text>Der Bus kam spät</text>
        </Document></Documents>""")
    assert aspects(dataset) == ["Der [Bus kam spät] negative", "Der [Bus] kam spät negative"]
    assert skipped(dataset) == [(4, "wrong_offsets")]


def test_the_declared_encoding_is_followed(read):
    content = """<?xml version="1.0" encoding="ISO-8859-9"?>
        <sentence><text>Şiş</text>
        <aspectTerm term="Şiş" polarity="positive" from="0" to="3"/></sentence>"""
    assert aspects(read(content.encode("iso-8859-9"))) == ["[Şiş] positive"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE a [\n<!ENTITY e "x">]><a>&e;</a>', "line 2: the entity &e; is not expanded"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "asset">]><a>&e;</a>', "the entity &e; is not expanded"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a>&nbsp;</a>', "the entity &nbsp; is not expanded"),
        ("<a>" * 101, "line 1: elements nest deeper than the limit of 100"),
        ("\n<a>\n<text>this & that</text></a>", "line 3: the XML is broken"),
        (SEMEVAL_2014[:-20], "line 12: the XML is broken"),
        ("<html><p>Not found</p></html>", "no <sentence> or <Document>"),
        ("<sentence><text>Hi</text></sentence>", "no labelled records"),
        ("<Review>\n<Opinion/></Review>", "line 2: <Opinion> stands outside a sentence"),
        ('<?xml version="1.0" encoding="x-1"?><a/>', "line 1: 'x-1' is not a text encoding"),
    ],
    ids=range(10),
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
