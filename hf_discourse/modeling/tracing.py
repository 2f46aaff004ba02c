"""What a model needs to run without torch, traced and measured from the code that torch runs."""

import io
import json
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from hf_discourse.corpora.loading import load_corpus
from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.modeling.questions import QUESTIONS, Tensors, first_look
from hf_discourse.runtime.graphs_file import ENCODER, Graphs, is_bert_like
from hf_discourse.runtime.onnx_model import Graph
from hf_discourse.runtime.runnable import QUICK_PIECES
from hf_discourse.storage.model_settings import LABEL_HEADS
from hf_discourse.storage.weights import Weights
from hf_discourse.text.pieces import Cue
from hf_discourse.text.windows import overlapping_windows

_WINDOWS_A_LANGUAGE = 2
_LENGTH, _COUNT = QUICK_PIECES + 3, 3  # of the traced example; unlike any fixed size
_KNOWN = ("states", "tags", "features", "cues", "middle")
_BY_PIECE = ("input_ids", "last_hidden_state", "attention_mask", *_KNOWN)
_FREE_AXES = {
    **{name: {1: "length"} for name in _BY_PIECE},
    **{name: {0: "count"} for name in ("rows", "kinds", "crosses", "pairs", "edges")},
    "pieces": {0: "count", 1: "length"},
}


class _Traced(nn.Module):
    def __init__(self, part: nn.Module, work: Callable[..., Tensors], names: list[str]) -> None:
        super().__init__()
        self.part, self._work, self._names = part, work, names

    def forward(self, *given: Tensor) -> tuple[Tensor, ...]:
        found = self._work(**dict(zip(self._names, given, strict=True)))
        return tuple(tensor.clone() for tensor in found.values())


@torch.no_grad()
def trace(model: DiscourseModel) -> Graphs:
    """Of a model in float32 whose LoRA, if it had any, is merged."""
    device = model.device
    model.cpu().eval()
    traced, ranges = _trace_heads(model.heads), {}
    if is_bert_like(model.stock.config.to_dict()):
        ranges = _measure_inputs(model)
    elif encoder := _trace_encoder(model):
        traced[ENCODER] = encoder
    model.to(device)
    tokenizer = json.loads(model.cutter.tokenizer.to_str())
    tokenizer["model"] = {
        k: v for k, v in tokenizer["model"].items() if k not in ("vocab", "merges")
    }
    return Graphs(traced, ranges, tokenizer)


def _trace_heads(heads: Heads) -> dict[str, bytes]:
    states = torch.zeros(1, _LENGTH, len(heads.mean))
    window = {
        "last_hidden_state": states,
        "middle": states.clone(),
        "attention_mask": torch.ones(1, _LENGTH, dtype=torch.int64),
        "cues": torch.ones(1, _LENGTH, len(Cue), dtype=torch.bool),
        "conventions": torch.zeros(1, dtype=torch.int64),
    }
    read = window | _read(heads, **window)
    known = {name: read[name] for name in (*_KNOWN, "conventions")}

    def whole(*shape: int) -> Tensor:
        return torch.zeros(_COUNT, *shape, dtype=torch.int64)

    anchors = {"rows": whole(), "pieces": whole(_LENGTH) == 0}
    examples = {}
    if has_arguments := "argument" in heads.names:
        heads.argument.is_quick = True
        examples["partners"] = {"pairs": whole(3)}
        examples["arguments"] = anchors | {"kinds": whole(), "crosses": whole() == 0}
    if heads.names.intersection(LABEL_HEADS):
        examples["labels"] = anchors | {"edges": whole(4)}
    graphs = {"first_look": _export(heads, partial(_read, heads), window)}
    for name, given in examples.items():
        graphs[name] = _export(heads, partial(_ask, name, heads), known | given)
    if has_arguments:
        heads.argument.is_quick = False
    return {name: _without_weights(graph, heads) for name, graph in graphs.items()}


def _read(heads: Heads, last_hidden_state: Tensor, **given: Tensor) -> Tensors:
    reading = heads.read(last_hidden_state, **given)
    return first_look(heads, reading) | {"states": reading.states, "features": reading.features}


def _ask(question: str, heads: Heads, conventions: Tensor, **given: Tensor) -> Tensors:
    known = {name: given.pop(name) for name in _KNOWN}
    mask = torch.ones_like(known["cues"][..., 0])
    return QUESTIONS[question](heads, Reading(**known, mask=mask, conventions=conventions), **given)


def _trace_encoder(model: DiscourseModel) -> bytes | None:
    """None if its graph does not give its states for a window of another length."""

    def encode(input_ids: Tensor) -> Tensors:
        last, middle = model.run_encoder(input_ids, torch.ones_like(input_ids))
        return {"last_hidden_state": last, "middle": middle}

    encoder = model.stock
    ids = torch.arange(model.settings.window)[None] % encoder.config.vocab_size
    try:
        graph = _export(encoder, encode, {"input_ids": ids[:, : len(ids[0]) // 2 + 1]})
        found = Graph(graph)({"input_ids": ids.numpy()})
    except Exception:  # each architecture has its own ways not to be traced
        return None
    is_right = all(np.allclose(found[k], v.numpy(), atol=1e-2) for k, v in encode(ids).items())
    return _without_weights(graph, encoder) if is_right else None


def _export(part: nn.Module, work: Callable[..., Tensors], given: Tensors) -> bytes:
    graph: Any = io.BytesIO()
    with warnings.catch_warnings():
        # The newer exporter needs another package, and is several times slower.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Traced(part, work, list(given)).eval(),
            tuple(given.values()),
            graph,
            input_names=list(given),
            output_names=list(work(**given)),
            dynamic_axes={name: _FREE_AXES[name] for name in given if name in _FREE_AXES},
            opset_version=20,
            do_constant_folding=False,  # which would rename the weights
            dynamo=False,
        )
    return graph.getvalue()


def _without_weights(traced: bytes, part: nn.Module) -> bytes:
    """Each weight keeps its shape, and has as its doc string the name that it is stored under."""
    graph, stored = onnx.load_from_string(traced), part.state_dict().keys()
    for tensor in graph.graph.initializer:
        if (name := tensor.name.removeprefix("part.")) in stored:
            tensor.raw_data, tensor.doc_string = b"", name
    for node in graph.graph.node:
        node.doc_string = ""  # a stack trace, with this machine's paths
    return graph.SerializeToString()


def _measure_inputs(model: DiscourseModel) -> Weights:
    """What each linear layer of the encoder is given on the bundled sample, channel by channel."""
    seen: dict[str, list[Tensor]] = defaultdict(list)

    def record(name: str, _: nn.Module, inputs: Any) -> None:
        values = inputs[0].flatten(0, -2)
        seen[name].append(torch.stack([values.mean(0), values.amin(0), values.amax(0)]))

    hooks = [
        module.register_forward_pre_hook(partial(record, name))
        for name, module in model.stock.base_model.named_modules()
        if isinstance(module, nn.Linear) and not name.endswith((".key", ".value"))
    ]
    for document in load_corpus("sample")["train"]:
        pieces = model.cutter(document.text)
        for window in overlapping_windows(pieces, model.window_size)[:_WINDOWS_A_LANGUAGE]:
            inputs = model.inputs([(pieces, window)])
            model.run_encoder(inputs["input_ids"], inputs["attention_mask"])
    for hook in hooks:
        hook.remove()
    ranges = {}
    for name, rows in seen.items():
        means, lows, highs = torch.stack(rows).unbind(dim=1)
        centre = means.mean(0)
        reach = torch.maximum(highs.amax(0) - centre, centre - lows.amin(0))
        ranges[name] = torch.stack([centre, reach]).numpy()
    return ranges
