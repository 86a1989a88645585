import gzip
import lzma
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_cxg.errors import InputError, SettingError
from tests.datasets.labelled.views import aspects, skipped

TWICE = "Good $T$ and bad tea\ntea\n1\nGood tea and bad $T$\ntea\nNegative\n"
FOUND = ["Good [tea] and bad tea positive", "Good tea and bad [tea] negative"]


@pytest.mark.parametrize(
    "content",
    [
        TWICE,
        TWICE.rstrip(),
        "\ufeff" + TWICE.replace("\n", " \r\n"),
        "\n" + TWICE.replace("1\n", "+1\n\n"),
        TWICE.encode("utf-16"),
        gzip.compress(TWICE.encode(), mtime=0),
        lzma.compress(TWICE.encode()),
    ],
    ids=range(7),
)
def test_one_term_twice_makes_one_item(read, content):
    dataset = read(content)
    assert (aspects(dataset), len(dataset.items), dataset.skipped) == (FOUND, 1, [])


@pytest.mark.parametrize(
    ("record", "found"),
    [
        ("$T$ , oh $T$\nkim\n0", "[kim] , oh kim neutral"),
        ("-LRB- a -rrb- $T$\npie -LSB- hot -RSB-\n-1", "( a ) [pie [ hot ]] negative"),
        ("👩‍🍳😀 un$T$s\ncake\n1", "👩‍🍳😀 un[cake]s positive"),
        ("Platform $T$\n1\n-1", "Platform [1] negative"),
        ("<b>$T$</b>\ntea\nPOSİTİVE", "<b>[tea]</b> positive"),
    ],
)
def test_placing(read, record, found):
    assert aspects(read(record)) == [found]


def test_bad_records_are_reported_and_shift_no_other(read):
    bad = "A $T$\nb\ngreat\nNo mark\nb\n1\nA $T$\n1\nA $T$\nb\nconflict\nA $T$\nNULL\n0\n"
    dataset = read(bad + TWICE + "Cut $T$\n")
    assert aspects(dataset) == FOUND
    assert skipped(dataset) == [
        (1, "unknown_polarity"),
        (4, "no_placeholder"),
        (7, "incomplete"),
        (9, "conflict"),
        (12, "no_target"),
        (21, "incomplete"),
    ]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(labels=st.lists(st.sampled_from(["1", "0", "-1"]), min_size=2, max_size=5), data=st.data())
def test_a_lost_line_costs_only_its_record(read, labels, data):
    lines = [line for i, label in enumerate(labels) for line in (f"s{i} $T$", f"t{i}", label)]
    read = partial(read, label_map={"0": "neutral"})
    expected = aspects(read("\n".join(lines)))
    lost = data.draw(st.integers(0, len(lines) - 1))
    del lines[lost], expected[lost // 3]
    dataset = read("\n".join(lines))
    assert (aspects(dataset), skipped(dataset)) == (expected, [(lost // 3 * 3 + 1, "incomplete")])


def test_another_scale_needs_names(read):
    content = "A $T$\nb\n0\nC $T$\nd\n2\n"
    with pytest.raises(InputError, match=r"line 4: the polarity '2' is ambiguous.*--label-map"):
        read(content)
    dataset = read(content, label_map={0: "neg", 2: "Great"})
    assert aspects(dataset) == ["A [b] negative", "C [d] great"]


def test_filling_stops_at_the_limit(read):
    with pytest.raises(InputError, match="line 1: the text is longer than the limit"):
        read(f"{'$T$' * 200_000}\n{'a' * 200_000}\n1")


def test_it_has_no_columns(read):
    with pytest.raises(SettingError, match="three-line format holds aspects"):
        read(TWICE, task="classes")


@pytest.mark.parametrize("repeats", [1, 10])
def test_zero_and_one_alone_need_names(read, repeats):
    content = "the $T$\ntea\n1\nthe $T$\nsoup\n0\n" * repeats
    with pytest.raises(InputError, match="line 4: the polarity '0' is ambiguous"):
        read(content)
    found = aspects(read(content, label_map={0: "negative"}))
    assert set(found) == {"the [tea] positive", "the [soup] negative"}
