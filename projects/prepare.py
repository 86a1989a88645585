"""The steps that the projects share. Run in a project's folder, which has its datasets.yml.

convert: Find or fetch one data set's files, and write its train, dev and test sets.
configure: Write its training config.
"""

import argparse
import shutil
import sys
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import srsly
from spacy.tokens import DocBin
from spacy.util import load_config
from weasel.util import download_file, get_checksum

from spacy_cxg import CxGError
from spacy_cxg.cli.options import unquoted
from spacy_cxg.cli.training.convert import convert as convert_file
from spacy_cxg.grammar.core import DEFAULTS
from spacy_cxg.io.output import atomic_write
from spacy_cxg.training.experiments.folds import read_docs, split_folds
from spacy_cxg.training.experiments.runs import RunKeys
from spacy_cxg.training.experiments.variants import override
from spacy_cxg.training.templates import CONFIGS, config_names

ASSETS = Path("assets")
SPLIT_NAMES = ("train", "val", "dev", "dev_matched", "dev_mismatched", "test")
COMPRESSED = ("", ".xz", ".gz", ".bz2")


def convert(dataset, corpus, local):
    files = {
        split: find_local(Path(local), dataset[split]) if local else fetch(dataset, dataset[split])
        for split in ("train", "dev", "test")
        if split in dataset
    }
    for split, file in files.items():
        needs_dev = split == "train" and set(files) == {"train", "test"}
        dev_output = corpus / "dev.spacy" if needs_dev else None
        convert_file(
            str(file),
            corpus / f"{split}.spacy",
            lang=dataset.get("lang", "en"),
            dev_output=dev_output,
        )
    if dataset.get("keep_whole"):
        convert_file(str(files["train"]), corpus / "whole.spacy")
    if "test" not in files:
        parts = split_folds(read_docs(corpus / "train.spacy"), 10, seed=0)
        for split, own in {"dev": parts[:1], "test": parts[1:3], "train": parts[3:]}.items():
            docs = DocBin(docs=[doc for part in own for doc in part])
            with atomic_write(corpus / f"{split}.spacy") as stream:
                stream.write(docs.to_bytes())
            print(f"Of those, {len(docs):,} doc(s) make the {split} set")
    if "note" in dataset:
        print(f"Note: {dataset['note']}")


def find_local(folder, name):
    """The folder may stand for assets/ or for any folder within it."""
    parts = Path(name).parts
    # Many data sets have a train.tsv, so only its own folder may hold it directly.
    is_telling = Path(name).stem not in SPLIT_NAMES or folder.resolve().name == parts[-2]
    for start in range(len(parts) if is_telling else len(parts) - 1):
        for suffix in COMPRESSED:
            if (path := folder.expanduser() / f"{Path(*parts[start:])}{suffix}").is_file():
                return path
    raise CxGError(f"{folder.resolve()} has no {name}. Check vars.local.")


def fetch(dataset, name):
    """Download the asset that is the file or holds it, unless `spacy project assets` has."""
    path, asset = ASSETS / name, ASSETS / dataset.get("archive", name)
    listed = next(a for a in srsly.read_yaml("project.yml")["assets"] if Path(a["dest"]) == asset)
    if not path.is_file() and not asset.is_file():
        download(listed, asset)
    if path == asset:
        check(listed, asset, f"{asset} is not the file at {listed['url']}. Delete it")
    elif not path.is_file():
        unpack(asset, path)
    return path


def download(listed, asset):
    """spaCy's own download would leave a part of the file under the asset's name."""
    asset.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=asset.parent) as scratch:
        partial = Path(scratch, asset.name)
        try:
            download_file(listed["url"], partial)
        except Exception as error:  # The kinds depend on the version's HTTP library.
            raise CxGError(
                f"cannot download {listed['url']} ({error}). Save it as {asset}, or set vars.local."
            ) from error
        check(listed, partial, f"the download of {listed['url']} is cut or changed. Try again")
        partial.replace(asset)


def check(listed, file, problem):
    """`spacy project assets` reports a wrong checksum, but keeps the file and succeeds."""
    if "checksum" in listed and get_checksum(file) != listed["checksum"]:
        raise CxGError(f"wrong checksum: {problem}, or set vars.local to use other data.")


def unpack(archive, path):
    member = path.relative_to(archive.parent).as_posix()
    try:
        with zipfile.ZipFile(archive) as zipped, zipped.open(member) as source:  # noqa: SIM117
            with atomic_write(path) as target:
                shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
        raise CxGError(
            f"{archive}: damaged or cut short ({error}). Delete it, and run this again."
        ) from error


def configure(dataset, corpus, chosen):
    """The project's variables, where set, come before the data set's own values."""
    dataset = {**dataset, **{key: value for key, value in chosen.items() if value}}
    name = dataset["config"]
    file = Path(name) if name.endswith(".cfg") else CONFIGS / f"{name}.cfg"
    if not file.is_file():
        known = ", ".join(config_names())
        raise CxGError(f"there is no config {name!r}. Give a .cfg file, or one of {known}.")
    config = load_config(file)
    config["paths"].update(
        {split: (corpus / f"{split}.spacy").as_posix() for split in ("train", "dev")}
    )
    config["nlp"]["lang"] = dataset.get("lang", "en")
    finder = config["components"]["cxg_constructions"]
    # Any other grammar than the default is a choice, which a data set must not undo.
    if chosen["grammar"] or finder.get("grammar") in (None, DEFAULTS["en"]):
        finder["grammar"] = dataset["grammar"]
    config["vars"].update({key: dataset[key] for key in config["vars"] if key in dataset})
    config["training"]["max_epochs"] = dataset.get("epochs", config["training"]["max_epochs"])
    config["training"]["score_weights"].update(dataset.get("score_weights", {}))
    if "positive_label" in dataset:
        config["initialize"]["components"] = {
            "textcat": {"positive_label": dataset["positive_label"]}
        }
    for change in dataset.get("overrides", "").split():
        override(config, change)
    with atomic_write(corpus / "config.cfg") as stream:
        stream.write(config.to_str(interpolate=False).encode())
    # A grammar or an encoder may change under the same name, and must then be trained on again.
    with atomic_write(corpus / "inputs.txt") as stream:
        stream.write(RunKeys(None).make(config).encode())
    print(f"Wrote {corpus / 'config.cfg'}, from {file.name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["convert", "configure"])
    parser.add_argument("dataset")
    for option in ("--local", "--config", "--encoder", "--grammar", "--overrides"):
        parser.add_argument(option)
    parser.add_argument("--learn-rate", type=float)
    parser.add_argument("--epochs", type=int)
    chosen = vars(parser.parse_args(map(unquoted, sys.argv[1:])))
    described = srsly.read_yaml("datasets.yml")
    datasets, name = described["datasets"], chosen["dataset"]
    try:
        if name not in datasets:
            raise CxGError(f"there is no data set {name!r}. Use one of {', '.join(datasets)}.")
        dataset, corpus = {**described["defaults"], **datasets[name]}, Path("corpus", name)
        if chosen["step"] == "convert":
            convert(dataset, corpus, chosen["local"])
        else:
            configure(dataset, corpus, chosen)
    except CxGError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
