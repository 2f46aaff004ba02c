"""The windows of an epoch, drawn from the corpora by their weights."""

import math
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch.utils.data import Dataset

from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.storage.model_settings import Unit
from hf_discourse.text.pieces import Cue
from hf_discourse.text.windows import Window, cut_points, random_windows, reading_windows
from hf_discourse.training.examples import Example, Targets

Item = tuple[Example, Window]


class Mixture(Dataset[Item]):
    """Read in order: each run of `batch_size` windows is a batch of about one length.

    A corpus's weight is the number of passes over it in an epoch. An epoch depends only on the
    seed and its own number, so a resumed run meets the same batches.
    """

    def __init__(
        self,
        corpora: Sequence[tuple[list[Example], float]],
        window_size: int,
        batch_size: int,
        seed: int,
        unit: Unit = "window",
    ) -> None:
        self._unit = unit
        self._corpora = [
            ([(example, cut_points(example.pieces, window_size)) for example in examples], weight)
            for examples, weight in corpora
        ]
        self._window_size, self._batch_size, self._seed = window_size, batch_size, seed
        self._length = batch_size * math.ceil(len(self._draw(random.Random(seed))) / batch_size)
        self.set_epoch(0)

    def set_epoch(self, epoch: int) -> None:
        rng = random.Random(f"{self._seed}:{epoch}")
        items: list[Item] = []
        while len(items) < self._length:
            items += self._draw(rng)
        items = sorted(items[: self._length], key=lambda item: item[1].end - item[1].start)
        size = self._batch_size
        batches = [items[start : start + size] for start in range(0, len(items), size)]
        rng.shuffle(batches)
        self._items = [item for batch in batches for item in batch]

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Item:
        return self._items[index]

    def _draw(self, rng: random.Random) -> list[Item]:
        items = []
        for documents, weight in self._corpora:
            for done in range(math.ceil(weight)):
                windows = [
                    (example, window)
                    for example, points in documents
                    for window in self._windows(example, points, rng)
                ]
                items += rng.sample(windows, math.ceil(len(windows) * min(1, weight - done)))
        rng.shuffle(items)
        return items

    def _windows(self, example: Example, points: list[int], rng: random.Random) -> list[Window]:
        if self._unit == "window":
            return random_windows(points, self._window_size, rng)
        return reading_windows(example.pieces, self._window_size, self._unit)


def collate(model: DiscourseModel, items: Sequence[Item]) -> dict[str, Any]:
    inputs = model.inputs([(example.pieces, window) for example, window in items])
    rows, length = inputs["input_ids"].shape
    targets = Targets((rows, length), len(model.cutter.prefix), model.settings)
    for row, (example, window) in enumerate(items):
        targets.add(row, example, window)
    return {**inputs, "targets": targets.tensors()}


def mask_pieces(batch: dict[str, Any], share: float, mask_id: int) -> dict[str, Any]:
    """Hide some words other than connectives, so that small corpora are not learnt by heart."""
    ids = batch["input_ids"]
    chosen = torch.rand(ids.shape, device=ids.device) < share
    chosen &= batch["cues"][..., Cue.WORD] & (batch["targets"]["tags"] <= 0)
    return {**batch, "input_ids": ids.masked_fill(chosen, mask_id)}
