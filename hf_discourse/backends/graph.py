"""A BERT-like encoder as an ONNX graph with int8 weights, for one window at a time.

A few channels of these encoders are far larger than the rest, and would take up int8's whole range.
So each linear layer's input is centred and rescaled channel by channel, and its weights undo that.
Both steps fold into neighbouring weights, which is why the graph is built and not traced.
"""

import os
from dataclasses import dataclass
from typing import Any

import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

_RUNTIME = "com.microsoft"
_SHARE_MOVED = float(
    os.environ.get("ALPHA", 0.5)
)  # of a channel's size, from the input to the weights


@dataclass(frozen=True)
class Range:
    """Each channel's mean, and its greatest distance from that."""

    centre: Tensor
    reach: Tensor


@dataclass(frozen=True)
class _Smoothed:
    """A value of the graph that stands for `value * scale + shift`."""

    value: str
    scale: Tensor
    shift: Tensor


class _Graph:
    def __init__(self, bits: int) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._limit = 2 ** (bits - 1) - 1

    def add(self, op: str, *inputs: str | Tensor, domain: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{op}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [output], domain=domain, **attributes))
        return output

    def linear(self, given: _Smoothed, weight: Tensor, bias: Tensor, mode: str = "dynamic") -> str:
        bias = bias + weight @ given.shift
        weight = weight * given.scale
        if mode == "float":
            return self.add("Add", self.add("MatMul", given.value, weight.T), bias)
        if mode.startswith("blocks"):
            size = int(mode[6:])
            whole, steps = quantise_rows(weight.reshape(-1, size), 127)
            packed = (whole.int() + 128).to(torch.uint8).reshape(len(weight), -1, size)
            return self.add(
                "MatMulNBits",
                given.value,
                packed,
                steps,
                "",
                "",
                bias,
                domain=_RUNTIME,
                K=weight.shape[1],
                N=len(weight),
                bits=8,
                block_size=size,
                accuracy_level=4,
            )
        whole, steps = quantise_rows(weight, self._limit)
        if mode == "rows":
            top = self.add("ReduceMax", given.value, torch.tensor([-1]))
            top = self.add("Max", top, torch.tensor(1.0))
            out = self.add(
                "DynamicQuantizeMatMul",
                self.add("Div", given.value, top),
                whole.T,
                steps,
                domain=_RUNTIME,
            )
            return self.add("Add", self.add("Mul", out, top), bias)
        inputs = (given.value, whole.T, steps, "", bias)
        return self.add("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)

    def norm(self, value: str, skip: str, norm: Any, scale: Tensor, shift: Tensor) -> _Smoothed:
        inputs = (value, skip, norm.weight / scale, (norm.bias - shift) / scale)
        output = self.add("SkipLayerNormalization", *inputs, domain=_RUNTIME, epsilon=norm.eps)
        return _Smoothed(output, scale, shift)

    def _constant(self, values: Tensor) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values.detach().contiguous().numpy(), name))
        return name


def quantise_rows(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    steps = torch.maximum(weight.amax(dim=1), -weight.amin(dim=1)).clamp(min=1e-12) / limit
    # In parts, because a float copy of the vocabulary is most of a gigabyte.
    parts = zip(weight.split(8192), steps.split(8192), strict=True)
    return torch.cat([(rows / step[:, None]).round().to(torch.int8) for rows, step in parts]), steps


@torch.no_grad()
def build_graph(encoder: Any, ranges: dict[nn.Module, Range], bits: int) -> ModelProto:
    """From `input_ids` (1, length), with no padding, to `last_hidden_state`."""
    graph, layers, width = _Graph(bits), encoder.encoder.layer, encoder.config.hidden_size
    modes = os.environ.get("MODES", "dynamic,dynamic,dynamic,dynamic").split(",")

    def smoothing(*readers: Any) -> tuple[Tensor, Tensor]:
        """The scale and shift of an input that these linear layers share."""
        seen = ranges[readers[0]]
        weights = torch.cat([reader.weight for reader in readers]).abs().amax(dim=0).clamp(min=1e-5)
        reach = seen.reach.clamp(min=1e-3)
        return reach**_SHARE_MOVED / weights ** (1 - _SHARE_MOVED), seen.centre

    def before(index: int) -> tuple[Tensor, Tensor]:
        if index == len(layers):
            return torch.ones(width), torch.zeros(width)
        attention = layers[index].attention.self
        return smoothing(attention.query, attention.key, attention.value)

    def residual(
        given: _Smoothed, skip: _Smoothed, output: Any, after: tuple[Tensor, Tensor], mode: str
    ) -> _Smoothed:
        dense = graph.linear(given, output.dense.weight, output.dense.bias + skip.shift, mode)
        return graph.norm(dense, graph.add("Mul", skip.value, skip.scale), output.LayerNorm, *after)

    state = graph.norm(*_embed(graph, encoder.embeddings), encoder.embeddings.LayerNorm, *before(0))
    for index, layer in enumerate(layers):
        attention, widen = layer.attention.self, layer.intermediate.dense
        # Attention averages its values, so smoothing them smooths its output.
        scale, shift = smoothing(layer.attention.output.dense)
        value = attention.value.weight / scale[:, None], (attention.value.bias - shift) / scale
        parts = [(part.weight, part.bias) for part in (attention.query, attention.key)] + [value]
        projected = [graph.linear(state, *part, modes[0]) for part in parts]
        heads = encoder.config.num_attention_heads
        context = graph.add("MultiHeadAttention", *projected, domain=_RUNTIME, num_heads=heads)
        state = residual(
            _Smoothed(context, scale, shift),
            state,
            layer.attention.output,
            smoothing(widen),
            modes[1],
        )
        wide = graph.add(
            "Gelu", graph.linear(state, widen.weight, widen.bias, modes[2]), domain=_RUNTIME
        )
        plain = _Smoothed(wide, torch.ones_like(widen.bias), torch.zeros_like(widen.bias))
        if os.environ.get("SMOOTH"):
            scale, _ = smoothing(layer.output.dense)
            scale = (scale / scale.median()).clamp(min=1)
            plain = _Smoothed(graph.add("Mul", wide, 1 / scale), scale, plain.shift)
        state = residual(plain, state, layer.output, before(index + 1), modes[3])
    graph.nodes[-1].output[0] = "last_hidden_state"
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "length"])]
    outputs = [
        helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, [1, "length", width])
    ]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=9,
    )


def _embed(graph: _Graph, embeddings: Any) -> tuple[str, str]:
    """The embeddings of the pieces, and of their positions."""
    whole, steps = quantise_rows(embeddings.word_embeddings.weight, 127)
    rows = graph.add("Cast", graph.add("Gather", whole, "input_ids"), to=TensorProto.FLOAT)
    words = graph.add("Mul", rows, graph.add("Gather", steps[:, None], "input_ids"))
    # RoBERTa counts positions from after its padding id.
    first = getattr(embeddings, "padding_idx", -1) + 1
    table = (
        embeddings.position_embeddings.weight[first:] + embeddings.token_type_embeddings.weight[0]
    )
    length = graph.add("Shape", "input_ids", start=1)
    return words, graph.add("Slice", table[None], torch.tensor([0]), length, torch.tensor([1]))
