"""Rates and shares as a checked sample corrects them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from hf_discourse.exploring.counting import CheckedCounts
from hf_discourse.exploring.groups import Group
from hf_discourse.exploring.inference import (
    FEWEST_CLUSTERS,
    Base,
    Estimate,
    Floats,
    Interval,
    joint_freedom,
    spread,
)
from hf_discourse.exploring.measures import Families, RateMeasure
from hf_discourse.exploring.prediction_powered import CorrectedEstimate, Fit, fit, interval_in_texts


class GroupSample:
    """The checked passages of one group."""

    def __init__(self, group: Group, passages: Sequence[CheckedCounts]) -> None:
        self._group, self.passages = group, passages
        self._places = np.searchsorted(group.documents, [each.document for each in passages])
        self._lengths = np.array([each.length for each in passages], float)
        self._weights = np.array([each.weight for each in passages], float)
        self.length = int(self._lengths.sum())
        self.base = Base(self.by_cluster(self._weights * self._lengths))

    def by_cluster(self, values: Floats) -> Floats:
        return self._group.by_cluster(self._places, values)

    def gold(self, item: int) -> Floats:
        return np.array([each.gold.get(item, 0) for each in self.passages], float)

    def fit(self, item: int, trust: float | None = None) -> Fit:
        parsed = np.array([each.parsed.get(item, 0) for each in self.passages], float)
        rate = self._group.count(item) / self._group.length
        return fit(self.gold(item), parsed, self._lengths, self._weights, rate, trust)

    def in_texts(self, found: Fit) -> Interval:
        return interval_in_texts(found, self._weights, self.length, self._group.length)

    def estimate(self, found: Fit, raw: Estimate) -> CorrectedEstimate:
        """A cluster sways the rate through the parser's count, and through its checked passages."""
        parsed = found.trust * raw.influence
        checked = self.by_cluster(found.errors) * self.base.scale * self.base.total
        influence = parsed + checked
        variance, freedom = float(influence @ influence), self.base.freedom
        if checked.any():
            parts = ((float(parsed @ parsed), raw.freedom), (float(checked @ checked), freedom))
            freedom = joint_freedom(*parts)
        plain = max(found.rate, 1 / self.length)
        size = plain / variance if variance * raw.size > plain else raw.size
        sampling = float(checked @ checked) * (1 - self.length / raw.total) * size / plain
        freedom, sampling = min(freedom, raw.freedom), min(1.0, sampling)
        return CorrectedEstimate(
            found.rate, influence, size, raw.total, freedom, False, self.length, sampling
        )


class CorrectedRate(RateMeasure):
    name, is_corrected = "corrected", True

    def __init__(self, passages: Sequence[CheckedCounts]) -> None:
        self._passages: dict[tuple[str, ...], list[CheckedCounts]] = defaultdict(list)
        for passage in passages:
            self._passages[passage.group].append(passage)
        self._samples: dict[tuple[str, ...], GroupSample] = {}
        self._fit = lru_cache(maxsize=4096)(GroupSample.fit)

    def sample(self, group: Group) -> GroupSample | None:
        """None where too few of its passages are checked."""
        if len(passages := self._passages.get(group.key, ())) < FEWEST_CLUSTERS:
            return None
        if group.key not in self._samples:
            self._samples[group.key] = GroupSample(group, passages)
        return self._samples[group.key]

    def checked_length(self, group: Group) -> int:
        return sum(each.length for each in self._passages.get(group.key, ()))

    def has_intervals(self, group: Group) -> bool:
        sample = self.sample(group)
        return bool(sample and sample.base.clusters >= FEWEST_CLUSTERS)

    def value(self, group: Group, item: int) -> float | None:
        sample = self.sample(group)
        return self._fit(sample, item).rate if sample else None

    def in_texts(self, group: Group, item: int) -> Interval | None:
        """The interval of the rate in the counted texts, which says nothing of others."""
        sample = self.sample(group)
        return sample.in_texts(self._fit(sample, item)) if sample else None

    def cases(self, group: Group, item: int) -> int:
        seen = sum(each.gold.get(item, 0) for each in self._passages.get(group.key, ()))
        return max(group.count(item), seen)

    def estimates(self, groups: Sequence[Group], item: int) -> dict[Group, Estimate]:
        return {
            group: sample.estimate(self._fit(sample, item), raw)
            for group, raw in super().estimates(groups, item).items()
            if (sample := self.sample(group)) and self.has_intervals(group)
        }


class CorrectedShare(RateMeasure):
    """A corrected rate over the sum of its family's, so that the shares add up to 1."""

    name, is_share, is_corrected = "corrected_share", True, True

    def __init__(self, rate: CorrectedRate, families: Families) -> None:
        self._rate, self._families = rate, families
        self._total = lru_cache(maxsize=4096)(self._summed_rates)
        self._whole = lru_cache(maxsize=256)(self._summed_estimates)

    def value(self, group: Group, item: int) -> float | None:
        total = self._total(group, group.family_of[item])
        return (self._rate.value(group, item) or 0) / total if item and total else None

    def cases(self, group: Group, item: int) -> int:
        is_alone = len(self._families[group.family_of[item]]) == 1
        return 0 if is_alone else self._rate.cases(group, item)

    def estimates(self, groups: Sequence[Group], item: int) -> dict[Group, Estimate]:
        found: dict[Group, Estimate] = {}
        for group in filter(self._rate.has_intervals, groups):
            family, share = group.family_of[item], self.value(group, item)
            swaying, seen = self._whole(group, family)
            if share is None or seen.clusters < FEWEST_CLUSTERS:
                continue
            rate, own = self._total(group, family), self._influence(group, item)
            influence = (own - share * swaying) / rate
            variance, total = float(influence @ influence), max(rate * group.length, seen.total)
            plain = max(spread(share, is_share=True), 0.5 / seen.total)
            size = plain / variance if variance * total > plain else total
            found[group] = CorrectedEstimate(
                share, influence, size, total, seen.freedom, True, seen.total
            )
        return found

    def _influence(self, group: Group, item: int) -> Floats:
        return self._rate.estimates([group], item)[group].influence

    def _summed_rates(self, group: Group, family: int) -> float:
        return sum(self._rate.value(group, item) or 0 for item in self._families[family])

    def _summed_estimates(self, group: Group, family: int) -> tuple[Floats, Base]:
        """The family's influence, and its checked occurrences in each cluster."""
        sample, items = self._rate.sample(group), self._families[family]
        assert sample
        seen = sample.by_cluster(np.sum([sample.gold(item) for item in items], axis=0))
        swaying = sum((self._influence(group, item) for item in items), np.zeros(len(seen)))
        return swaying, Base(seen, is_share=True)
