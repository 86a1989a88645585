"""The search heuristic's loss in torch. `fcg/heuristics/network.py` is the same network."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...fcg.heuristics.network import UNKNOWN
from ...fcg.heuristics.traces import Lesson

Weights = Mapping[str, Tensor]

# The share of words that training hides, so that the row for unknown words is trained too.
_WORD_DROPOUT = 0.002


def step_losses(
    weights: Weights, rows: Sequence[Sequence[int]], lessons: Sequence[Lesson], dropout: float
) -> Tensor:
    """Return the cross-entropy of each step of each lesson, with teacher forcing."""
    device = weights["words"].device
    states, first_state, is_word = _encode(weights, rows, dropout)
    offsets = np.cumsum([0, *(len(lesson.choices) for lesson in lessons)])
    owner = _tensor(np.repeat(np.arange(len(lessons)), np.diff(offsets)), device)
    choices = _tensor(np.concatenate([lesson.choices for lesson in lessons]), device)
    chosen = _tensor(np.concatenate([x.chosen + offsets[k] for k, x in enumerate(lessons)]), device)
    step, construction = choices[:, 0], choices[:, 1]
    length = int(step.max()) + 1
    slot = step * len(lessons) + owner

    applied = weights["applied"][construction[chosen]]
    if "sites" in weights:
        sites = _site_vectors(weights, states, owner, choices[:, 2:])
        applied = applied + sites[chosen]
    inputs = weights["applied"][-1].repeat((length + 1) * len(lessons), 1)
    inputs = inputs.index_copy(0, slot[chosen] + len(lessons), applied)
    inputs = functional.dropout(inputs, dropout).view(length + 1, len(lessons), -1)[:length]
    summaries = _decode(weights, states, is_word, first_state, inputs).flatten(0, 1)

    scores = summaries @ weights["output"] + weights["output_bias"]
    if "sites" not in weights:
        return functional.cross_entropy(
            scores[slot[chosen]], construction[chosen], reduction="none"
        )
    wanted = (summaries @ weights["wanted"]).index_select(0, slot)
    candidates = weights["candidates"].index_select(0, construction)
    scores = scores[slot, construction] + torch.tanh(sites + candidates + wanted) @ weights["fit"]
    highest = scores.new_full((len(summaries),), -torch.inf)
    scores = scores - highest.scatter_reduce(0, slot, scores.detach(), "amax")[slot]
    totals = scores.new_zeros(len(summaries)).index_add(0, slot, scores.exp())
    return totals[slot[chosen]].log() - scores[chosen]


def _tensor(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.as_tensor(array.astype(np.int64), device=device)


def _encode(
    weights: Weights, rows: Sequence[Sequence[int]], dropout: float
) -> tuple[Tensor, Tensor, Tensor]:
    """Both directions run as one batch: the second reads each input reversed."""
    device, longest = weights["words"].device, max(map(len, rows))
    words = _tensor(np.array([[*row, *[UNKNOWN] * (longest - len(row))] for row in rows]), device)
    if dropout:
        words = words.masked_fill(torch.rand(words.shape, device=device) < _WORD_DROPOUT, UNKNOWN)
    lengths = _tensor(np.array([len(row) for row in rows]), device)
    places = torch.arange(longest, device=device)
    is_word = places < lengths[:, None]
    mirrored = torch.where(is_word, lengths[:, None] - 1 - places, places)
    words = torch.stack([words, words.gather(1, mirrored)])
    vectors = functional.dropout(functional.embedding(words, weights["words"]), dropout)
    inputs = vectors.flatten(1, 2) @ weights["encoder_input"] + weights["encoder_input_bias"]
    state = inputs.new_zeros(2, len(rows), len(weights["query"]))
    steps = []
    for step_inputs in inputs.view(2, len(rows), longest, -1).unbind(2):
        recurrent = torch.baddbmm(weights["encoder_state_bias"], state, weights["encoder_state"])
        state = _gru_cell(step_inputs, recurrent, state)
        steps.append(state)
    forward, backward = torch.stack(steps, dim=2)
    batch = torch.arange(len(rows), device=device)
    last = torch.cat([forward[batch, lengths - 1], backward[batch, lengths - 1]], dim=1)
    states = torch.cat([forward, backward[batch[:, None], mirrored]], dim=2)
    return states, torch.tanh(last @ weights["bridge"]), is_word


def _decode(
    weights: Weights, states: Tensor, is_word: Tensor, state: Tensor, inputs: Tensor
) -> Tensor:
    keys, summaries = states @ weights["keys"], []
    padding = states.new_zeros(is_word.shape).masked_fill(~is_word, -torch.inf)
    for applied in inputs.unbind(0):
        energy = torch.tanh(keys + (state @ weights["query"])[:, None]) @ weights["attention"]
        context = ((energy + padding).softmax(dim=1)[:, :, None] * states).sum(dim=1)
        joined = torch.cat([applied, context], dim=1)
        state = _gru_cell(
            torch.addmm(weights["decoder_input_bias"], joined, weights["decoder_input"]),
            torch.addmm(weights["decoder_state_bias"], state, weights["decoder_state"]),
            state,
        )
        summaries.append(torch.cat([state, context], dim=1))
    return torch.stack(summaries)


def _site_vectors(weights: Weights, states: Tensor, owner: Tensor, sites: Tensor) -> Tensor:
    table = functional.pad(torch.einsum("bnh,khw->kbnw", states, weights["sites"]), (0, 0, 1, 0))
    parts, inputs, places, _ = table.shape
    part = torch.arange(parts, device=sites.device)
    rows = (part * inputs + owner[:, None]) * places + sites
    return functional.embedding_bag(rows, table.flatten(0, 2), mode="sum")


def _gru_cell(inputs: Tensor, recurrent: Tensor, state: Tensor) -> Tensor:
    sizes = [2 * state.shape[-1], state.shape[-1]]
    gate_inputs, new_inputs = inputs.split(sizes, -1)
    gate_state, new_state = recurrent.split(sizes, -1)
    reset, update = torch.sigmoid(gate_inputs + gate_state).chunk(2, -1)
    return torch.lerp(torch.tanh(torch.addcmul(new_inputs, reset, new_state)), state, update)
