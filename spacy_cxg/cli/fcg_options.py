"""The options that the Fluid Construction Grammar commands share, and the parser they describe."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..datasets.languages import load_pipeline
from ..errors import SettingError
from ..fcg import Settings, load_grammar
from ..fcg.loading import load_heuristics
from ..pipeline import ConstructionParser

FcgGrammar = Annotated[
    str | None, Option("--grammar", "-g", help="A YAML or OFEF file. By default clevr.")
]
ParserModel = Annotated[
    str | None, Option(help="A pipeline with cxg_parser, for its grammar, weights and settings.")
]
HeuristicsFile = Annotated[
    Path | None, Option(help="Trained weights for the grammar. CLEVR's are in the package.")
]
Strategy = Annotated[
    str | None,
    Option(
        "--strategy",
        "-s",
        help="depth_first, sets, priming, neural, neural_bindings, best_first or breadth_first.",
    ),
]
Beam = Annotated[int | None, Option(help="How many open nodes a guided search keeps.")]
MaxNodes = Annotated[int | None, Option(help="The most nodes in one search.")]
MaxSeconds = Annotated[float | None, Option(help="The most seconds for one search.")]
Everything = Annotated[bool, Option("--all", help="Give every solution, not just the first.")]
ResultsFile = Annotated[
    Path | None,
    Option("--output", "-o", help="A file to write. The endings .jsonl and .html set the format."),
]


def open_parser(
    grammar: str | None,
    model: str | None,
    heuristics: Path | None,
    strategy: str | None,
    **limits: float | None,
) -> ConstructionParser:
    """Return the model's parser or a new one, with the given options in place of its own."""
    parser = ConstructionParser()
    if model:
        pipes = [p for _, p in load_pipeline(model).pipeline if isinstance(p, ConstructionParser)]
        if not pipes:
            raise SettingError(f"the model {model!r} has no cxg_parser. Leave out --model.")
        parser = pipes[0]
    if grammar:
        parser.grammar = load_grammar(grammar)
    if heuristics:
        parser.heuristics = load_heuristics(parser.grammar, heuristics)
    parser.strategy = strategy.lower().replace("-", "_") if strategy else parser.strategy
    parser.limits.update({name: limit for name, limit in limits.items() if limit is not None})
    Settings().changed(parser.limits)
    return parser
