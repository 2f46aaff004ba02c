"""A BERT-like encoder as an ONNX graph with int8 weights, for one window at a time.

A few channels of these encoders are far larger than the rest, and would take up int8's whole range.
So each linear layer's input is centred and rescaled channel by channel, and its weights undo that.
Both steps fold into neighbouring weights, which is why the graph is built and not traced.
"""

from dataclasses import dataclass
from typing import Any

import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

_RUNTIME = "com.microsoft"
_SHARE_MOVED = 0.6  # of a channel's size, from the input to the weights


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

    def linear(self, given: _Smoothed, weight: Tensor, bias: Tensor) -> str:
        """The whole input shares one int8 scale."""
        whole, steps = _quantise_rows(weight * given.scale, self._limit)
        inputs = (given.value, whole.T, steps, "", bias + weight @ given.shift)
        return self.add("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)

    def linear_by_piece(self, given: str, weight: Tensor, bias: Tensor) -> str:
        """Each piece has its own scale: GELU's outliers are positive, and lie in a few pieces."""
        whole, steps = _quantise_rows(weight, self._limit)
        top = self.add("Max", self.add("ReduceMax", given, torch.tensor([-1])), torch.tensor(1.0))
        inputs = (self.add("Div", given, top), whole.T, steps)
        product = self.add("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)
        return self.add("Add", self.add("Mul", product, top), bias)

    def norm(self, value: str, skip: str, norm: Any, scale: Tensor, shift: Tensor) -> _Smoothed:
        # The fused SkipLayerNormalization is several times slower than these two operators.
        inputs = (self.add("Add", value, skip), norm.weight / scale, (norm.bias - shift) / scale)
        return _Smoothed(self.add("LayerNormalization", *inputs, epsilon=norm.eps), scale, shift)

    def _constant(self, values: Tensor) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values.detach().contiguous().numpy(), name))
        return name


def _quantise_rows(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    steps = torch.maximum(weight.amax(dim=1), -weight.amin(dim=1)).clamp(min=1e-12) / limit
    # In parts, because a float copy of the vocabulary is most of a gigabyte.
    parts = zip(weight.split(8192), steps.split(8192), strict=True)
    return torch.cat([(rows / step[:, None]).round().to(torch.int8) for rows, step in parts]), steps


@torch.no_grad()
def build_graph(encoder: Any, ranges: dict[nn.Module, Range], bits: int) -> ModelProto:
    """From `input_ids` (1, length), with no padding, to `last_hidden_state`."""
    graph, layers, width = _Graph(bits), encoder.encoder.layer, encoder.config.hidden_size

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

    state = graph.norm(*_embed(graph, encoder.embeddings), encoder.embeddings.LayerNorm, *before(0))
    for index, layer in enumerate(layers):
        attention, widen = layer.attention.self, layer.intermediate.dense
        # Attention averages its values, so smoothing them smooths its output.
        scale, shift = smoothing(layer.attention.output.dense)
        value = attention.value.weight / scale[:, None], (attention.value.bias - shift) / scale
        parts = [(part.weight, part.bias) for part in (attention.query, attention.key)] + [value]
        projected = [graph.linear(state, *part) for part in parts]
        heads = encoder.config.num_attention_heads
        context = graph.add("MultiHeadAttention", *projected, domain=_RUNTIME, num_heads=heads)
        # A skip connection gets its scale back by a product, and its shift through the next bias.
        dense, norm = layer.attention.output.dense, layer.attention.output.LayerNorm
        mixed = graph.linear(
            _Smoothed(context, scale, shift), dense.weight, dense.bias + state.shift
        )
        state = graph.norm(
            mixed, graph.add("Mul", state.value, state.scale), norm, *smoothing(widen)
        )
        wide = graph.add("Gelu", graph.linear(state, widen.weight, widen.bias), domain=_RUNTIME)
        dense, norm = layer.output.dense, layer.output.LayerNorm
        narrow = graph.linear_by_piece(wide, dense.weight, dense.bias + state.shift)
        state = graph.norm(
            narrow, graph.add("Mul", state.value, state.scale), norm, *before(index + 1)
        )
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
    whole, steps = _quantise_rows(embeddings.word_embeddings.weight, 127)
    rows = graph.add("Cast", graph.add("Gather", whole, "input_ids"), to=TensorProto.FLOAT)
    words = graph.add("Mul", rows, graph.add("Gather", steps[:, None], "input_ids"))
    # RoBERTa counts positions from after its padding id.
    first = getattr(embeddings, "padding_idx", -1) + 1
    table = (
        embeddings.position_embeddings.weight[first:] + embeddings.token_type_embeddings.weight[0]
    )
    length = graph.add("Shape", "input_ids", start=1)
    return words, graph.add("Slice", table[None], torch.tensor([0]), length, torch.tensor([1]))
