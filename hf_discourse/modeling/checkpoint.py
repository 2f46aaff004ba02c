"""Models on disk.

A *checkpoint* is a stock token-classification model, with our settings in its `config.json` and the
heads in a second file. A *compact* model holds only LoRA's factors and the heads, and is merged
onto its base encoder when it is loaded. It has no `adapter_config.json`, which would make the stock
pipeline load it as something else.
"""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor

from hf_discourse.modeling.encoders import load_encoder, load_stock, quiet_transformers
from hf_discourse.modeling.heads import read_weights
from hf_discourse.modeling.lora import merge_factors, stored_factors
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.storage.fetching import fetch_model
from hf_discourse.storage.model_files import ADAPTER, COMPACT_CONFIG, CONFIG, HEADS_FILE
from hf_discourse.storage.model_settings import SENSE_TAGS, TAGS, Settings

_ROOM_FOR_STRIDE = 256
# The stock pipeline would cut a label at a hyphen.
NOT_SERVED = "NOT SERVED BY THIS PIPELINE: load the model with hf_discourse.Parser"


def load_model(name: str | Path | None = None, revision: str | None = None) -> DiscourseModel:
    """The bundled model, a folder, or a Hub id."""
    folder, settings = fetch_model(name, revision)
    if (folder / CONFIG).is_file():
        stock, tokenizer = load_stock(folder, new_tagger=True)
    else:
        stock, tokenizer = load_encoder(
            settings.base_model, settings.base_revision, settings.base_layers
        )
        merge_factors(stock.base_model, read_weights(folder / ADAPTER))
    model = DiscourseModel(stock, tokenizer, settings)
    model.heads.load(folder)
    return model.eval()


def save_checkpoint(model: DiscourseModel, folder: Path, sense_tags: bool = False) -> None:
    """Write a model whose LoRA, if it had any, is merged.

    With `sense_tags`, the stock pipeline tags a connective with its level-1 sense.
    """
    if sense_tags:
        _set_labels(model, SENSE_TAGS)
        model.stock.classifier = torch.nn.Linear(len(model.heads.mean), len(SENSE_TAGS))
        model.stock.classifier.load_state_dict(model.heads.stock_classifier(senses=True))
    elif model.settings.serves_stock_pipeline:
        model.stock.classifier.load_state_dict(model.heads.stock_classifier())
    else:  # every piece gets the first label, and not noise from an untrained layer
        _set_labels(model, (NOT_SERVED, *TAGS[1:]))
        for parameter in model.stock.classifier.parameters():
            torch.nn.init.zeros_(parameter)
    model.stock.config.discourse = model.settings.model_dump()
    # The stock pipeline's windows should be no longer than those that the model was trained on.
    longest = max(model.settings.window, _ROOM_FOR_STRIDE)
    model.tokenizer.model_max_length = min(model.tokenizer.model_max_length, longest)
    with quiet_transformers():
        model.stock.save_pretrained(folder)
        model.tokenizer.save_pretrained(folder)
    save_file(model.heads.state_dict(), folder / HEADS_FILE)
    share_like(folder / CONFIG)


def _set_labels(model: DiscourseModel, labels: tuple[str, ...]) -> None:
    model.stock.config.id2label = dict(enumerate(labels))
    model.stock.config.label2id = {label: index for index, label in enumerate(labels)}


def save_compact(model: DiscourseModel, folder: Path) -> None:
    """Write what a LoRA run learnt, in float16."""
    folder.mkdir()
    save_file(_halved(stored_factors(model.stock.base_model)), folder / ADAPTER)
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
