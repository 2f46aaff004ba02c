"""Cutting a text of any length into windows that the encoder can hold."""

import random
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hf_discourse.storage.model_settings import Unit
from hf_discourse.text.pieces import Cue, PieceCutter, Pieces


@dataclass(frozen=True)
class Window:
    """Pieces `start:end`. It answers for the relations anchored in `own_start:own_end`."""

    start: int
    end: int
    own_start: int
    own_end: int

    def holds(self, first: int, last: int) -> bool:
        return self.start <= first and last <= self.end


def cut_points(pieces: Pieces, size: int) -> list[int]:
    """Where a window may begin or end: at sentences, and inside those that are too long."""
    longest, step = max(1, size // 2), max(1, size // 6)
    cues = pieces.cues
    points = []
    edges = [*pieces.sentence_starts.tolist(), len(pieces)]
    for start, end in pairwise(edges):
        points.append(start)
        if end - start <= longest:
            continue
        while end - start > step:
            before = cues[start : start + step]
            pauses = np.flatnonzero(before[:, Cue.STOP] | before[:, Cue.PAUSE])
            choices = pauses if len(pauses) else np.flatnonzero(before[:, Cue.WORD_END])
            start += int(choices[-1]) + 1 if len(choices) else step
            points.append(start)
    return [*points, len(pieces)]


def reading_windows(pieces: Pieces, size: int, unit: Unit) -> list[Window]:
    """The windows in which a model reads a text. A passage is cut off at the end of its one."""
    if unit == "window":
        return overlapping_windows(pieces, size)
    if unit == "sentence":
        return _sentence_windows(pieces, size)
    return [window_around(pieces, 0, 0, size)] if len(pieces) else []


def _sentence_windows(pieces: Pieces, size: int) -> list[Window]:
    """One window a sentence, or several where it is too long."""
    points = cut_points(pieces, size)
    windows = []
    for start, end in pairwise([*pieces.sentence_starts.tolist(), len(pieces)]):
        while start < end:
            stop = min(end, points[bisect_right(points, start + size) - 1])
            windows.append(Window(start, stop, start, stop))
            start = stop
    return windows


def overlapping_windows(pieces: Pieces, size: int) -> list[Window]:
    """Windows whose own parts tile the text, each after one sentence of context for an Arg1."""
    points = cut_points(pieces, size)
    sentence_edges = {*pieces.sentence_starts.tolist(), len(pieces)}
    windows = []
    own = 0
    while own < len(points) - 1:
        first = max(own - 1, 0)
        last = bisect_right(points, points[first] + size) - 1
        # A window that stops inside a sentence leaves its last words to the next one.
        own_last = last - 1 if points[last] not in sentence_edges and last - 1 > own else last
        windows.append(Window(points[first], points[last], points[own], points[own_last]))
        own = own_last
    return windows


def random_windows(
    points: Sequence[int], size: int, rng: random.Random, context: bool = False
) -> list[Window]:
    """Windows whose seams fall elsewhere each time, so that no relation is always cut.

    With `context`, each begins with the last one's final sentence, as in parsing.
    """
    windows = []
    first = 0
    room = size if points[-1] <= size else rng.randint((size + 1) // 2, size)
    while first < len(points) - 1:
        repeats = context and first and points[first + 1] - points[first - 1] <= size * 2 // 3
        start = points[first - 1 if repeats else first]
        last = bisect_right(points, start + room) - 1
        windows.append(Window(start, points[last], points[first], points[last]))
        first, room = last, size
    return windows


def window_around(pieces: Pieces, first: int, last: int, size: int) -> Window:
    """A window centred on a range of pieces, which it holds if they fit."""
    start = max(0, min((first + last - size) // 2, len(pieces) - size))
    end = min(len(pieces), start + size)
    return Window(start, end, start, end)


def window_arrays(
    windows: Sequence[tuple[Pieces, Window]], cutter: PieceCutter, pad_id: int
) -> dict[str, NDArray[Any]]:
    """`input_ids` and `attention_mask` (batch, length), and `cues` (batch, length, cue)."""
    shift = len(cutter.prefix)
    length = shift + max(w.end - w.start for _, w in windows) + len(cutter.suffix)
    ids = np.full((len(windows), length), pad_id, dtype=np.int64)
    mask = np.zeros_like(ids)
    cues = np.zeros((*ids.shape, len(Cue)), dtype=np.bool_)
    for row, (pieces, window) in enumerate(windows):
        own = [*cutter.prefix, *pieces.ids[window.start : window.end].tolist(), *cutter.suffix]
        ids[row, : len(own)], mask[row, : len(own)] = own, 1
        cues[row, shift : shift + window.end - window.start] = pieces.cues[
            window.start : window.end
        ]
    return {"input_ids": ids, "attention_mask": mask, "cues": cues}
