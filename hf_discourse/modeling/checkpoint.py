"""Models on disk.

A *checkpoint* is a stock token-classification model, with our settings in its `config.json` and the
heads in a second file. A *compact* model holds only LoRA's factors and the heads, and is merged
onto its base encoder when it is loaded. It has no `adapter_config.json`, which would make the stock
pipeline load it as something else. A *packed* model holds its whole encoder, quantised.
"""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor

from hf_discourse.modeling.encoders import (
    load_encoder,
    load_stock,
    longest_input,
    quiet_transformers,
)
from hf_discourse.modeling.lora import merge_factors, stored_factors
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.modeling.stock_tagger import set_stock_tagger
from hf_discourse.modeling.tracing import trace
from hf_discourse.runtime.graphs_file import Graphs
from hf_discourse.runtime.hardware import has_fast_bfloat16
from hf_discourse.storage.fetching import fetch_model
from hf_discourse.storage.model_files import (
    ADAPTER,
    COMPACT_CONFIG,
    CONFIG,
    GRAPHS_FILE,
    HEADS_FILE,
)
from hf_discourse.storage.model_settings import Settings
from hf_discourse.storage.packed import WORD_EMBEDDINGS, Vocabulary, is_packed, write_packed
from hf_discourse.storage.weights import read_arrays


def load_model(
    name: str | Path | None = None, revision: str | None = None, base: Path | None = None
) -> DiscourseModel:
    """A bundled model, a folder, or a Hub id. `base` stands in for a compact model's encoder."""
    folder, settings = fetch_model(name, revision)
    if (folder / CONFIG).is_file():
        stock, tokenizer = load_stock(folder, new_tagger=True)
    elif is_packed(folder):
        stock, tokenizer = load_encoder(str(folder))
    else:
        stock, tokenizer = load_encoder(
            str(base or settings.base_model), settings.base_revision, settings.base_layers
        )
        merge_factors(stock.base_model, read_arrays(folder / ADAPTER))
    model = DiscourseModel(stock, tokenizer, settings)
    model.heads.load(folder)
    return model.eval()


def load_for_parsing(folder: Path, device: str, float32: bool) -> DiscourseModel:
    """Linear layers get the device's fast precision; norms and residuals stay in float32."""
    model = load_model(folder).to(device)
    kind = model.device.type
    if float32 or not (kind == "cuda" or (kind == "cpu" and has_fast_bfloat16())):
        return model
    for module in model.stock.base_model.modules():
        if isinstance(module, torch.nn.Linear):
            module.to(torch.float16 if kind == "cuda" else torch.bfloat16)
    # Padding changes how sums are rounded, and a CPU gains little from a batch.
    model.most_windows = 1 if kind == "cpu" else None
    return model


def save_checkpoint(
    model: DiscourseModel,
    folder: Path,
    sense_tags: bool = False,
    graphs: Graphs | None = None,
    strict: bool = True,
) -> None:
    """Write a model whose LoRA, if it had any, is merged. Its `graphs` are traced unless given.

    With `sense_tags`, the stock pipeline tags a connective with its level-1 sense.
    """
    set_stock_tagger(model, sense_tags, strict)
    model.stock.config.discourse = model.settings.model_dump()
    # Without `stride`, the stock pipeline drops whatever lies past this limit.
    model.tokenizer.model_max_length = longest_input(model.stock.config)
    with quiet_transformers():
        model.stock.save_pretrained(folder)
        model.tokenizer.save_pretrained(folder)
    save_file(model.heads.state_dict(), folder / HEADS_FILE)
    (graphs or trace(model)).write(folder / GRAPHS_FILE)
    share_like(folder / CONFIG)


def save_compact(model: DiscourseModel, folder: Path) -> None:
    """Write what a LoRA run learnt, in float16."""
    folder.mkdir()
    save_file(_halved(stored_factors(model.stock.base_model)), folder / ADAPTER)
    _save_heads_and_settings(model, folder)


def save_packed(model: DiscourseModel, vocabulary: Vocabulary, folder: Path) -> None:
    """Of a model whose LoRA, if it had any, is merged."""
    folder.mkdir()
    weights = model.stock.base_model.state_dict()
    layers = {n: t.float().cpu().numpy() for n, t in weights.items() if n != WORD_EMBEDDINGS}
    config = model.stock.config.to_diff_dict()
    config.pop("discourse", None)
    special = {key: str(token) for key, token in model.tokenizer.special_tokens_map.items()}
    described = {"config": config, "special_tokens": special}
    write_packed(folder, described, model.cutter.tokenizer.to_str(), vocabulary, layers)
    _save_heads_and_settings(model, folder)


def _save_heads_and_settings(model: DiscourseModel, folder: Path) -> None:
    heads = model.heads.state_dict() | _halved(dict(model.heads.named_parameters()))
    save_file(heads, folder / HEADS_FILE)
    save_compact_settings(model.settings, folder)
    share_like(folder / COMPACT_CONFIG)


def save_compact_settings(settings: Settings, folder: Path) -> None:
    config = json.dumps({"discourse": settings.model_dump()}, indent=2, ensure_ascii=False)
    (folder / COMPACT_CONFIG).write_text(config + "\n", encoding="utf-8")


def share_like(config: Path) -> None:
    """safetensors writes files that only their owner can read."""
    for weights in config.parent.glob("*.safetensors"):
        weights.chmod(config.stat().st_mode)


def _halved(tensors: dict[str, Any]) -> dict[str, Tensor]:
    return {name: tensor.detach().half().contiguous() for name, tensor in tensors.items()}
