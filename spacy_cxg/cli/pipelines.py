"""Building the pipeline that a command's options describe."""

from typing import Any, cast

from spacy.language import Language

from ..datasets.languages import blank_pipeline, load_pipeline
from ..datasets.texts import MAX_DOC_CHARS
from ..errors import SettingError
from ..grammar import Grammar, load_grammar
from ..grammar.grammar import ANY_LANGUAGE
from ..pipeline import ConstructionFinder
from ..pipeline.extensions import SPANS_KEY

_DEFAULT_LANGUAGE = "en"


def build_pipeline(
    lang: str | None,
    source: Grammar | str | None,
    model: str | None,
    sentences: bool,
    config: dict[str, Any],
) -> tuple[Language, ConstructionFinder]:
    """Return a blank pipeline or the model, and its `cxg_constructions`.

    A model that has the component keeps its grammar and settings, but for those that are given.
    """
    if config.get("tags") == "doc" and not model:
        raise SettingError(
            "--tags doc needs a pipeline that assigns parts of speech. "
            "Name one: --model en_core_web_sm"
        )
    lang = lang and lang.lower()
    nlp = load_pipeline(model) if model else None
    if nlp and lang and lang != nlp.lang:
        raise SettingError(f"the model's language is {nlp.lang!r}, not {lang!r}. Drop --lang.")
    grammar = load_grammar(source, lang) if isinstance(source, str) else source
    if nlp is None:
        if not lang and grammar is not None and grammar.lang != ANY_LANGUAGE:
            lang = grammar.lang
        nlp = _blank(lang or _DEFAULT_LANGUAGE)
    if sentences and "sentencizer" not in nlp.pipe_names:
        nlp.add_pipe("sentencizer", name="cxg_sentences", first=True)
    for name, own in nlp.pipeline:
        if isinstance(own, ConstructionFinder) and own.spans_key == SPANS_KEY:
            grammar = own.grammar if grammar is None else grammar
            saved = {k: v for k, v in nlp.get_pipe_config(name).items() if k != "factory"}
            component = nlp.replace_pipe(name, "cxg_constructions", config={**saved, **config})
            break
    else:
        component = nlp.add_pipe("cxg_constructions", "cxg_cli", config=config)
    finder = cast(ConstructionFinder, component)
    if grammar is not None:
        finder.grammar = grammar
    finder.initialize()
    return nlp, finder


def _blank(lang: str) -> Language:
    nlp = blank_pipeline(lang)
    nlp.max_length = MAX_DOC_CHARS  # spaCy's own limit is there for its parser.
    return nlp
