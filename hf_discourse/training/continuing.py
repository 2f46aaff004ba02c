"""Starting from a finished LoRA run, whose factors and heads go on learning."""

from pathlib import Path
from typing import Any

import torch

from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.heads import read_weights
from hf_discourse.modeling.lora import load_factors, stored_factors
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import ADAPTER, BUNDLED, COMPACT_FOLDER, METRICS
from hf_discourse.storage.model_settings import Settings, read_settings
from hf_discourse.training.recipe import Recipe


class EarlierRun:
    def __init__(self, name: str) -> None:
        self._name = name
        self._folder = BUNDLED if name == "bundled" else Path(name).expanduser()
        self.compact = BUNDLED if name == "bundled" else self._folder / COMPACT_FOLDER
        if not (self.compact / ADAPTER).is_file():
            raise DiscourseError(f"init_from: expected {name} to be a finished run with LoRA")

    def corpora(self) -> dict[str, Any]:
        """What it was trained on, which the new model's licence and credit depend on too."""
        return read_json(self._folder / METRICS)["corpora"]

    def settings(self, recipe: Recipe) -> Settings:
        """Its own heads and labels, under the new recipe's window and decoding."""
        earlier = read_settings(self.compact, self._name)
        needs = {
            f"encoder: {earlier.base_model}": recipe.encoder == earlier.base_model,
            f"head_width: {earlier.width}": recipe.head_width == earlier.width,
            f"heads {', '.join(earlier.heads)}": recipe.heads.keys() >= set(earlier.heads),
            f"tagger: {earlier.tagger}": recipe.tagger == earlier.tagger,
            f"unit: {earlier.unit}": recipe.unit == earlier.unit,
            f"altlex: {str(earlier.altlex).lower()}": recipe.altlex == earlier.altlex,
            f"conventions: {earlier.conventions or 'null'}": (
                recipe.conventions in (None, earlier.conventions)
            ),
            "lora": recipe.lora is not None,
        }
        if unmet := [need for need, is_met in needs.items() if not is_met]:
            raise DiscourseError(f"init_from: to continue {self._name}, give {unmet[0]}")
        return earlier.model_copy(update={"window": recipe.window, "decoding": recipe.decoding})

    @torch.no_grad()
    def restore(self, model: DiscourseModel) -> None:
        factors = read_weights(self.compact / ADAPTER)
        wanted = stored_factors(model.stock.base_model)
        if {k: v.shape for k, v in factors.items()} != {k: v.shape for k, v in wanted.items()}:
            raise DiscourseError(
                f"init_from: to continue {self._name}, give its own lora.rank and frozen_layers"
            )
        load_factors(model.stock.base_model, factors)
        model.heads.load(self.compact)
        if model.heads.linear_implicit:  # without its penalty, it would learn the examples by heart
            model.heads.implicit_sense.requires_grad_(False)
