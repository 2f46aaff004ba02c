"""A BERT-like encoder as an ONNX graph with int8 weights, for one window at a time.

A few channels of these encoders are far larger than the rest, and would take up int8's whole range.
So each linear layer's input is centred and rescaled channel by channel, and its weights undo that.
Both steps fold into neighbouring weights, which is why the graph is built and not traced. The
weights of those channels are then large in turn, so each is spread over copies of its channel.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from onnx import ModelProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

_RUNTIME = "com.microsoft"
_SHARE_MOVED = 0.9  # of a channel's size, from the input to the weights
_SHARE_MOVED_WITHOUT_COPIES = 0.6
_COPIES = 16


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

    def linears(
        self, given: _Smoothed, layers: Sequence[tuple[Tensor, Tensor]], copies: int = 0
    ) -> list[str]:
        """Layers, as weight and bias, that read one input. All of it shares one int8 scale."""
        value, shares = given.value, torch.ones(len(given.scale))
        sizes = (torch.cat([weight for weight, _ in layers]) * given.scale).norm(dim=0)
        copied = torch.zeros(copies, dtype=torch.int64)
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

    def linear_by_piece(self, given: str, centre: Tensor, weight: Tensor, bias: Tensor) -> str:
        """Each piece has its own scale: GELU's outliers are positive, and lie in a few pieces."""
        whole, steps = _quantise_rows(weight, self._limit)
        top = self.add("Max", self.add("ReduceMax", given, torch.tensor([-1])), torch.tensor(1.0))
        inputs = (self.add("Div", given, top), whole.T, steps)
        product = self.add("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)
        mean_error = (whole * steps[:, None] - weight) @ centre
        return self.add("Add", self.add("Mul", product, top), bias - mean_error)

    def more_outputs(self, count: int) -> list[str]:
        """Name further outputs of the last node, and return all of its outputs."""
        outputs = self.nodes[-1].output
        outputs.extend([f"{outputs[0]}_{index}" for index in range(count)])
        return list(outputs)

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


def _spread(weight: Tensor, copied: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Quantise, with a further column for each copy. A channel's columns sum to its weight."""
    shares = 1 + copied.bincount(minlength=weight.shape[1])
    steps = (weight / shares).abs().amax(dim=1).clamp(min=1e-12) / limit
    left, columns = (weight / steps[:, None]).round(), []
    for channel in copied:
        columns.append((left[:, channel] / shares[channel]).round())
        left[:, channel] -= columns[-1]
        shares[channel] -= 1
    return torch.column_stack([left, *columns]).to(torch.int8), steps


@torch.no_grad()
def build_graph(encoder: Any, ranges: dict[nn.Module, Range], bits: int) -> ModelProto:
    """From `input_ids` (1, length), with no padding, to `last_hidden_state`."""
    graph, layers, width = _Graph(bits), encoder.encoder.layer, encoder.config.hidden_size

    def smoothing(*readers: Any, moved: float = _SHARE_MOVED) -> tuple[Tensor, Tensor]:
        """The scale and shift of an input that these linear layers share."""
        seen = ranges[readers[0]]
        weights = torch.cat([reader.weight for reader in readers]).abs().amax(dim=0).clamp(min=1e-5)
        reach = seen.reach.clamp(min=1e-3)
        return reach**moved / weights ** (1 - moved), seen.centre

    def before(index: int) -> tuple[Tensor, Tensor]:
        if index == len(layers):
            return torch.ones(width), torch.zeros(width)
        attention = layers[index].attention.self
        return smoothing(attention.query, attention.key, attention.value)

    state = graph.norm(*_embed(graph, encoder.embeddings), encoder.embeddings.LayerNorm, *before(0))
    for index, layer in enumerate(layers):
        attention, widen = layer.attention.self, layer.intermediate.dense
        # Attention averages its values, so smoothing them smooths its output.
        scale, shift = smoothing(layer.attention.output.dense, moved=_SHARE_MOVED_WITHOUT_COPIES)
        value = attention.value.weight / scale[:, None], (attention.value.bias - shift) / scale
        parts = [(part.weight, part.bias) for part in (attention.query, attention.key)] + [value]
        projected = graph.linears(state, parts, _COPIES)
        heads = encoder.config.num_attention_heads
        context = graph.add("MultiHeadAttention", *projected, domain=_RUNTIME, num_heads=heads)
        # A skip connection gets its scale back by a product, and its shift through the next bias.
        dense, norm = layer.attention.output.dense, layer.attention.output.LayerNorm
        [mixed] = graph.linears(
            _Smoothed(context, scale, shift), [(dense.weight, dense.bias + state.shift)]
        )
        state = graph.norm(
            mixed, graph.add("Mul", state.value, state.scale), norm, *smoothing(widen)
        )
        [wide] = graph.linears(state, [(widen.weight, widen.bias)], _COPIES)
        wide = graph.add("Gelu", wide, domain=_RUNTIME)
        dense, norm = layer.output.dense, layer.output.LayerNorm
        narrow = graph.linear_by_piece(
            wide, ranges[dense].centre, dense.weight, dense.bias + state.shift
        )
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
