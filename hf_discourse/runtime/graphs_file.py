"""The file that lets a model run without torch. It is written whenever a model is saved.

It holds what only torch can find out, and no weights: those are filled in from the model's own.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from hf_discourse.storage.weights import Weights, read_arrays

ENCODER = "encoder"
_TOKENIZER, _GRAPH, _RANGE = "tokenizer", "graph.", "range."


@dataclass(frozen=True)
class Graphs:
    traced: dict[str, bytes]
    """ONNX graphs, whose weights are named but empty: one for each question that the heads
    answer, and the `ENCODER` if it is not BERT-like."""
    ranges: Weights
    """For each linear layer of a BERT-like encoder, its input's mean and reach by channel."""
    tokenizer: dict[str, Any]
    """As in `tokenizer.json`, less the vocabulary, which is the encoder's own."""

    def write(self, path: Path) -> None:
        blobs = {_GRAPH + name: graph for name, graph in self.traced.items()}
        blobs[_TOKENIZER] = json.dumps(self.tokenizer).encode()
        arrays = {name: np.frombuffer(blob, np.uint8) for name, blob in blobs.items()}
        path.write_bytes(save(arrays | {_RANGE + name: a for name, a in self.ranges.items()}))


MakeGraphs = Callable[[], Graphs]


def read_graphs(path: Path) -> Graphs:
    arrays = read_arrays(path)

    def under(prefix: str) -> Weights:
        return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}

    traced = {name: array.tobytes() for name, array in under(_GRAPH).items()}
    return Graphs(traced, under(_RANGE), json.loads(arrays[_TOKENIZER].tobytes()))


def is_bert_like(config: dict[str, Any]) -> bool:
    """Whether its graph can be built by hand, in int8."""
    is_plain = config.get("hidden_act") == "gelu" and not config.get("is_decoder")
    return config.get("model_type") in ("bert", "roberta", "xlm-roberta") and is_plain
