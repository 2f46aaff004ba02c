"""Intervals and tests of rates and shares, whose independent units are clusters of words.

A cluster-robust variance gives an *effective size*: how many independent words, or relations,
would be as informative. The score interval at that size holds down to a count of 0. Two such
intervals make that of a difference (MOVER), and p is the level at which this touches 0.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from hf_discourse.exploring.student import critical_value, first_true, two_tails

FEWEST_CLUSTERS = 3
Floats = NDArray[np.float64]
Interval = tuple[float, float]
# A group that has seen an item this often knows as much of its bunching as the others tell it.
_BORROWED_EVENTS = 3
_LARGEST_T = 256


class Base:
    """What a rate or a share is taken of, in each cluster: its words, or some of its relations."""

    def __init__(self, sizes: Floats, is_share: bool = False) -> None:
        self.sizes, self.is_share, self.total = sizes, is_share, float(sizes.sum())
        self.clusters = int(np.count_nonzero(sizes))
        self.scale, self.freedom = np.zeros(len(sizes)), 1.0
        if self.clusters > 1:  # Bell and McCaffrey's corrections for few and unequal clusters
            leverage = sizes / self.total
            self.scale = 1 / (self.total * np.sqrt(1 - leverage))
            pull = leverage**2 / (1 - leverage)
            self.freedom = float(1 / (leverage @ leverage + pull.sum() ** 2 - pull @ pull))


@dataclass(frozen=True)
class Estimate:
    value: float
    influence: Floats
    """Each cluster's part in the error. Their squares sum to the variance."""
    size: float
    """The effective size, which is at most `total`."""
    total: float
    freedom: float
    is_share: bool

    def limits(self, t: float) -> Interval:
        """Wilson's, or its Poisson form for a rate, with the correction for continuity."""
        reach, half = t * t / self.size, 0.5 / self.total
        low, high = self.value - half, self.value + half
        low = self._root(low, reach, -1) if low > 0 else 0.0
        high = 1.0 if self.is_share and high >= 1 else self._root(high, reach, 1)
        return low, high

    @property
    def interval(self) -> Interval:
        return self.limits(critical_value(_rounded(self.freedom)))

    def _root(self, value: float, reach: float, side: int) -> float:
        root = math.sqrt(reach * spread(value, self.is_share) + reach * reach / 4)
        return (value + reach / 2 + side * root) / (1 + reach * self.is_share)


def spread(value: float, is_share: bool) -> float:
    """The variance of one independent word or relation."""
    return value * (1 - value) if is_share else value


def ratio(counts: Floats, base: Base) -> Estimate:
    value = float(counts.sum()) / base.total
    influence = (counts - value * base.sizes) * base.scale
    variance, plain = float(influence @ influence), spread(value, base.is_share)
    size = plain / variance if variance * base.total > plain > 0 else base.total
    return Estimate(value, influence, size, base.total, base.freedom, base.is_share)


def sharing_dispersion(estimates: Sequence[Estimate]) -> list[Estimate]:
    """A group with few or no cases of an item cannot show how it bunches, but the others can."""
    events = [spread(e.value, e.is_share) * e.total for e in estimates]
    if not any(events):
        return list(estimates)
    dispersions = [e.total / e.size for e in estimates]
    common = sum(n * own for n, own in zip(events, dispersions, strict=True)) / sum(events)
    shared = []
    for estimate, count, own in zip(estimates, events, dispersions, strict=True):
        blend = (count + _BORROWED_EVENTS * common) / (count / own + _BORROWED_EVENTS)
        shared.append(replace(estimate, size=estimate.total / blend) if blend > own else estimate)
    return shared


class Difference:
    """Of `own` less `other`. `covariance` is None where they have no cluster in common."""

    def __init__(self, own: Estimate, other: Estimate, covariance: float | None = None) -> None:
        self._sides = [own, other]
        freedom = joint_freedom(*((1 / side.size, side.freedom) for side in self._sides))
        if covariance is not None:
            freedom = min(own.freedom, other.freedom)
        self._freedom = _rounded(freedom)
        apart = sum(spread(side.value, side.is_share) / side.size for side in self._sides)
        if covariance and apart:  # what sways both alike cancels, but not the chance of each word
            left = 1 - 2 * covariance / apart
            self._sides = [
                replace(side, size=side.size / max(left, side.size / side.total))
                for side in self._sides
            ]

    @property
    def interval(self) -> Interval:
        return self._limits(critical_value(self._freedom))

    @property
    def p(self) -> float:
        def holds_zero(t: float) -> bool:
            low, high = self._limits(t)
            return low <= 0 <= high

        if holds_zero(0):
            return 1.0
        return two_tails(first_true(holds_zero, 0, _LARGEST_T), self._freedom)

    def _limits(self, t: float) -> Interval:
        (a, a_low, a_high), (b, b_low, b_high) = ((e.value, *e.limits(t)) for e in self._sides)
        return a - b - math.hypot(a - a_low, b_high - b), a - b + math.hypot(a_high - a, b - b_low)


def joint_freedom(*parts: tuple[float, float]) -> float:
    """Satterthwaite's, of a sum of variances that each have their degrees of freedom."""
    return sum(v for v, _ in parts) ** 2 / sum(v * v / freedom for v, freedom in parts)


def adjusted(p_values: Sequence[float]) -> list[float]:
    """Benjamini and Hochberg's, which bound the share of findings that are false."""
    order = np.argsort(p_values)
    stepped = np.asarray(p_values)[order] * len(order) / np.arange(1, len(order) + 1)
    found = np.empty(len(order))
    found[order] = np.minimum.accumulate(stepped[::-1])[::-1]
    return found.tolist()


def log_likelihood(count: int, length: int, base_count: int, base_length: int) -> float:
    """G² as corpus linguists compute it, from the two observed and expected counts."""
    rate = (count + base_count) / (length + base_length)
    pairs = ((count, length), (base_count, base_length))
    return max(0.0, 2 * sum(n * math.log(n / (rate * size)) for n, size in pairs if n))


def log_ratio(rate: float, base_rate: float, length: int) -> float:
    """In bits. If either is 0, one case in both groups' `length` is added to both rates."""
    added = 0 if rate and base_rate else 1 / length
    return math.log2((rate + added) / (base_rate + added))


def _rounded(freedom: float) -> float:
    """So that few critical values are ever computed."""
    return max(1.0, round(freedom, 1) if freedom < 30 else round(freedom))
