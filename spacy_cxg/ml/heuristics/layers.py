"""Thinc layers that train the search heuristics.

The weights are Thinc's own arrays, and torch is imported only for a gradient. So a trained
pipeline, whose config builds these layers on every load, runs where torch is not installed.
"""

from collections.abc import Callable, Sequence
from typing import Any

from thinc.api import Model, torch2xp, xp2torch

from ...extras import require
from ...fcg.heuristics.network import Network, Sizes, shapes
from ...fcg.heuristics.traces import Lesson

Batch = tuple[Sequence[Sequence[int]], Sequence[Lesson]]


def make_network_layer(
    strategy: str, direction: str, width: int, hidden: int, dropout: float
) -> Model[Batch, float]:
    """A layer that is initialized with a `Network`, and whose output is its own loss."""
    sizes = Sizes(width, hidden, strategy == "neural_bindings")
    attrs = {"strategy": strategy, "direction": direction, "sizes": sizes, "dropout": dropout}
    params = dict.fromkeys(shapes(0, 0, sizes))
    return Model(f"{strategy}.{direction}", _forward, init=_init, params=params, attrs=attrs)


def make_heuristics_model(layers: list[Model]) -> Model:
    """Holds the layers. Each has inputs of its own, so the component calls them one by one."""
    return Model("search_heuristics", _forward_each, layers=layers)


def _forward_each(model: Model, batches: Sequence[Batch], is_train: bool) -> tuple[Any, Callable]:
    results = [layer(batch, is_train) for layer, batch in zip(model.layers, batches, strict=True)]
    return [loss for loss, _ in results], lambda d: [back(d) for _, back in results]


def _init(model: Model, X: Network | None = None, Y: Any = None) -> None:
    require("training a heuristic", "torch", "torch")
    for name, values in X.weights.items() if X is not None else ():
        model.set_param(name, model.ops.xp.array(values))


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[float, Callable[[float], Any]]:
    from .loss import step_losses

    if not batch[1]:
        return 0.0, lambda _: None
    weights = {n: xp2torch(model.get_param(n), requires_grad=is_train) for n in model.param_names}
    loss = step_losses(weights, *batch, model.attrs["dropout"] if is_train else 0.0).mean()

    def backprop(scale: float) -> None:
        (scale * loss).backward()
        for name, tensor in weights.items():
            assert tensor.grad is not None
            gradient: Any = torch2xp(tensor.grad.contiguous(), ops=model.ops)
            model.inc_grad(name, gradient)

    return float(loss.detach()), backprop
