"""Starting from a finished model, whose heads and encoder go on learning."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from hf_discourse.corpora.corpus import Origin
from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.heads import Heads
from hf_discourse.modeling.lora import load_factors, stored_factors
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.storage.fetching import fetch_model
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import (
    ADAPTER,
    BUNDLED_MODELS,
    COMPACT_FOLDER,
    HEADS_FILE,
    METRICS,
    PACKED_FOLDER,
)
from hf_discourse.storage.model_settings import Settings, read_settings
from hf_discourse.storage.packed import is_packed
from hf_discourse.storage.weights import Weights, read_arrays
from hf_discourse.training.recipe import Recipe


def inherited_corpora(recipe: Recipe) -> dict[str, Any]:
    """What its teacher and its start were trained on, which its licence and credit depend on."""
    folders = [EarlierRun(recipe.init_from).folder] if recipe.init_from else []
    folders += [fetch_model(recipe.teacher)[0]] if recipe.teacher else []
    corpora: dict[str, Any] = {}
    for folder in folders:
        # A run keeps its metrics beside its compact and packed folders.
        holder = folder.parent if folder.name in (COMPACT_FOLDER, PACKED_FOLDER) else folder
        if (holder / METRICS).is_file():
            corpora |= read_json(holder / METRICS)["corpora"]
        else:
            corpora[folder.name] = asdict(Origin("the data of the model that it started from"))
    return corpora


class EarlierRun:
    def __init__(self, name: str) -> None:
        self._name = name
        self.folder = BUNDLED_MODELS.get(name, Path(name).expanduser())
        self.packed = next(filter(is_packed, (self.folder, self.folder / PACKED_FOLDER)), None)
        """If it has this form, its encoder is read from there."""
        forms = () if self.packed else (self.folder, self.folder / COMPACT_FOLDER)
        self._compact = next((form for form in forms if (form / ADAPTER).is_file()), None)
        self._files = self.packed or self._compact or self.folder
        if not (self._files / HEADS_FILE).is_file():
            raise DiscourseError(f"init_from: expected {name} to be a finished run")

    def settings(self, recipe: Recipe) -> Settings:
        """Its own heads and labels, under the new recipe's window and decoding."""
        earlier = read_settings(self._files, self._name)
        if not (self._compact or self.packed):  # it is itself the encoder
            earlier = earlier.model_copy(update={"base_model": self._name, "base_revision": None})
        conventions = recipe.conventions or earlier.conventions
        needs = {
            f"encoder: {earlier.base_model}": recipe.encoder == earlier.base_model,
            f"encoder_layers: {earlier.base_layers or 'null'}": (
                recipe.encoder_layers in (None, earlier.base_layers)
            ),
            f"head_width: {earlier.width}": recipe.head_width == earlier.width,
            f"heads {', '.join(earlier.heads)}": recipe.heads.keys() >= set(earlier.heads),
            f"tagger: {earlier.tagger}": recipe.tagger == earlier.tagger,
            f"unit: {earlier.unit}": recipe.unit == earlier.unit,
            f"altlex: {str(earlier.altlex).lower()}": recipe.altlex == earlier.altlex,
            f"conventions that begin with {', '.join(earlier.conventions)}": (
                conventions[: len(earlier.conventions)] == earlier.conventions
            ),
            "lora": recipe.lora is not None or not self._compact,
        }
        if unmet := [need for need, is_met in needs.items() if not is_met]:
            raise DiscourseError(f"init_from: to continue {self._name}, give {unmet[0]}")
        self._earlier = earlier
        changes = {"window": recipe.window, "decoding": recipe.decoding, "conventions": conventions}
        return earlier.model_copy(update=changes, deep=True)

    @torch.no_grad()
    def restore(self, model: DiscourseModel) -> None:
        if self._compact:
            self._restore_factors(model, read_arrays(self._compact / ADAPTER))
        earlier = Heads(len(model.heads.mean), self._earlier)
        earlier.load(self._files)
        stored = earlier.state_dict()
        for name, tensor in model.heads.state_dict().items():
            tensor[: len(stored[name])] = stored[name]  # a new convention starts as the default
        if model.heads.linear_share:  # without its penalty, it would learn the examples by heart
            model.heads.implicit_linear.requires_grad_(False)

    def _restore_factors(self, model: DiscourseModel, factors: Weights) -> None:
        wanted = stored_factors(model.stock.base_model)
        if {k: v.shape for k, v in factors.items()} != {k: v.shape for k, v in wanted.items()}:
            raise DiscourseError(
                f"init_from: to continue {self._name}, give its own lora.rank and frozen_layers"
            )
        load_factors(model.stock.base_model, factors)
