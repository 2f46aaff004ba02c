"""The groups of a count, each with its items' counts by cluster."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from hf_discourse.exploring.clusters import Integers
from hf_discourse.exploring.counting import Tally
from hf_discourse.exploring.inference import Base, Floats
from hf_discourse.exploring.sources import DOCUMENT, NO_VALUE

# For speed, more clusters than this are pooled in as many random blocks, which stay independent.
MOST_BLOCKS = 2000


@dataclass(eq=False)
class Group:
    key: tuple[str, ...]
    documents: Integers
    """Their numbers in the tally, in order."""
    lengths: Integers
    cluster_of: Integers
    unit: str
    clusters: int
    cells: Integers
    """Rows of document (its place in `documents`), item and count, sorted by item."""
    family_of: list[int]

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

    @cached_property
    def by_family(self) -> Counter[int]:
        totals: Counter[int] = Counter()
        for item, (count, _, _) in self.by_item.items():
            totals[self.family_of[item]] += count
        return totals

    def count(self, item: int) -> int:
        return self.by_item[item][0] if item in self.by_item else 0

    @cached_property
    def blocks(self) -> tuple[Integers, Integers]:
        """The clusters or their blocks, and each document's place among them."""
        pooled = self.clusters > MOST_BLOCKS
        return np.unique(
            self.cluster_of % MOST_BLOCKS if pooled else self.cluster_of, return_inverse=True
        )

    @cached_property
    def base(self) -> Base:
        return Base(self.by_cluster(slice(None), self.lengths))

    def by_cluster(self, places: Integers | slice, values: Integers | Floats) -> Floats:
        """Sums the values of the documents at `places`."""
        names, block_of = self.blocks
        return np.bincount(block_of[places], values, len(names)).astype(float, copy=False)

    def counts(self, item: int) -> Floats:
        places, _, counts = self.cells[self.by_item.get(item, (0, 0, slice(0)))[2]].T
        return self.by_cluster(places, counts)


class Overlap:
    """The clusters that two groups share, as when a speaker is in both."""

    def __init__(self, a: Group, b: Group) -> None:
        self._blocks = (a.blocks[0], b.blocks[0])
        self._is_pooled = max(a.clusters, b.clusters) > MOST_BLOCKS
        self._exists = bool(np.isin(a.cluster_of, b.cluster_of).any())
        self._places = np.intersect1d(*self._blocks, return_indices=True)[1:]

    def covariance(self, a: Floats, b: Floats) -> float | None:
        if not self._exists:
            return None
        if not self._is_pooled:
            return float(a[self._places[0]] @ b[self._places[1]])
        first, second = (
            np.bincount(blocks % MOST_BLOCKS, influence, MOST_BLOCKS)
            for blocks, influence in zip(self._blocks, (a, b), strict=True)
        )
        return float(first @ second)


class Grouping:
    """A tally's groups, in natural order. Each is built when it is asked for."""

    def __init__(self, tally: Tally) -> None:
        self._numbers = tally.groups
        self.by_document = DOCUMENT in tally.question.by
        self.keys = list(tally.groups) if self.by_document else sorted(tally.groups, key=_natural)
        group_of, self._lengths, self._in_characters = np.asarray(tally.documents).reshape(-1, 3).T
        self.documents, self.length = len(group_of), int(self._lengths.sum())
        self.unit = _unit(self._in_characters[self._lengths > 0])
        self.cluster, self._cluster_of = tally.clusters.chosen()
        pairs = np.unique(np.stack([group_of, self._cluster_of])[:, self._lengths > 0], axis=1)
        self.clusters = len(np.unique(pairs[1]))
        self.clusters_of = dict(
            zip(tally.groups, np.bincount(pairs[0], minlength=len(self.keys)).tolist(), strict=True)
        )
        cells = np.asarray(tally.cells).reshape(-1, 3)
        self.totals = np.bincount(cells[:, 1], cells[:, 2], len(tally.items)).astype(float)
        unpredicted = self.totals == 0  # these are ranked by what the sample suggests
        for passage in tally.checked:
            for item, count in passage.gold.items():
                self.totals[item] += unpredicted[item] * passage.weight * count
        self._cells = cells[np.lexsort((cells[:, 1], group_of[cells[:, 0]]))]
        self._documents = np.argsort(group_of, kind="stable")
        numbers = np.arange(len(self.keys) + 1)
        self._document_ends = np.searchsorted(group_of[self._documents], numbers)
        self._cell_ends = np.searchsorted(group_of[self._cells[:, 0]], numbers)
        families: dict[tuple[str, ...], int] = {}
        self.family_of = [families.setdefault(item[:-1], len(families)) for item in tally.items]
        """Crossed items that differ only in their last label are shares of one whole."""

    def group(self, key: tuple[str, ...]) -> Group:
        ends = slice(number := self._numbers[key], number + 2)
        documents = self._documents[slice(*self._document_ends[ends])]
        cells = self._cells[slice(*self._cell_ends[ends])].copy()
        cells[:, 0] = np.searchsorted(documents, cells[:, 0])
        lengths = self._lengths[documents]
        return Group(
            key,
            documents,
            lengths,
            self._cluster_of[documents],
            _unit(self._in_characters[documents][lengths > 0]),
            self.clusters_of[key],
            cells,
            self.family_of,
        )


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
