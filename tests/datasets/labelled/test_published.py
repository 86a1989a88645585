"""Converted and reported records add up to the counts of the public data sets."""

from collections import Counter

import pytest

from spacy_cxg.datasets import Reason, count_labels, read_dataset

# Positive, neutral and negative aspects with a target, then the records skipped for each reason.
ASPECTS = {
    "three_line/rest14_train*": (2164, 637, 807, {}),
    "three_line/rest14_test*": (728, 196, 196, {}),
    "three_line/lap14_train*": (994, 464, 870, {}),
    "three_line/lap14_test*": (341, 169, 128, {}),
    "three_line/rest15_train*": (912, 36, 256, {}),
    "three_line/rest15_test*": (326, 34, 182, {}),
    "three_line/rest16_train*": (1240, 69, 439, {}),
    "three_line/rest16_test*": (469, 30, 117, {}),
    "three_line/twitter_train*": (1561, 3127, 1560, {}),
    "three_line/twitter_test*": (173, 346, 173, {}),
    "*_multilingual/*train_french*": (901, 116, 753, {}),
    "*_multilingual/*test_french*": (364, 69, 285, {}),
    "*_multilingual/*train_spanish*": (1368, 89, 479, {}),
    "*_multilingual/*test_spanish*": (521, 34, 176, {}),
    "*_multilingual/*train_dutch*": (758, 118, 407, {"no_placeholder": 125}),
    "*_multilingual/*test_dutch*": (245, 24, 125, {"no_placeholder": 71}),
    "*_multilingual/*train_turkish*": (770, 111, 504, {}),
    "*_multilingual/*test_turkish*": (94, 6, 46, {"no_placeholder": 1}),
    "mams/train*": (3380, 5042, 2764, {}),
    "mams/val*": (403, 604, 325, {}),
    "mams/test*": (400, 607, 329, {}),
    "semeval2014/Restaurants_Train*": (2164, 633, 805, {"conflict": 91}),
    "semeval2014/Restaurants_Test*": (728, 196, 196, {"conflict": 14}),
    "semeval2014/Laptop_Train*": (987, 460, 866, {"conflict": 45}),
    "semeval2014/Laptops_Test*": (341, 169, 128, {"conflict": 16}),
    "semeval2016/en/*Train*": (1319, 72, 489, {"no_target": 627}),
    "semeval2016/en/*TEST*": (483, 32, 135, {"no_target": 209}),
    "semeval2016/fr/*train*": (901, 116, 753, {"no_target": 760, "empty_text": 69}),
    "semeval2016/fr/*TEST*": (364, 69, 285, {"no_target": 236, "empty_text": 26}),
    "semeval2016/es/*Train*": (1368, 89, 479, {"no_target": 783, "conflict": 1}),
    "semeval2016/es/*TEST*": (521, 34, 176, {"no_target": 341}),
    "semeval2016/nl/*train*": (758, 118, 407, {"no_target": 577}),
    "semeval2016/nl/*TEST*": (245, 24, 125, {"no_target": 219}),
    "semeval2016/tr/*train*": (770, 111, 504, {"no_target": 150, "wrong_offsets": 2}),
    "semeval2016/tr/*TEST*": (104, 6, 49, {"no_target": 13, "wrong_offsets": 1}),
    "germeval2017/dev*": (268, 110, 1002, {"no_target": 1134, "wrong_offsets": 1}),
    "germeval2017/test_syn*": (226, 259, 1677, {"no_target": 1099}),
    "germeval2017/test_dia*": (174, 54, 935, {"no_target": 917, "wrong_offsets": 7}),
}
BINARY, ENTAILMENT = {"0", "1"}, {"entailment", "not_entailment"}
# Rows, labels, and whether a row is a pair.
TABLES = {
    "glue/CoLA/train*": (8551, BINARY, False),
    "glue/CoLA/dev*": (1043, BINARY, False),
    "glue/SST-2/train*": (67349, BINARY, False),
    "glue/SST-2/dev*": (872, BINARY, False),
    "glue/RTE/train*": (2490, ENTAILMENT, True),
    "glue/RTE/dev*": (277, ENTAILMENT, True),
    "glue/STS-B/train*": (5749, set(), True),
    "glue/STS-B/dev*": (1500, set(), True),
    "glue/QNLI/dev*": (5463, ENTAILMENT, True),
    "glue/MRPC/train*": (3668, BINARY, True),
    "glue/MRPC/dev*": (408, BINARY, True),
}
COUNTERFACTUALS = {
    "subtask1_train*": (13000, {"1": 1454, "0": 13000 - 1454}),
    "subtask1_test*": (7000, {"1": 738, "0": 7000 - 738}),
    "subtask2_test*": (1950, {"antecedent": 1950, "consequent": 1950 - 268}),
}


@pytest.fixture
def published(root):
    folder = root.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not at hand")

    def read(pattern):
        [path] = folder.glob(pattern)
        return read_dataset(path)

    return read


@pytest.mark.parametrize("name", ASPECTS)
def test_aspects(published, name):
    dataset = published(f"absa/{name}")
    # Turkish test data has empty targets in place of NULL, and its counts include them.
    left_out = () if name == "semeval2016/tr/*TEST*" else (Reason.no_target,)
    counts = count_labels(dataset.items)
    counts.update(record.label for record in dataset.skipped if record.reason not in left_out)
    reasons = Counter(record.reason.name for record in dataset.skipped)
    assert (counts["positive"], counts["neutral"], counts["negative"], reasons) == ASPECTS[name]


@pytest.mark.parametrize("name", TABLES)
def test_glue(published, name):
    dataset = published(name)
    found = len(dataset.items), set(count_labels(dataset.items)), "second_text" in dataset.columns
    assert (found, dataset.skipped, dataset.format) == (TABLES[name], [], "tsv")


@pytest.mark.parametrize("name", COUNTERFACTUALS)
def test_counterfactuals(published, name):
    dataset = published(f"counterfactual/{name}")
    assert (len(dataset.items), count_labels(dataset.items)) == COUNTERFACTUALS[name]
    assert dataset.skipped == []
