"""Distillation: a student starts from its teacher's heads, and learns from its probabilities."""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, gelu
from torch.nn.utils.rnn import pad_sequence

from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.checkpoint import load_for_parsing
from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.modeling.model import DiscourseModel, States
from hf_discourse.modeling.questions import labels
from hf_discourse.parsing.backends import place
from hf_discourse.runtime.onnx_model import Graph
from hf_discourse.storage.model_files import ONNX_GRAPH
from hf_discourse.storage.model_settings import LABEL_HEADS, TAGS, Settings
from hf_discourse.text.pieces import Cue
from hf_discourse.training.mixture import Mixture, collate
from hf_discourse.training.recipe import Recipe

_TEMPERATURE = 2  # of tags and sites, which are otherwise nearly all certain
_FEATURE_WEIGHT, _POOLED_WEIGHT = 0.6, 0.2
_WINDOWS_TO_ALIGN, _RIDGE = 96, 0.02
# The weights that read the encoder's states, one or several side by side.
_READ_STATES = ("connective", "sense_tags", "neighbourhood.project", "pooler.project")


class Teacher:
    def __init__(self, name: str, device: torch.device) -> None:
        self._name = name
        placement = place(name, None, "auto", str(device))
        self._model = load_for_parsing(placement.folder, placement.device, float32=False)
        if placement.graphs:
            graph = Graph(placement.graphs / ONNX_GRAPH, is_fused=True)
            self._model.shortcut = partial(_int8_states, graph)
        if self._model.settings.unit != "window" or hasattr(self._model.heads, "recurrent"):
            raise DiscourseError(f"teacher: {name} must read windows, with a crf or linear tagger")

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
    def read(self, *inputs: Tensor) -> Reading:
        return self._model(*inputs)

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
            readings = student.eval()(*inputs), self.read(*inputs)
            pairs.append([reading.states[reading.mask] for reading in readings])
        given, wanted = map(torch.cat, zip(*pairs, strict=True))
        centred = given - given.mean(dim=0)
        spread = centred.T @ centred
        spread.diagonal().add_(_RIDGE * len(given))
        turn = torch.linalg.solve(spread, centred.T @ wanted)
        return turn, wanted.mean(dim=0) - given.mean(dim=0) @ turn

    def losses(
        self, heads: Heads, reading: Reading, taught: Reading, targets: dict[str, Tensor]
    ) -> dict[str, Tensor]:
        """Summed, like the heads' own. Arguments are taught through the features they read."""
        own, real = self._model.heads, reading.mask
        losses = {}
        if "connective" in heads.names:
            losses["connective"] = _soft_loss(reading.tags[real], taught.tags[real], _TEMPERATURE)
        if "site" in heads.names:
            starts = reading.cues[..., Cue.WORD_START]
            wanted = (own.site(taught.features[starts]).detach() / _TEMPERATURE).sigmoid()
            logits = heads.site(reading.features[starts]) / _TEMPERATURE
            losses["site"] = _TEMPERATURE * (
                binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
                - binary_cross_entropy_with_logits(wanted.logit(1e-7), wanted, reduction="sum")
            )
        if "argument" in heads.names:
            features = reading.features[real], taught.features[real]
            losses["argument"] = _FEATURE_WEIGHT * _distance(*features)
        if names := [name for name in LABEL_HEADS if name in heads.names]:
            pooled = heads.pooler.project(reading.states), own.pooler.project(taught.states)
            losses[names[-1]] = _POOLED_WEIGHT * _distance(*(gelu(each[real]) for each in pooled))
            if len(pairs := targets["pairs"]):
                asked = pairs[:, 0], pairs[:, 1:5], targets["pair_connectives"]
                found, known = labels(heads, reading, *asked), labels(own, taught, *asked)
                signalled = pairs[:, 6].bool()
                rows = {"type": pairs[:, 1] > 0, "explicit_sense": signalled}
                for name in names:
                    chosen = rows.get(name, ~signalled)
                    soft = _soft_loss(found[name][chosen], known[name][chosen])
                    losses[name] = losses.get(name, 0) + soft
        return losses


def _soft_loss(logits: Tensor, taught: Tensor, temperature: float = 1) -> Tensor:
    """The divergence from the teacher's probabilities."""
    taught = taught.detach() / temperature
    pair = (
        cross_entropy(each, taught.softmax(-1), reduction="sum")
        for each in (logits / temperature, taught)
    )
    return temperature * (next(pair) - next(pair))


def _distance(features: Tensor, taught: Tensor) -> Tensor:
    """Each piece's squared error, as a share of the teacher's variance."""
    taught = taught.detach()
    variance = taught.var(dim=0, correction=0).sum().clamp(min=1e-3)
    return (features - taught).square().sum() / variance


def _int8_states(graph: Graph, ids: Tensor, mask: Tensor) -> States:
    rows = [
        graph({"input_ids": row[None, :length].numpy()})
        for row, length in zip(ids, mask.sum(dim=1).tolist(), strict=True)
    ]
    last, middle = (
        pad_sequence([torch.from_numpy(row[name][0]) for row in rows], batch_first=True)
        for name in ("last_hidden_state", "middle")
    )
    return last, middle
