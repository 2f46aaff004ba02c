"""The heads as ONNX graphs for one window, traced from the code that torch runs."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.modeling.questions import QUESTIONS, Tensors, first_look
from hf_discourse.modeling.runnable import QUICK_CANDIDATES
from hf_discourse.storage.model_settings import LABEL_HEADS
from hf_discourse.text.pieces import Cue

_LENGTH, _COUNT = 21, 3  # of the traced example; unlike any fixed size
_BY_PIECE = ("last_hidden_state", "attention_mask", "states", "tags", "features", "cues")
_FREE_AXES = {
    **{name: {1: "length"} for name in _BY_PIECE},
    **{name: {0: "count"} for name in ("rows", "kinds", "optional", "pairs", "edges")},
    "pieces": {0: "count", 1: "length"},
}


class _Traced(nn.Module):
    def __init__(self, heads: Heads, work: Callable[..., Tensors], names: list[str]) -> None:
        super().__init__()
        self.heads, self._work, self._names = heads, work, names

    def forward(self, *given: Tensor) -> tuple[Tensor, ...]:
        found = self._work(self.heads, **dict(zip(self._names, given, strict=True)))
        return tuple(tensor.clone() for tensor in found.values())


@torch.no_grad()
def export_heads(heads: Heads, folder: Path) -> list[str]:
    """Write a graph for each question that these heads can answer, and return their names."""
    window = {
        "last_hidden_state": torch.zeros(1, _LENGTH, len(heads.mean)),
        "attention_mask": torch.ones(1, _LENGTH, dtype=torch.int64),
        "cues": torch.ones(1, _LENGTH, len(Cue), dtype=torch.bool),
        "conventions": torch.zeros(1, dtype=torch.int64),
    }
    read = _export(heads, _read, window, folder / "first_look.onnx")
    known = {name: (window | read)[name] for name in ("states", "tags", "features", "cues")}
    known["conventions"] = window["conventions"]

    def whole(*shape: int) -> Tensor:
        return torch.zeros(_COUNT, *shape, dtype=torch.int64)

    anchors = {"rows": whole(), "pieces": whole(_LENGTH) == 0}
    examples = {}
    if "argument" in heads.names:
        heads.argument.candidates = QUICK_CANDIDATES
        examples["partners"] = {"pairs": whole(3)}
        examples["arguments"] = anchors | {"kinds": whole(), "optional": whole() == 0}
    if heads.names.intersection(LABEL_HEADS):
        examples["labels"] = anchors | {"edges": whole(4)}
    for name, given in examples.items():
        _export(heads, partial(_ask, name), known | given, folder / f"{name}.onnx")
    return ["first_look", *examples]


def _read(heads: Heads, last_hidden_state: Tensor, **given: Tensor) -> Tensors:
    reading = heads.read(last_hidden_state, **given)
    return first_look(heads, reading) | {"states": reading.states, "features": reading.features}


def _ask(question: str, heads: Heads, **given: Tensor) -> Tensors:
    states, tags, features, cues = map(given.pop, ("states", "tags", "features", "cues"))
    mask = torch.ones_like(cues[..., 0])
    reading = Reading(states, tags, features, cues, mask, given.pop("conventions"))
    return QUESTIONS[question](heads, reading, **given)


def _export(heads: Heads, work: Callable[..., Tensors], given: Tensors, path: Path) -> Tensors:
    found = work(heads, **given)
    with warnings.catch_warnings():
        # The newer exporter needs another package, and would make conversion several times slower.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Traced(heads, work, list(given)).eval(),
            tuple(given.values()),
            path,
            input_names=list(given),
            output_names=list(found),
            dynamic_axes={name: _FREE_AXES[name] for name in given if name in _FREE_AXES},
            opset_version=20,
            dynamo=False,
        )
    return found
