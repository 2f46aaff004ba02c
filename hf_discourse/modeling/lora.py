"""LoRA through peft, and its factors as a compact model stores them.

The file holds `NAME.left` and `NAME.right` for each adapted layer. Their product is what is added
to that layer's weight, scaling included, so merging needs neither the rank nor alpha.
"""

from collections.abc import Iterator
from typing import Any

import torch
from peft import LoraConfig, LoraModel, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from torch import Tensor
from transformers.pytorch_utils import Conv1D

from hf_discourse.storage.weights import Weights


def add_lora(encoder: Any, targets: list[str], rank: int, alpha: float) -> None:
    inject_adapter_in_model(_config(encoder, targets, rank, alpha), encoder)
    for layer in encoder.modules():
        if isinstance(layer, LoraLayer):  # autocast would only cast the input back again
            layer.cast_input_dtype_enabled = False


def stored_factors(encoder: Any) -> dict[str, Tensor]:
    return {key: weight * scaling for key, weight, scaling in _factors(encoder)}


@torch.no_grad()
def load_factors(encoder: Any, factors: Weights) -> None:
    for key, weight, scaling in _factors(encoder):
        weight.copy_(torch.from_numpy(factors[key]).float() / scaling)


def merge_factors(encoder: Any, factors: Weights) -> None:
    targets = sorted({key.rpartition(".")[0] for key in factors})
    rank = factors[f"{targets[0]}.left"].shape[1]
    adapted = LoraModel(encoder, _config(encoder, targets, rank, alpha=rank), "default")
    load_factors(encoder, factors)
    adapted.merge_and_unload()


def _config(encoder: Any, targets: list[str], rank: int, alpha: float) -> LoraConfig:
    return LoraConfig(
        r=rank,
        lora_alpha=alpha,  # type: ignore[arg-type]
        target_modules=targets,
        fan_in_fan_out=isinstance(encoder.get_submodule(targets[0]), Conv1D),
    )


def _factors(encoder: Any) -> Iterator[tuple[str, Tensor, float]]:
    """Each factor's key, its live weight in the stored layout, and the scaling that it takes."""
    for name, layer in encoder.named_modules():
        if isinstance(layer, LoraLayer):
            down, up = (
                side["default"].get_parameter("weight") for side in (layer.lora_A, layer.lora_B)
            )
            # The product has the layout of the weight, which GPT-2 stores transposed.
            if getattr(layer, "fan_in_fan_out", False):
                yield f"{name}.left", down.T, 1
                yield f"{name}.right", up.T, layer.scaling["default"]
            else:
                yield f"{name}.left", up, layer.scaling["default"]
                yield f"{name}.right", down, 1
