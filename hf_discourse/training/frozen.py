"""Running an encoder's frozen layers once for each input, however often it comes back."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.model import DiscourseModel, States


@lru_cache(maxsize=1)
def _states_of(_layers: Hashable) -> dict[tuple[int, ...], Tensor]:
    """The next run in this process shares them, if it freezes the same layers."""
    return {}


class FrozenLayers:
    """Encodes as the model does. `source` identifies the frozen weights and their precision."""

    def __init__(self, model: DiscourseModel, count: int, source: Hashable) -> None:
        encoder, depth = model.stock.base_model, model.stock.config.num_hidden_layers
        stacks = [
            (module, name, child)
            for module in encoder.modules()
            for name, child in module.named_children()
            if isinstance(child, nn.ModuleList) and len(child) == depth
        ]
        if model.stock.config.model_type not in ("bert", "roberta", "xlm-roberta", "gpt2"):
            raise DiscourseError("reuse_frozen takes BERT, RoBERTa, XLM-R and GPT-2")
        if model.settings.linear_layer:
            raise DiscourseError("reuse_frozen cannot go with a model that has a refit_layer")
        if count >= depth:
            raise DiscourseError(f"reuse_frozen needs frozen_layers below {depth}")
        self._owner, self._name, self._layers = stacks[0]
        self._model, self._count = model, count
        self._states = _states_of((source, count))

    def __call__(self, ids: Tensor, mask: Tensor) -> States:
        if self._model.training and self._model.settings.unit == "window":
            return self._model.run_encoder(ids, mask)  # the seams move, so none comes back
        lengths = mask.sum(dim=1).tolist()
        keys = [tuple(row[:n]) for row, n in zip(ids.tolist(), lengths, strict=True)]
        if new := [row for row, key in enumerate(keys) if key not in self._states]:
            for row, states in zip(new, self._run_frozen(ids[new], mask[new]), strict=True):
                self._states[keys[row]] = states[: lengths[row]].to("cpu", copy=True)
        known = pad_sequence([self._states[key] for key in keys], batch_first=True).to(ids.device)
        upper = self._layers[self._count :]
        swap = upper[0].register_forward_pre_hook(lambda _, given: (known, *given[1:]))
        with swap, self._only(upper):
            return self._model.run_encoder(ids, mask)

    @torch.no_grad()
    def _run_frozen(self, ids: Tensor, mask: Tensor) -> Tensor:
        outputs: list[Tensor] = []
        lower = self._layers[: self._count]
        keep = lower[-1].register_forward_hook(lambda _, __, output: outputs.append(output))
        with keep, self._only(lower):
            self._model.run_encoder(ids, mask)
        return outputs[0]

    @contextmanager
    def _only(self, layers: Any) -> Iterator[None]:
        setattr(self._owner, self._name, layers)
        try:
            yield
        finally:
            setattr(self._owner, self._name, self._layers)
