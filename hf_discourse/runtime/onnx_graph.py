"""A BERT-like encoder as an ONNX graph with int8 weights, for one window at a time.

A few channels of these encoders are far larger than the rest, and would take up int8's whole range.
So each linear layer's input is centred and rescaled channel by channel, and its weights undo that.
Both steps fold into neighbouring weights, which is why the graph is built and not traced. The
weights of those channels are then large in turn, so each is spread over copies of its channel.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from hf_discourse.runtime.encoder_weights import WeightOf
from hf_discourse.runtime.runnable import Array
from hf_discourse.storage.packed import WORD_EMBEDDINGS, Vocabulary
from hf_discourse.storage.weights import Weights

_RUNTIME = "com.microsoft"
_SHARE_MOVED = 0.9  # of a channel's size, from the input to the weights
_SHARE_MOVED_WITHOUT_COPIES = 0.6
_COPIES = 16

Layer = tuple[Array, Array]
"""A weight and a bias."""


@dataclass(frozen=True)
class _Smoothed:
    """A value of the graph that stands for `value * scale + shift`."""

    value: str
    scale: Array
    shift: Array


class _Graph:
    def __init__(self, bits: int, epsilon: float) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._limit, self._epsilon = 2 ** (bits - 1) - 1, epsilon

    def add(self, op: str, *inputs: str | Array, domain: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{op}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [output], domain=domain, **attributes))
        return output

    def linears(self, given: _Smoothed, layers: Sequence[Layer], copies: int = 0) -> list[str]:
        """Layers that read one input. All of it shares one int8 scale."""
        value, shares = given.value, np.ones(len(given.scale))
        sizes = np.linalg.norm(np.vstack([weight for weight, _ in layers]) * given.scale, axis=0)
        copied = np.zeros(copies, np.int64)
        for copy in range(copies):
            copied[copy] = (sizes / shares).argmax()
            shares[copied[copy]] += 1
        if copies:
            value = self.add("Concat", value, self.add("Gather", value, copied, axis=2), axis=2)
        self.add("DynamicQuantizeLinear", value)
        whole_input, step, zero = self.more_outputs(2)
        outputs = []
        for weight, bias in layers:
            whole, steps = _spread(weight * given.scale, copied, self._limit)
            inputs = (whole_input, whole.T, step, steps, zero, "", bias + weight @ given.shift)
            outputs.append(self.add("MatMulIntegerToFloat", *inputs, domain=_RUNTIME))
        return outputs

    def linear_by_piece(self, given: str, centre: Array, weight: Array, bias: Array) -> str:
        """Each piece has its own scale: GELU's outliers are positive, and lie in a few pieces."""
        whole, steps = _quantise_rows(weight, self._limit)
        top = self.add("Max", self.add("ReduceMax", given, np.array([-1])), np.array(1.0))
        inputs = (self.add("Div", given, top), whole.T, steps)
        product = self.add("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)
        mean_error = (whole * steps[:, None] - weight) @ centre
        return self.add("Add", self.add("Mul", product, top), bias - mean_error)

    def more_outputs(self, count: int) -> list[str]:
        """Name further outputs of the last node, and return all of its outputs."""
        outputs = self.nodes[-1].output
        outputs.extend([f"{outputs[0]}_{index}" for index in range(count)])
        return list(outputs)

    def norm(self, value: str, skip: str, norm: Layer, scale: Array, shift: Array) -> _Smoothed:
        # The fused SkipLayerNormalization is several times slower than these two operators.
        inputs = (self.add("Add", value, skip), norm[0] / scale, (norm[1] - shift) / scale)
        normed = self.add("LayerNormalization", *inputs, epsilon=self._epsilon)
        return _Smoothed(normed, scale, shift)

    def output(self, name: str, given: _Smoothed) -> None:
        self.add("Add", self.add("Mul", given.value, given.scale), given.shift)
        self.nodes[-1].output[0] = name

    def _constant(self, values: Array) -> str:
        name = f"constant_{len(self.constants)}"
        values = values.astype(np.float32) if values.dtype == np.float64 else values
        self.constants.append(numpy_helper.from_array(values, name))
        return name


def _quantise_rows(weight: Array, limit: int) -> tuple[Array, Array]:
    steps = np.maximum(weight.max(axis=1), -weight.min(axis=1)).clip(min=1e-12) / limit
    # In parts, because a float copy of the vocabulary is most of a gigabyte.
    parts = (slice(start, start + 8192) for start in range(0, len(weight), 8192))
    return np.vstack([(weight[p] / steps[p, None]).round().astype(np.int8) for p in parts]), steps


def _spread(weight: Array, copied: Array, limit: int) -> tuple[Array, Array]:
    """Quantise, with a further column for each copy. A channel's columns sum to its weight."""
    shares = 1 + np.bincount(copied, minlength=weight.shape[1]).astype(np.float32)
    steps = np.abs(weight / shares).max(axis=1).clip(min=1e-12) / limit
    left, columns = (weight / steps[:, None]).round(), []
    for channel in copied:
        columns.append((left[:, channel] / shares[channel]).round())
        left[:, channel] -= columns[-1]
        shares[channel] -= 1
    return np.column_stack([left, *columns]).astype(np.int8), steps


def build_graph(
    config: dict[str, Any],
    weight_of: WeightOf,
    vocabulary: Vocabulary | None,
    ranges: Weights,
    middle: int | None,
    bits: int,
) -> ModelProto:
    """From `input_ids` (1, length), with no padding, to `last_hidden_state` and `middle`."""
    graph = _Graph(bits, config["layer_norm_eps"])
    depth, width = config["num_hidden_layers"], config["hidden_size"]

    def layer(name: str) -> Layer:
        return weight_of(f"{name}.weight"), weight_of(f"{name}.bias")

    def smoothing(*readers: str, moved: float = _SHARE_MOVED) -> tuple[Array, Array]:
        """The scale and shift of an input that these linear layers share."""
        centre, reach = ranges[readers[0]]
        largest = np.abs(np.vstack([layer(name)[0] for name in readers])).max(axis=0)
        return reach.clip(min=1e-3) ** moved / largest.clip(min=1e-5) ** (1 - moved), centre

    def attending(index: int) -> list[str]:
        return [f"encoder.layer.{index}.attention.self.{p}" for p in ("query", "key", "value")]

    def before(index: int) -> tuple[Array, Array]:
        return smoothing(*attending(index)) if index < depth else (np.ones(width), np.zeros(width))

    words = _decoded(graph, vocabulary) if vocabulary else _looked_up(graph, weight_of)
    places = _positions(graph, config, weight_of)
    state = graph.norm(words, places, layer("embeddings.LayerNorm"), *before(0))
    for index in range(depth):
        own = f"encoder.layer.{index}"
        mix, widen = f"{own}.attention.output", f"{own}.intermediate.dense"
        # Attention averages its values, so smoothing them smooths its output.
        scale, shift = smoothing(f"{mix}.dense", moved=_SHARE_MOVED_WITHOUT_COPIES)
        query, key, (weight, bias) = map(layer, attending(index))
        value = weight / scale[:, None], (bias - shift) / scale
        projected = graph.linears(state, [query, key, value], _COPIES)
        heads = config["num_attention_heads"]
        context = graph.add("MultiHeadAttention", *projected, domain=_RUNTIME, num_heads=heads)
        # A skip connection gets its scale back by a product, and its shift through the next bias.
        weight, bias = layer(f"{mix}.dense")
        [mixed] = graph.linears(_Smoothed(context, scale, shift), [(weight, bias + state.shift)])
        skip = graph.add("Mul", state.value, state.scale)
        state = graph.norm(mixed, skip, layer(f"{mix}.LayerNorm"), *smoothing(widen))
        [wide] = graph.linears(state, [layer(widen)], _COPIES)
        wide = graph.add("Gelu", wide, domain=_RUNTIME)
        weight, bias = layer(f"{own}.output.dense")
        centre = ranges[f"{own}.output.dense"][0]
        narrow = graph.linear_by_piece(wide, centre, weight, bias + state.shift)
        skip = graph.add("Mul", state.value, state.scale)
        state = graph.norm(narrow, skip, layer(f"{own}.output.LayerNorm"), *before(index + 1))
        if index + 1 == (middle or depth):
            graph.output("middle", state)
    graph.output("last_hidden_state", state)
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "length"])]
    outputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "length", width])
        for name in ("last_hidden_state", "middle")
    ]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=9,
    )


def _looked_up(graph: _Graph, weight_of: WeightOf) -> str:
    whole, steps = _quantise_rows(weight_of(WORD_EMBEDDINGS), 127)
    rows = graph.add("Cast", graph.add("Gather", whole, "input_ids"), to=TensorProto.FLOAT)
    return graph.add("Mul", rows, graph.add("Gather", steps[:, None], "input_ids"))


def _decoded(graph: _Graph, vocabulary: Vocabulary) -> str:
    parts, count, width = vocabulary.centres.shape
    codes = graph.add("Gather", vocabulary.codes, "input_ids")
    rows = graph.add(
        "Add", graph.add("Cast", codes, to=TensorProto.INT64), np.arange(parts) * count
    )
    vectors = graph.add("Gather", vocabulary.centres.reshape(-1, width), rows)
    return graph.add("Reshape", vectors, np.array([1, -1, parts * width]))


def _positions(graph: _Graph, config: dict[str, Any], weight_of: WeightOf) -> str:
    # RoBERTa counts positions from after its padding id.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    table = weight_of("embeddings.position_embeddings.weight")[first:]
    table = table + weight_of("embeddings.token_type_embeddings.weight")[0]
    length = graph.add("Shape", "input_ids", start=1)
    return graph.add("Slice", table[None], np.array([0]), length, np.array([1]))
