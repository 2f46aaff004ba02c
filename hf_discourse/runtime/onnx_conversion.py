"""Converting a model for ONNX Runtime, with its activations measured on the bundled sample."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from hf_discourse.corpora.loading import load_corpus
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.runtime.hardware import safe_weight_bits
from hf_discourse.runtime.onnx_cache import check_convertible, conversion_key
from hf_discourse.runtime.onnx_graph import Range, build_graph
from hf_discourse.runtime.onnx_heads import export_heads
from hf_discourse.storage.files import write_json
from hf_discourse.storage.model_files import ONNX_GRAPH, ONNX_INFO, TOKENIZER
from hf_discourse.text.windows import overlapping_windows

_WINDOWS_A_LANGUAGE = 2


def convert(source: Path, target: Path) -> None:
    check_convertible(source)
    model = load_model(source)
    graph = build_graph(model.stock.base_model, measure_inputs(model), safe_weight_bits())
    onnx.save(graph, target / ONNX_GRAPH)
    model.cutter.tokenizer.save(str(target / TOKENIZER), pretty=False)
    info = {"key": conversion_key(source), "width": len(model.heads.mean)}
    write_json(target / ONNX_INFO, info | {"heads": export_heads(model.heads, target)})


@torch.no_grad()
def measure_inputs(model: DiscourseModel) -> dict[nn.Module, Range]:
    """What each linear layer of the encoder is given, channel by channel."""
    seen: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def record(module: nn.Module, inputs: Any) -> None:
        values = inputs[0].flatten(0, -2)
        seen[module].append(torch.stack([values.mean(0), values.amin(0), values.amax(0)]))

    linear = (m for m in model.stock.base_model.modules() if isinstance(m, nn.Linear))
    hooks = [module.register_forward_pre_hook(record) for module in linear]
    for document in load_corpus("sample")["train"]:
        pieces = model.cutter(document.text)
        for window in overlapping_windows(pieces, model.window_size)[:_WINDOWS_A_LANGUAGE]:
            inputs = model.inputs([(pieces, window)])
            model.encode(inputs["input_ids"], inputs["attention_mask"])
    for hook in hooks:
        hook.remove()
    ranges = {}
    for module, rows in seen.items():
        means, lows, highs = torch.stack(rows).unbind(dim=1)
        centre = means.mean(0)
        ranges[module] = Range(centre, torch.maximum(highs.amax(0) - centre, centre - lows.amin(0)))
    return ranges
