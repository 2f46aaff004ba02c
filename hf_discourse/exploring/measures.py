"""What a count gives for an item in a group: its rate, and its share of a crossed whole."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from hf_discourse.exploring.groups import Group
from hf_discourse.exploring.inference import (
    FEWEST_CLUSTERS,
    Base,
    Estimate,
    ratio,
    sharing_dispersion,
)

PER = 1000
Families = Mapping[int, Sequence[int]]


class RateMeasure:
    """Occurrences in one word or character."""

    name, is_share, is_corrected = "rate", False, False

    def value(self, group: Group, item: int) -> float | None:
        return group.count(item) / group.length if group.length else None

    def cases(self, group: Group, item: int) -> int:
        """How many occurrences a test of the item would rest on."""
        return group.count(item)

    def estimates(self, groups: Sequence[Group], item: int) -> dict[Group, Estimate]:
        """Of the groups that have enough clusters."""
        bases = {group: self._base(group, item) for group in groups}
        able = [group for group in groups if bases[group].clusters >= FEWEST_CLUSTERS]
        found = [ratio(group.counts(item), bases[group]) for group in able]
        return dict(zip(able, sharing_dispersion(found), strict=True))

    def _base(self, group: Group, item: int) -> Base:
        return group.base


class ShareMeasure(RateMeasure):
    """An item's part of its family, such as the Explicit part of Cause."""

    name, is_share = "share", True

    def __init__(self, families: Families) -> None:
        self._families = families
        self._whole = lru_cache(maxsize=256)(self._summed)

    def value(self, group: Group, item: int) -> float | None:
        whole = group.by_family[group.family_of[item]]
        return group.count(item) / whole if item and whole else None

    def cases(self, group: Group, item: int) -> int:
        """An item that is its family's only one has nothing to be tested against."""
        is_alone = len(self._families[group.family_of[item]]) == 1
        return 0 if is_alone else group.count(item)

    def _base(self, group: Group, item: int) -> Base:
        return self._whole(group, group.family_of[item])

    def _summed(self, group: Group, family: int) -> Base:
        held = [item for item in self._families[family] if item and item in group.by_item]
        return Base(sum(map(group.counts, held), np.zeros(len(group.base.sizes))), is_share=True)
