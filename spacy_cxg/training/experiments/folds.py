"""Cross-validated ensembles of a text classifier, and pseudo-labelling with them."""

import random
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import FILE_TYPE, walk_corpus
from spacy.vocab import Vocab
from thinc.api import Config

from ...datasets.labelled.splitting import wording
from ...errors import InputError, SettingError
from ...io.tables import markdown
from ...jobs.workspace import Workspace
from ...pipeline.scorers import score_textcat
from .runs import RUNS_FOLDER, RunKeys, Scores, data_files, data_path, train_best, with_settings
from .tables import percentages, spread

Cats = dict[str, float]


@dataclass(frozen=True)
class Round:
    """The test scores of each fold's model, and of the mean of their probabilities."""

    folds: list[Scores]
    ensemble: Scores
    n_pseudo_labelled: int


def crossvalidate(
    config: Config,
    output: Path,
    *,
    test: Path,
    folds: int = 10,
    pseudo_rounds: int = 0,
    threshold: float = 0.9,
    code: Path | None = None,
    gpu_id: int = -1,
    report: Callable[[str], None] = lambda message: None,
) -> list[Round]:
    """Train one model for each fold, which is its dev set. Recorded runs are skipped.

    Each round of pseudo-labelling adds to every training set the test texts on which the last
    round's models agree, with their label. The test set's own labels are used only to score.
    """
    if folds < 2 or pseudo_rounds < 0 or not 0 <= threshold <= 1:
        raise SettingError("give 2 or more folds, 0 or more rounds, and a threshold from 0 to 1.")
    train = data_path(config, "train")
    for path in (train, test):
        data_files(path)  # Raises if there is none.
    train_docs, test_docs = read_docs(train), read_docs(test)
    if not all(_label(doc.cats) for doc in [*train_docs, *test_docs]):
        raise InputError(f"each doc of {train} and {test} needs exactly one class in doc.cats.")
    parts = split_folds(train_docs, folds, config.interpolate()["training"].get("seed") or 0)
    texts = [doc.text for doc in test_docs]
    workspace, keys = Workspace(output / RUNS_FOLDER), RunKeys(code)
    # Each fold is its own dev set, so the config's dev set must not change the keys.
    config = with_settings(config, paths={"dev": None})
    rounds: list[Round] = []
    added: list[Doc] = []
    for number in range(pseudo_rounds + 1):
        predictions = []
        for fold, dev_docs in enumerate(parts):
            report(f"Round {number + 1} of {pseudo_rounds + 1}, fold {fold + 1} of {folds}")
            rest = [doc for part in parts if part is not dev_docs for doc in part]
            file = f"round-{number}-fold-{fold}.json"
            least = threshold if number else None  # The first round has no pseudo-labels.
            key = keys.make(config, train, test, fold=fold, folds=folds, threshold=least)
            results = workspace.load_record(file, key)
            if results is None:
                results = {"cats": _predict(config, rest + added, dev_docs, texts, gpu_id)}
                workspace.save_record(file, key, results)
            predictions.append(results["cats"])
        by_doc = list(zip(*predictions, strict=True))
        scores = [_score(test_docs, cats) for cats in predictions]
        rounds.append(Round(scores, _score(test_docs, list(map(_mean, by_doc))), len(added)))
        added = pseudo_label(test_docs, by_doc, threshold)
    return rounds


def table(rounds: Sequence[Round], metrics: Sequence[str]) -> str:
    """Return a Markdown table of test scores."""
    rows = [["model", "pseudo-labelled texts", *metrics]]
    for round_ in rounds:
        for name, runs in (("one fold", round_.folds), ("ensemble", [round_.ensemble])):
            cells = [spread(percentages(runs, metric)) for metric in metrics]
            rows.append([name, f"{round_.n_pseudo_labelled:,}", *cells])
    return f"{markdown(rows)}\n\nPercent on the test set, {len(rounds[0].folds)} folds.\n"


def read_docs(path: str | Path) -> list[Doc]:
    """Read a .spacy file, or a folder of them. Like spaCy's corpus, leave out empty docs."""
    vocab = Vocab()
    files = walk_corpus(path, FILE_TYPE)
    return [doc for file in files for doc in DocBin().from_disk(file).get_docs(vocab) if len(doc)]


def split_folds(docs: Sequence[Doc], folds: int, seed: int) -> list[list[Doc]]:
    """Divide docs into folds with balanced classes. Docs with the same wording stay together.

    scikit-learn's StratifiedGroupKFold takes 50 times as long: half a minute for 100,000 texts.
    """
    by_wording: dict[str, list[Doc]] = {}
    for doc in docs:
        by_wording.setdefault(wording(doc.text), []).append(doc)
    groups = list(by_wording.values())
    if len(groups) < folds:
        raise InputError(f"there are {len(groups)} distinct texts for {folds} folds. Use fewer.")
    random.Random(seed).shuffle(groups)
    groups.sort(key=lambda group: _label(group[0].cats) or "")
    return [[doc for group in groups[fold::folds] for doc in group] for fold in range(folds)]


def pseudo_label(
    docs: Sequence[Doc], predictions: Sequence[Sequence[Cats]], threshold: float
) -> list[Doc]:
    """Return labelled copies of the docs on which all models agree, and are sure on average."""
    labelled = []
    for doc, votes in zip(docs, predictions, strict=True):
        mean = _mean(votes)
        best = max(mean, key=mean.__getitem__)
        if mean[best] >= threshold and all(cats[best] == max(cats.values()) for cats in votes):
            words, spaces = [t.text for t in doc], [bool(t.whitespace_) for t in doc]
            labelled.append(Doc(doc.vocab, words, spaces))
            labelled[-1].cats = {label: float(label == best) for label in mean}
    return labelled


def _predict(
    config: Config, train: Iterable[Doc], dev: Iterable[Doc], texts: list[str], gpu_id: int
) -> list[Cats]:
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: str(Path(folder, f"{name}.spacy")) for name in ("train", "dev")}
        DocBin(docs=train).to_disk(paths["train"])
        DocBin(docs=dev).to_disk(paths["dev"])
        nlp = train_best(with_settings(config, paths=paths), Path(folder, "model"), gpu_id)
    return [doc.cats for doc in nlp.pipe(texts)]


def _score(docs: Sequence[Doc], predictions: Sequence[Cats]) -> Scores:
    examples = []
    for doc, cats in zip(docs, predictions, strict=True):
        examples.append(Example(Doc(doc.vocab), doc))
        examples[-1].predicted.cats = cats
    return score_textcat(examples, labels=list(predictions[0]))


def _mean(votes: Sequence[Cats]) -> Cats:
    return {label: sum(cats[label] for cats in votes) / len(votes) for label in votes[0]}


def _label(cats: Cats) -> str | None:
    chosen = [label for label, value in cats.items() if value == 1]
    return chosen[0] if len(chosen) == 1 and sum(cats.values()) == 1 else None
