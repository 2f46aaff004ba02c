"""Rates in each group, with intervals that resample documents, and contrasts between groups."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.counting import Tally
from hf_discourse.exploring.filters import some
from hf_discourse.exploring.sources import DOCUMENT, NO_VALUE, field_text

PER = 1000
RESAMPLES = 2000
# A larger group's documents are dealt at random into this many lots, which are resampled.
_MOST_LOTS = 1000
_MOST_ROWS_WITH_ZEROS = 200_000
Interval = tuple[float | None, float | None]
_NO_INTERVAL: Interval = (None, None)
Integers = NDArray[np.int64]


class Contrast(NamedTuple):
    """Against the reference group."""

    difference: float
    interval: Interval
    log_ratio: float
    log_likelihood: float
    p: float


class Rate(NamedTuple):
    item: int
    group: "Group"
    occurrences: int
    in_documents: int
    rate: float | None
    interval: Interval
    contrast: Contrast | None


@dataclass
class Group:
    key: tuple[str, ...]
    number: int
    lengths: Integers
    unit: str
    cells: Integers
    """Rows of document (its place in `lengths`), item and count, sorted by item."""

    @property
    def name(self) -> str:
        return ", ".join(self.key)

    @cached_property
    def length(self) -> int:
        return int(self.lengths.sum())

    @cached_property
    def by_item(self) -> dict[int, tuple[int, int, slice]]:
        """Each item's count, the documents that have it, and its rows of `cells`."""
        found: dict[int, tuple[int, int, slice]] = {}
        start, counts = 0, self.cells[:, 2].tolist()
        for item, own in groupby(self.cells[:, 1].tolist()):
            rows = slice(start, start := start + len(list(own)))
            found[item] = (sum(counts[rows]), rows.stop - rows.start, rows)
        return found

    def count(self, item: int) -> int:
        return self.by_item[item][0] if item in self.by_item else 0

    def resampled(self, item: int) -> NDArray[np.float32] | None:
        """The item's rate in each resample. One document cannot be resampled."""
        if len(self.lengths) < 2 or np.count_nonzero(self.lengths) < 2:
            return None
        if item not in self.by_item:
            return np.zeros(RESAMPLES, np.float32)
        lot_of, weights = self._draws
        documents, _, counts = self.cells[self.by_item[item][2]].T
        in_lots = np.bincount(lot_of[documents], counts)
        held = np.flatnonzero(in_lots)
        return in_lots[held].astype(np.float32) @ weights[held]

    @cached_property
    def _draws(self) -> tuple[Integers, NDArray[np.float32]]:
        """Each document's lot, and what one occurrence in a lot adds to each resample's rate."""
        random = np.random.default_rng([0, self.number])
        # Empty documents add nothing, and a resample of them alone would have no rate.
        filled = np.flatnonzero(self.lengths)
        lots = min(len(filled), _MOST_LOTS)
        lot_of = np.zeros(len(self.lengths), np.int64)
        lot_of[filled] = random.permutation(len(filled)) % lots
        picks = random.integers(lots, size=(lots, RESAMPLES)) * RESAMPLES + np.arange(RESAMPLES)
        drawn = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
        sizes = np.bincount(lot_of, self.lengths) @ drawn
        return lot_of, (PER * drawn / sizes).astype(np.float32)


class Rates:
    """Groups are in natural order, and items the most frequent first."""

    def __init__(self, tally: Tally, reference: str | None = None) -> None:
        self._tally = tally
        self.labels = tally.labels()
        documents = np.asarray(tally.documents).reshape(-1, 4)
        group_of, self._lengths, self._in_characters, hashes = documents.T
        self.repeated_documents = len(hashes) - len(np.unique(hashes))
        cells = np.asarray(tally.cells).reshape(-1, 3)
        cells = cells[cells[:, 2] > 0]
        self._cells = cells[np.lexsort((cells[:, 1], group_of[cells[:, 0]]))]
        self._documents = np.argsort(group_of, kind="stable")
        numbers = np.arange(len(tally.groups) + 1)
        self._document_ends = np.searchsorted(group_of[self._documents], numbers)
        self._cell_ends = np.searchsorted(group_of[self._cells[:, 0]], numbers)
        self.smallest_group = int(np.diff(self._document_ends).min())
        totals = np.bincount(cells[:, 1], cells[:, 2], len(self.labels)).tolist()
        self.items = sorted(range(len(totals)), key=lambda i: (i > 0, -totals[i], self.labels[i]))
        self.by_document = DOCUMENT in tally.question.by
        self.keys = list(tally.groups) if self.by_document else sorted(tally.groups, key=_natural)
        self.reference = self._reference(reference)
        self.has_zeros = len(self.keys) * len(self.items) <= _MOST_ROWS_WITH_ZEROS
        self.unit = _unit(self._in_characters[self._lengths > 0])

    def rows(self, most_items: int | None = None) -> Iterator[Rate]:
        """Group by group, each with its total first."""
        items = self.items[: None if most_items is None else most_items + 1]
        places = {item: place for place, item in enumerate(items)}
        for key in self.keys:
            is_reference = self.reference and key == self.reference.key
            group = self.reference if self.reference and is_reference else self.group(key)
            held = sorted(places.keys() & {0, *group.by_item}, key=places.__getitem__)
            for item in items if self.has_zeros else held:
                yield self._rate(group, item)

    def _rate(self, group: Group, item: int) -> Rate:
        count, documents, _ = group.by_item.get(item, (0, 0, None))
        rate = PER * count / group.length if group.length else None
        own = group.resampled(item)
        base, contrast = self.reference, None
        comparable = base and base is not group and base.unit == group.unit and base.length
        if base and comparable and rate is not None and (count or base.count(item)):
            other = None if own is None else base.resampled(item)
            sides = (count, group.length, base.count(item), base.length)
            contrast = Contrast(
                rate - PER * base.count(item) / base.length,
                _interval(None if own is None or other is None else own - other),
                log_ratio(*sides),
                score := log_likelihood(*sides),
                math.erfc(math.sqrt(score / 2)),
            )
        # No resample of a zero is anything else, which would claim certainty.
        return Rate(
            item, group, count, documents, rate, _interval(own if count else None), contrast
        )

    def group(self, key: tuple[str, ...]) -> Group:
        number = self._tally.groups[key]
        documents = self._documents[slice(*self._document_ends[number : number + 2])]
        cells = self._cells[slice(*self._cell_ends[number : number + 2])].copy()
        cells[:, 0] = np.searchsorted(documents, cells[:, 0])
        lengths = self._lengths[documents]
        return Group(
            key, number, lengths, _unit(self._in_characters[documents][lengths > 0]), cells
        )

    def _reference(self, name: str | None) -> Group | None:
        if name is None:
            return self.group(self.keys[0]) if len(self.keys) > 1 and not self.by_document else None
        if not self._tally.question.by:
            raise DiscourseError("--reference names one of the groups of --by; give --by too")
        for key in self.keys:
            if field_text(name) in (",".join(key), ", ".join(key)):
                return self.group(key)
        names = [",".join(key) for key in self.keys]
        raise DiscourseError(f"--reference {name} is not a group; the groups are {some(names)}")


def log_likelihood(count: int, length: int, base_count: int, base_length: int) -> float:
    """G² as corpus linguists compute it, from the two observed and expected counts."""
    rate = (count + base_count) / (length + base_length)
    pairs = ((count, length), (base_count, base_length))
    return max(0.0, 2 * sum(n * math.log(n / (rate * size)) for n, size in pairs if n))


def log_ratio(count: int, length: int, base_count: int, base_length: int) -> float:
    """The binary logarithm of the ratio of the rates, with a zero count taken as a half."""
    return math.log2(((count or 0.5) / length) / ((base_count or 0.5) / base_length))


def _interval(resampled: NDArray[np.float32] | None) -> Interval:
    if resampled is None:
        return _NO_INTERVAL
    ordered, tail = np.sort(resampled), RESAMPLES // 40
    return float(ordered[tail - 1]), float(ordered[-tail])


def _unit(in_characters: Integers) -> str:
    if not (count := np.count_nonzero(in_characters)):
        return "words"
    return "characters" if count == len(in_characters) else "words or characters"


def _natural(key: tuple[str, ...]) -> list[tuple[bool, list[str]]]:
    """Year 2 comes before year 10, and documents with no value come last."""
    return [
        (value == NO_VALUE, [p.zfill(20) if p.isdigit() else p.lower() for p in parts])
        for value in key
        for parts in [re.split(r"([0-9]+)", value)]
    ]
