"""Solving training examples in rounds: search, learn from what was solved, and search again."""

import json
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_model_from_config
from thinc.api import Config

from ..errors import InputError, SettingError
from ..fcg import Grammar, Heuristics
from ..fcg.examples import Pairing, read_pairings
from ..fcg.inventory import DIRECTIONS
from ..fcg.learned.traces import Trace, solve
from ..fcg.terms import Meaning
from ..output import atomic_write
from ..parallel import Workers, open_workers, progress_bar
from ..pipeline import ConstructionParser
from ..workspace import Workspace, make_key, open_workspace
from .runs import data_path, with_settings

SOLVED_FILE, UNSOLVED_FILE = "solved.jsonl", "unsolved.jsonl"
_WORKSPACE = ".bootstrap"
_SEARCHES_PER_SHARD = 100

# An example's place in its file, and a direction.
Problem = tuple[int, str]
Shard = list[tuple[str, str, Meaning]]


class Round(NamedTuple):
    """How many searches a round tried and solved. An example has one in each direction."""

    tried: int
    solved: int


@dataclass(frozen=True)
class _Solver:
    grammar: Grammar
    heuristics: Heuristics | None
    limits: Mapping[str, Any]

    def __call__(self, shard: Shard) -> list[Trace | str]:
        guide = self.heuristics.strongest() if self.heuristics else None
        return [solve(self.grammar, *search, guide, None, self.limits) for search in shard]


def bootstrap(
    config: Config,
    output: Path,
    *,
    rounds: int = 3,
    n_process: int = -1,
    gpu_id: int = -1,
    report: Callable[[str], None] = lambda message: None,
) -> list[Round]:
    """Write the config's training examples with their solutions, and list those that have none.

    The first round searches in the grammar's own way. Each later one trains the config on all that
    is solved, and tries the rest again. A killed run goes on from its last finished shard.
    """
    if rounds < 1:
        raise SettingError(f"rounds is {rounds}. Use 1 or more.")
    parser, source = _parser_of(config), data_path(config, "train")
    for name in (SOLVED_FILE, UNSOLVED_FILE):
        if (output / name).resolve() == Path(source).resolve():
            raise SettingError(f"{source}: the output would replace it. Choose another folder.")
    grammar, pairings = parser.grammar, list(read_pairings(source))
    if not pairings:
        raise InputError(f"{source}: it has no examples.")
    outcomes: dict[Problem, Trace | str] = {
        (place, direction): "not tried"
        for place in range(len(pairings))
        for direction in DIRECTIONS
    }
    history: list[Round] = []
    heuristics = None
    with open_workspace(output, _WORKSPACE) as workspace, open_workers(n_process) as workers:
        while True:
            waiting = [problem for problem, found in outcomes.items() if isinstance(found, str)]
            searches = [(d, pairings[k].utterance, pairings[k].meaning) for k, d in waiting]
            solver = _Solver(grammar, heuristics, parser.limits)
            found = _solve_all(solver, searches, workspace, workers, f"Round {len(history) + 1}")
            outcomes.update(zip(waiting, found, strict=True))
            history.append(Round(len(found), sum(not isinstance(x, str) for x in found)))
            tried, solved = history[-1]
            report(f"Round {len(history)}: solved {solved:,} of {tried:,} searches.")
            examples = _solved_lines(pairings, outcomes, grammar)
            if solved in (0, tried) or len(history) == rounds:
                break
            heuristics = _learn(config, parser.name, examples, workspace, gpu_id)
        for name, lines in [
            (SOLVED_FILE, examples),
            (UNSOLVED_FILE, _unsolved(pairings, outcomes)),
        ]:
            with atomic_write(output / name) as stream:
                stream.write(lines)
    return history


def _parser_of(config: Config) -> ConstructionParser:
    nlp = load_model_from_config(config, auto_fill=True)
    for _, component in nlp.pipeline:
        if isinstance(component, ConstructionParser) and component.is_trainable:
            return component
    raise SettingError("the config has no cxg_parser with a model. Start from configs/parser.cfg.")


def _solve_all(
    solver: _Solver, searches: Shard, workspace: Workspace, workers: Workers, title: str
) -> list[Trace | str]:
    weights = solver.heuristics.to_bytes() if solver.heuristics else b""
    base = make_key("solver", solver.grammar.to_ofef(), weights, solver.limits)
    size = _SEARCHES_PER_SHARD
    shards = [searches[start : start + size] for start in range(0, len(searches), size)]
    keys = [make_key("solved", base, shard) for shard in shards]
    missing = {key: shard for key, shard in zip(keys, shards, strict=True) if key not in workspace}
    results = progress_bar(workers.map(solver, missing.values()), title, " shards", len(missing))
    for key, found in zip(missing, results, strict=True):
        workspace.write(key, json.dumps(found).encode())
    return [outcome for key in keys for outcome in json.loads(workspace.read(key))]


def _learn(
    config: Config, name: str, examples: bytes, workspace: Workspace, gpu_id: int
) -> Heuristics:
    key = make_key("heuristics", config.to_str(), examples)
    if key not in workspace:
        workspace.write(SOLVED_FILE, examples)
        # No checkpoint is chosen, so the scores that are shown may be of the training set.
        paths = dict.fromkeys(["train", "dev"], str(workspace.folder / SOLVED_FILE))
        nlp = init_nlp(with_settings(config, paths=paths), use_gpu=gpu_id)
        train(nlp, None, use_gpu=gpu_id, stdout=sys.stderr)
        parser: Any = nlp.get_pipe(name)
        workspace.write(key, parser.heuristics.to_bytes())
    return Heuristics.from_bytes(workspace.read(key))


def _solved_lines(
    pairings: list[Pairing], outcomes: Mapping[Problem, Trace | str], grammar: Grammar
) -> bytes:
    lines = []
    for place, pairing in enumerate(pairings):
        traces = {d: found for d in DIRECTIONS if not isinstance(found := outcomes[place, d], str)}
        if traces:
            lines.append(_line(pairing, traces={"grammar": grammar.fingerprint, **traces}))
    return b"".join(lines)


def _unsolved(pairings: list[Pairing], outcomes: Mapping[Problem, Trace | str]) -> bytes:
    return b"".join(
        _line(pairings[place], line=pairings[place].line, direction=direction, reason=found)
        for (place, direction), found in outcomes.items()
        if isinstance(found, str)
    )


def _line(pairing: Pairing, **more: Any) -> bytes:
    return json.dumps({**pairing.record, **more}, separators=(",", ":")).encode() + b"\n"
