"""A whole encoder in a ninth of its size: a product-quantised vocabulary and int8 layers.

Each vector of the vocabulary is cut into short parts, and each part is stored as one byte that
names the nearest of 256 centres. A layer's matrix is int8, with a step for each run of a row.
"""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from hf_discourse.errors import DiscourseError, first_line
from hf_discourse.storage.model_files import (
    PACKED_CONFIG,
    PACKED_LAYERS,
    PACKED_TOKENIZER,
    PACKED_VOCABULARY,
)
from hf_discourse.storage.weights import Weights, read_arrays

WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
_RUN = 32  # weights that share a step
_STEPS = ".steps"


@dataclass(frozen=True)
class Vocabulary:
    codes: NDArray[np.uint8]
    """(piece, part)"""
    centres: NDArray[np.float32]
    """(part, code, width of a part)"""

    def table(self) -> NDArray[np.float32]:
        parts = self.centres[np.arange(len(self.centres)), self.codes]
        return parts.reshape(len(self.codes), -1)


def is_packed(folder: Path) -> bool:
    return (folder / PACKED_CONFIG).is_file()


def read_vocabulary(folder: Path) -> Vocabulary:
    return Vocabulary(**read_arrays(folder / PACKED_VOCABULARY))


def read_layers(folder: Path) -> Weights:
    """All weights but the vocabulary, in float32, by their names in the bare encoder."""
    stored = read_arrays(folder / PACKED_LAYERS)
    weights = {n: array.astype(np.float32) for n, array in stored.items() if _STEPS not in n}
    for name, weight in weights.items():
        if (steps := stored.get(name + _STEPS)) is not None:
            weight.reshape(-1, _RUN)[:] *= steps
    return weights


def read_tokenizer(folder: Path) -> str:
    """As `tokenizer.json` would hold it."""
    try:
        return lzma.decompress((folder / PACKED_TOKENIZER).read_bytes()).decode()
    except (OSError, lzma.LZMAError) as error:
        problem = f"cannot be read: {first_line(error)}"
        raise DiscourseError(f"{folder / PACKED_TOKENIZER}: {problem}") from None


def write_packed(
    folder: Path, config: dict[str, Any], tokenizer: str, vocabulary: Vocabulary, layers: Weights
) -> None:
    stored: Weights = {}
    for name, weight in layers.items():
        if name.startswith("encoder.") and weight.ndim == 2 and weight.size % _RUN == 0:
            runs = weight.reshape(-1, _RUN)
            steps = (np.abs(runs).max(axis=1, keepdims=True) / 127).astype(np.float16)
            steps = steps.clip(min=np.finfo(np.float16).smallest_subnormal)
            whole = (runs / steps).round().clip(-127, 127).astype(np.int8)
            stored |= {name: whole.reshape(weight.shape), name + _STEPS: steps}
        else:
            stored[name] = weight.astype(np.float16 if weight.ndim == 2 else np.float32)
    (folder / PACKED_LAYERS).write_bytes(save(stored))
    (folder / PACKED_VOCABULARY).write_bytes(save(vars(vocabulary)))
    (folder / PACKED_TOKENIZER).write_bytes(lzma.compress(tokenizer.encode()))
    (folder / PACKED_CONFIG).write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
