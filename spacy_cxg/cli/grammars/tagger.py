"""`spacy cxg tagger`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ...datasets.corpus_files import CorpusFile
from ...datasets.languages import load_pipeline
from ...errors import SettingError
from ...grammar import load_grammar
from ...grammar.loading import is_saved_grammar
from ...induction import InductionSettings, learn_tagger
from ...induction.tagger.learning import accuracy
from ...induction.tagger.treebanks import read_treebank, treebank_files
from ...io.text import StrPath, real_path
from ..options import Encoding, MetaFile, MinQuoted, NProcess, read_meta
from ..reporting import note


def tagger(
    lang: Annotated[str, Option("--lang", "-l", help="A spaCy language code, such as en.")],
    output: Annotated[Path, Option("--output", "-o", help="The tagger's folder.")],
    treebank: Annotated[
        list[str] | None, Argument(metavar="TREEBANK", help="CoNLL-U files or folders.")
    ] = None,
    model: Annotated[
        str | None, Option(help="Learn from this pipeline's tags for --text instead.")
    ] = None,
    text: Annotated[
        list[str] | None, Option(help="A file or folder of plain text, for a larger lexicon.")
    ] = None,
    test: Annotated[str | None, Option(help="A CoNLL-U file to report the accuracy on.")] = None,
    min_quoted: MinQuoted = InductionSettings.min_quoted,
    meta: MetaFile = None,
    encoding: Encoding = None,
    n_process: NProcess = -1,
) -> None:
    """Learn a rule tagger from a treebank or a pipeline."""
    if bool(treebank) == bool(model):
        raise SettingError("name either CoNLL-U files, or a pipeline (--model) and text (--text).")
    if is_saved_grammar(output) and len(load_grammar(output)):
        raise SettingError(f"{output}: it holds a grammar. Choose another folder for the tagger.")
    if output.exists() and not output.is_dir() and not is_saved_grammar(output):
        raise SettingError(f"{output}: it is a file. Choose a folder for the tagger.")
    test_files = treebank_files(test, encoding) if test else []
    held_out = read_treebank(test_files, encoding)
    grammar = learn_tagger(
        load_pipeline(model) if model else _without(treebank or [], test_files, encoding),
        lang,
        text,
        encoding=encoding,
        meta=read_meta(meta),
        min_quoted=min_quoted,
        n_process=n_process,
        progress=True,
    )
    grammar.to_disk(output)
    assert grammar.tagger is not None
    print(f"{len(grammar.tagger.lexicon):,} words and {len(grammar.tagger.rules):,} rules.")
    if held_out:
        right, total = accuracy(grammar.tagger, held_out, grammar.lang)
        print(f"Accuracy on {total:,} lower-cased words: {right / total:.2%}")
    print(f"Use it with `induce --tagger {output}`, or with `#! base: {output}` in a pattern file.")


def _without(treebank: list[str], test: list[CorpusFile], encoding: str | None) -> list[StrPath]:
    """Leave out the test set, which a treebank's folder holds too: it would inflate the score."""
    tested = {real_path(file.path) for file in test}
    paths = []
    for file in treebank_files(treebank, encoding):
        if real_path(file.path) in tested:
            note(f"{file.path} is the test set, so the tagger does not learn from it.")
        else:
            paths.append(file.path)
    if not paths:
        raise SettingError("the test set is the whole treebank. Name another file (--test).")
    return paths
