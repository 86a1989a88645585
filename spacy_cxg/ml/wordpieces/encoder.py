"""A pretrained Hugging Face encoder as a Thinc layer, from framed wordpieces to their vectors."""

import copy
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import torch
import transformers
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor, nn

from ...errors import ModelError, SettingError
from ..shim import Backprop, ModuleShim, shim_of
from .packing import encode
from .pieces import Framed, WordpieceTokenizer

# Some encoders number their positions from two.
_RESERVED_POSITIONS = 2


class Encoder(nn.Module):
    """Returns one row for each wordpiece, input after input, without padding."""

    def __init__(self, transformer: Any, tokenizer: str) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = WordpieceTokenizer(tokenizer)
        # Nothing reads the pooled output, and its weights would only take up space.
        if hasattr(getattr(transformer, "pooler", None), "dense"):
            transformer.pooler = None

    def forward(self, inputs: Sequence[Framed]) -> tuple[Tensor, None]:
        return encode(self.transformer, inputs), None


def make_encoder(
    name: str, max_length: int, extra_layers: int, dropout: float | None
) -> Model[list[Framed], Floats2d]:
    """Make the layer. Only initializing opens `name`; a saved model carries all that it needs."""
    # Thinc would save a dict, and loading that would undo an override in the config.
    settings = SimpleNamespace(
        name=name, max_length=max_length, extra_layers=extra_layers, dropout=dropout
    )
    return Model(
        "wordpiece_encoder",
        _forward,
        init=_init,
        dims={"nO": None},
        attrs={"settings": settings},
        shims=[ModuleShim(_rebuild)],
    )


def tokenizer_of(layer: Model) -> WordpieceTokenizer:
    """Return the tokenizer of an encoder layer."""
    return shim_of(layer).module.tokenizer


def max_length_of(layer: Model) -> int:
    """Return the most wordpieces in one input, special tokens included."""
    config = shim_of(layer).module.transformer.config
    wanted = layer.attrs["settings"].max_length
    positions = getattr(config, "max_position_embeddings", None)
    return min(wanted, positions - _RESERVED_POSITIONS) if positions else wanted


def _forward(layer: Model, inputs: list[Framed], is_train: bool) -> tuple[Floats2d, Backprop]:
    vectors, _, backprop = shim_of(layer).run(None, inputs, is_train=is_train)
    return vectors, backprop


def _init(layer: Model, X: Any = None, Y: Any = None) -> None:
    settings = layer.attrs["settings"]
    try:
        with _quietly():
            config = transformers.AutoConfig.from_pretrained(settings.name)
            if settings.dropout is not None:
                _set_dropout(config, settings.dropout)
            tokenizer = transformers.AutoTokenizer.from_pretrained(settings.name)
            transformer = transformers.AutoModel.from_pretrained(
                settings.name, config=config, dtype=torch.float32
            )
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot load the encoder {settings.name!r}. Give the name of a model on the Hugging "
            f"Face Hub, or a folder that holds one. {error}"
        ) from error
    if config.is_encoder_decoder or not hasattr(tokenizer, "backend_tokenizer"):
        raise ModelError(
            f"{settings.name!r} is not an encoder with a fast tokenizer. Use one such as BERT, "
            "RoBERTa or XLM-R."
        )
    if settings.extra_layers:
        _resize(transformer, settings.extra_layers)
    described = json.loads(transformer.config.to_json_string(use_diff=False))
    described.pop("_name_or_path", None)
    cfg = {"config": json.dumps(described), "tokenizer": tokenizer.backend_tokenizer.to_str()}
    shim_of(layer).set_up(cfg, Encoder(transformer.train(), cfg["tokenizer"]))
    layer.set_dim("nO", config.hidden_size)


def _rebuild(cfg: dict[str, Any]) -> Encoder:
    config = transformers.AutoConfig.for_model(**json.loads(cfg["config"]))
    return Encoder(
        transformers.AutoModel.from_config(config, dtype=torch.float32), cfg["tokenizer"]
    )


def _set_dropout(config: Any, rate: float) -> None:
    names = ("hidden_dropout_prob", "attention_probs_dropout_prob", "dropout", "attention_dropout")
    for name in names:
        if hasattr(config, name):
            setattr(config, name, rate)


def _resize(transformer: Any, extra: int) -> None:
    """Drop the last layers, or add layers that start as the mean of the others, as in the paper."""
    depth = transformer.config.num_hidden_layers
    stacks = [m for m in transformer.modules() if isinstance(m, nn.ModuleList) and len(m) == depth]
    if not stacks or depth + extra < 1:
        raise SettingError(
            f"extra_layers = {extra} does not fit this encoder, which has {depth} layers"
            f"{'' if stacks else ' that share their weights'}. Set it to 0."
        )
    stack = stacks[0]
    if extra < 0:
        del stack[extra:]
    else:
        states = [block.state_dict() for block in stack]
        mean = copy.deepcopy(stack[-1])
        mean.load_state_dict({key: sum(s[key] for s in states) / depth for key in states[0]})
        stack.extend(copy.deepcopy(mean) for _ in range(extra))
    transformer.config.num_hidden_layers = len(stack)


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence the warning that a checkpoint's pretraining head is unused, which is intended."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(verbosity)
