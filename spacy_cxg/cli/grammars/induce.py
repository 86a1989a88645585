"""`spacy cxg induce`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ... import induction
from ...datasets import Corpus, Unit
from ...induction import InductionSettings, report
from .. import options


def induce(
    corpus: options.CorpusPaths,
    lang: Annotated[str, Option("--lang", "-l", help="A spaCy language code, such as en.")],
    output: Annotated[Path, Option("--output", "-o", help="The grammar's folder.")],
    tagger: Annotated[
        str | None,
        Option(
            help="A grammar, a CoNLL-U treebank, a pipeline, or none. By default the language's."
        ),
    ] = None,
    vectors: Annotated[
        str | None, Option(help="A pipeline or a file of vectors. By default they are trained.")
    ] = None,
    classes: Annotated[
        str | None, Option(help="A grammar or a file whose word classes to use.")
    ] = None,
    n_classes: Annotated[
        int | None, Option(help="How many classes. By default it suits the vocabulary.")
    ] = None,
    max_constructions: Annotated[
        int, Option(help="The most constructions to keep.")
    ] = InductionSettings.max_constructions,
    max_slots: Annotated[
        int, Option(help="The most slots in a construction.")
    ] = InductionSettings.max_slots,
    min_sources: Annotated[
        int, Option(help="How many of the files must use a construction regularly.")
    ] = InductionSettings.min_sources,
    min_count: Annotated[
        int, Option(help="The fewest matches of a candidate in one part of the search.")
    ] = InductionSettings.min_count,
    min_association: Annotated[
        float, Option(help="The least ΔP between a pattern and its next slot.")
    ] = InductionSettings.min_association,
    held_out_words: Annotated[
        int, Option(help="The most words to hold out for selection.")
    ] = InductionSettings.held_out_words,
    seed: Annotated[
        int, Option(help="Draws the held-out text and the classes.")
    ] = InductionSettings.seed,
    min_quoted: options.MinQuoted = InductionSettings.min_quoted,
    bom: options.Bom = False,
    meta: options.MetaFile = None,
    unit: Annotated[Unit, Option(help="Use paragraph for hard-wrapped text.")] = Unit.line,
    text_key: options.TextKey = None,
    encoding: options.Encoding = None,
    n_process: options.NProcess = -1,
    ray: options.RayAddress = None,
    keep_work: Annotated[
        bool, Option("--keep-work", help="Keep the stages, to try other settings quickly.")
    ] = False,
) -> None:
    """Learn a grammar from text."""
    grammar = induction.induce(
        Corpus(corpus, unit, encoding, text_key, exclude=report.files_in(output)),
        lang,
        output,
        tagger=tagger,
        classes=classes,
        vectors=vectors,
        meta=options.read_meta(meta),
        n_process=n_process,
        ray=ray,
        keep_work=keep_work,
        bom=bom,
        progress=True,
        n_classes=n_classes,
        max_constructions=max_constructions,
        max_slots=max_slots,
        min_sources=min_sources,
        min_quoted=min_quoted,
        min_count=min_count,
        min_association=min_association,
        held_out_words=held_out_words,
        seed=seed,
    )
    print(report.headline(grammar))
    print(f"Use it with --grammar {output}, and see {output / report.REPORT_NAME}.")
