"""An encoder's weights in NumPy, with a compact model's LoRA factors added."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import regex
from safetensors import SafetensorError, safe_open

from hf_discourse.errors import DiscourseError, first_line
from hf_discourse.runtime.runnable import Array
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import ADAPTER, CONFIG, PACKED_CONFIG
from hf_discourse.storage.packed import Vocabulary, is_packed, read_layers, read_vocabulary
from hf_discourse.storage.weights import read_arrays

WeightOf = Callable[[str], Array]

# The first BERTs name a norm's weight and bias otherwise.
_OLDER_NAMES = {".gamma": ".weight", ".beta": ".bias"}


class _StoredWeights:
    """Read one at a time, by their names in the stock model or in its bare encoder."""

    def __init__(self, encoder: Path, model: Path) -> None:
        self._folder = encoder
        self._factors = read_arrays(model / ADAPTER) if model != encoder else {}
        try:
            files = [safe_open(path, "numpy") for path in encoder.glob("model*.safetensors")]
        except (OSError, SafetensorError) as error:
            raise DiscourseError(f"{encoder}: cannot be loaded: {first_line(error)}") from None
        self._places = {_renamed(key): (file, key) for file in files for key in file.keys()}  # noqa: SIM118
        self._places = {_unprefixed(k): place for k, place in self._places.items()} | self._places

    def __call__(self, name: str) -> Array:
        if not (place := self._places.get(name) or self._places.get(_unprefixed(name))):
            raise DiscourseError(f"{self._folder}: its weights lack {name}")
        weight = place[0].get_tensor(place[1]).astype(np.float32, copy=False)
        for layer in (each.removesuffix(".weight") for each in (name, _unprefixed(name))):
            if f"{layer}.left" in self._factors:
                left, right = (self._factors[f"{layer}.{side}"] for side in ("left", "right"))
                return weight + left.astype(np.float32) @ right.astype(np.float32)
        return weight


def read_encoder(encoder: Path, model: Path) -> tuple[dict[str, Any], WeightOf, Vocabulary | None]:
    """Its configuration, its weights and, if it is packed, its vocabulary."""
    if is_packed(encoder):
        config = read_json(encoder / PACKED_CONFIG)["config"]
        return config, read_layers(encoder).__getitem__, read_vocabulary(encoder)
    return read_json(encoder / CONFIG), _StoredWeights(encoder, model), None


def _unprefixed(name: str) -> str:
    """A model with a task's head keeps its encoder under a prefix, such as `roberta.`"""
    return name.partition(".")[2]


def _renamed(key: str) -> str:
    return regex.sub(r"\.(gamma|beta)$", lambda match: _OLDER_NAMES[match[0]], key)
