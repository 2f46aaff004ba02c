"""The windows of an epoch, drawn from the corpora by their weights."""

import math
import random
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.utils.data import Dataset

from hf_discourse.core.spans import hull
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.storage.model_settings import Unit
from hf_discourse.text.pieces import Cue
from hf_discourse.text.windows import Window, cut_points, random_windows, reading_windows
from hf_discourse.training.examples import Example, Targets

Item = tuple[Example, Window]
Pack = list[Item]
"""Short windows that together take the place of one full window in a batch."""
Vary = Callable[[Example, random.Random], Example]

_EXCERPT_SHARE = 0.35  # of full windows, each of which lends one or two sentences as a text


class Mixture(Dataset[Item | Pack]):
    """Read in order: each run of `batch_size` windows is a batch of about one length.

    A corpus's weight is the number of passes over it in an epoch. An epoch depends only on the
    seed and its own number, so a resumed run meets the same batches. With `vary`, it also holds
    what users type: varied spellings, short excerpts and windows with left context.
    """

    def __init__(
        self,
        corpora: Sequence[tuple[list[Example], float]],
        window_size: int,
        batch_size: int,
        seed: int,
        unit: Unit = "window",
        vary: Vary | None = None,
    ) -> None:
        self._unit, self._vary = unit, vary
        self._corpora = [
            ([(example, cut_points(example.pieces, window_size)) for example in examples], weight)
            for examples, weight in corpora
        ]
        self._window_size, self._batch_size, self._seed = window_size, batch_size, seed
        self._length = batch_size * math.ceil(len(self._draw(random.Random(seed))) / batch_size)
        self.set_epoch(0)

    def set_epoch(self, epoch: int) -> None:
        rng = random.Random(f"{self._seed}:{epoch}")
        items: list[Item | Pack] = []
        while len(items) < self._length:
            items += self._draw(rng)
        items = sorted(items[: self._length], key=_longest)
        size = self._batch_size
        batches = [items[start : start + size] for start in range(0, len(items), size)]
        rng.shuffle(batches)
        self._items = [item for batch in batches for item in batch]

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Item | Pack:
        return self._items[index]

    def _draw(self, rng: random.Random) -> Sequence[Item | Pack]:
        items = []
        for documents, weight in self._corpora:
            for done in range(math.ceil(weight)):
                windows = [
                    item for document in documents for item in self._items_of(*document, rng)
                ]
                items += rng.sample(windows, math.ceil(len(windows) * min(1, weight - done)))
        rng.shuffle(items)
        return self._packed(items, rng) if self._vary else items

    def _items_of(self, example: Example, points: list[int], rng: random.Random) -> list[Item]:
        if not self._vary:
            return [(example, window) for window in self._windows(example, points, rng)]
        if (varied := self._vary(example, rng)) is not example:
            example, points = varied, cut_points(varied.pieces, self._window_size)
        windows = random_windows(points, self._window_size, rng, context=True)
        windows += _cut_answers(example, points, windows, self._window_size)
        starts = [*example.pieces.sentence_starts.tolist(), len(example.pieces)]
        for _ in range(len(windows) if len(starts) > 4 else 0):
            first = rng.randrange(len(starts) - 1)
            start, end = starts[first], starts[min(first + rng.choice((1, 1, 2)), len(starts) - 1)]
            if rng.random() < _EXCERPT_SHARE and end - start <= self._window_size // 4:
                windows.append(Window(start, end, start, end))
        return [(example, window) for window in windows]

    def _packed(self, items: list[Item], rng: random.Random) -> list[Pack]:
        packs: list[Pack] = []
        for item in sorted(items, key=_longest):
            if packs and (len(packs[-1]) + 1) * (_longest(item) + 2) <= self._window_size:
                packs[-1].append(item)
            else:
                packs.append([item])
        rng.shuffle(packs)
        return packs

    def _windows(self, example: Example, points: list[int], rng: random.Random) -> list[Window]:
        if self._unit == "window":
            return random_windows(points, self._window_size, rng)
        return reading_windows(example.pieces, self._window_size, self._unit)


def _cut_answers(
    example: Example, points: list[int], windows: list[Window], size: int
) -> list[Window]:
    """A window for each Hypophora that a seam cuts, or the head would meet only short answers."""
    added: list[Window] = []
    for gold in example.relations:
        if gold.relation.type != "Hypophora" or not (gold.pointers and gold.has_arg1):
            continue
        first, last = hull(gold.pointers)
        start = points[bisect_right(points, first) - 1]
        end = points[bisect_right(points, start + size) - 1]
        if last <= end and not any(window.holds(first, last) for window in windows + added):
            added.append(Window(start, end, start, end))
    return added


def _unpacked(entries: Sequence[Item | Pack]) -> list[Item]:
    return [item for entry in entries for item in (entry if isinstance(entry, list) else [entry])]


def _longest(entry: Item | Pack) -> int:
    return max(window.end - window.start for _, window in _unpacked([entry]))


def collate(model: DiscourseModel, entries: Sequence[Item | Pack]) -> dict[str, Any]:
    items = _unpacked(entries)
    inputs = model.inputs([(example.pieces, window) for example, window in items])
    rows, length = inputs["input_ids"].shape
    targets = Targets((rows, length), len(model.cutter.prefix), model.settings)
    for row, (example, window) in enumerate(items):
        targets.add(row, example, window)
    return {
        **inputs,
        "conventions": torch.tensor([example.convention for example, _ in items]),
        "targets": targets.tensors() | {"items": torch.tensor(len(entries))},
    }


def mask_pieces(batch: dict[str, Any], share: float, mask_id: int) -> dict[str, Any]:
    """Hide some words other than connectives, so that small corpora are not learnt by heart."""
    ids = batch["input_ids"]
    chosen = torch.rand(ids.shape, device=ids.device) < share
    chosen &= batch["cues"][..., Cue.WORD] & (batch["targets"]["tags"] <= 0)
    return {**batch, "input_ids": ids.masked_fill(chosen, mask_id)}
