"""Distillation: a student starts from its teacher's heads. `teacher_parses` gives it labels."""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.checkpoint import load_for_parsing
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.parsing.backends import place
from hf_discourse.storage.model_settings import TAGS, Settings
from hf_discourse.training.mixture import Mixture, collate
from hf_discourse.training.recipe import Recipe

_WINDOWS_TO_ALIGN, _RIDGE = 96, 0.02
# The weights that read the encoder's states, one or several side by side.
_READ_STATES = ("connective", "sense_tags", "neighbourhood.project", "pooler.project")


class Teacher:
    def __init__(self, name: str, device: torch.device) -> None:
        self._name = name
        self.placement = place(name, None, "auto", str(device))
        settings = self.placement.settings
        if settings.unit != "window" or not settings.serves_stock_pipeline:
            raise DiscourseError(f"teacher: {name} must read windows, with a crf or linear tagger")

    @cached_property
    def _model(self) -> DiscourseModel:
        return load_for_parsing(self.placement.folder, self.placement.device, float32=False)

    def student_settings(self, recipe: Recipe, tokenizer: Any, revision: str | None) -> Settings:
        own = self._model.settings
        if tokenizer.get_vocab() != self._model.tokenizer.get_vocab():
            raise DiscourseError(
                f"teacher: {self._name} cuts text into other pieces than {recipe.encoder}; "
                f"choose an encoder with the vocabulary of {own.base_model}"
            )
        if not recipe.heads.keys() >= set(own.heads):
            raise DiscourseError(f"teacher: give weights for the heads {', '.join(own.heads)}")
        changes: dict[str, Any] = {
            "base_model": recipe.encoder,
            "base_revision": revision,
            "base_layers": recipe.encoder_layers,
            "window": min(recipe.window, own.window),
            "decoding": recipe.decoding if "decoding" in recipe.model_fields_set else own.decoding,
            "reads_head": False,
            "calibration": {},
            "linear_share": 0,
            "linear_layer": None,
        }
        return Settings.model_validate(own.model_dump() | changes)

    @torch.no_grad()
    def lend_heads(self, student: DiscourseModel, mixture: Mixture) -> None:
        """Copy the heads, behind the linear map that best turns the student's states into ours."""
        turn, shift = self._alignment(student, mixture)
        own = self._model.heads.state_dict()
        weights = {name: own[name].clone() for name in student.heads.state_dict()}
        weights |= {"mean": student.heads.mean, "deviation": student.heads.deviation}
        for layer in (name for name in _READ_STATES if f"{name}.weight" in weights):
            blocks = weights[f"{layer}.weight"].unflatten(1, (-1, len(shift)))
            weights[f"{layer}.bias"] += (blocks @ shift).sum(dim=1)
            weights[f"{layer}.weight"] = (blocks @ turn.T).flatten(1)
        layers = weights["conventions.tagger.weight"].unflatten(1, (-1, len(TAGS)))
        turned = torch.cat([layers[:, :1], turn @ layers[:, 1:]], dim=1)
        weights["conventions.tagger.weight"] = turned.flatten(1)
        student.heads.load_state_dict(weights)

    def _alignment(self, student: DiscourseModel, mixture: Mixture) -> tuple[Tensor, Tensor]:
        pairs = []
        for index in range(0, len(mixture), max(1, len(mixture) // _WINDOWS_TO_ALIGN)):
            batch = collate(student, [mixture[index]])
            keys = ("input_ids", "attention_mask", "cues", "conventions")
            inputs = [batch[key].to(student.device) for key in keys]
            readings = student.eval()(*inputs), self._model(*inputs)
            pairs.append([reading.states[reading.mask] for reading in readings])
        given, wanted = map(torch.cat, zip(*pairs, strict=True))
        centred = given - given.mean(dim=0)
        spread = centred.T @ centred
        spread.diagonal().add_(_RIDGE * len(given))
        turn = torch.linalg.solve(spread, centred.T @ wanted)
        return turn, wanted.mean(dim=0) - given.mean(dim=0) @ turn
