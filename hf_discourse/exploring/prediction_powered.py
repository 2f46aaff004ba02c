"""Prediction-powered inference: the parser's rate, corrected by its errors in a random sample."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hf_discourse.exploring.inference import Estimate, Floats, Interval
from hf_discourse.exploring.student import first_true

# Until a sample has seen about this many of an item, the parser keeps nearly its full weight.
_PRIOR_CASES = 2


class Fit(NamedTuple):
    rate: float
    trust: float
    """PPI++'s λ: 0 is the sample alone, and 1 the parser's rate plus its mean error."""
    errors: Floats
    """Each passage's part in the error of the rate."""


def fit(
    gold: Floats,
    parsed: Floats,
    lengths: Floats,
    weights: Floats,
    parsed_rate: float,
    trust: float | None = None,
) -> Fit:
    """The arrays are of the checked passages. `parsed_rate` is that of all the text."""
    weights = weights / weights.mean()
    length = float(weights @ lengths)
    gold_rate, sampled_rate = float(weights @ gold) / length, float(weights @ parsed) / length
    y, f = weights * (gold - gold_rate * lengths), weights * (parsed - sampled_rate * lengths)
    gap, information = parsed_rate - sampled_rate, float(f @ f) + _PRIOR_CASES
    reach = np.full(len(y), 1 / length)
    if trust is None:  # a tuned weight fits the sample too well, and has an error of its own
        trust = min(1.0, max(0.0, (float(f @ y) + _PRIOR_CASES) / information))
        reach = (reach + gap * f / information) / np.sqrt(1 - f * f / information)
    return Fit(max(0.0, gold_rate + trust * gap), trust, (y - trust * f) * reach)


@dataclass(frozen=True)
class CorrectedEstimate(Estimate):
    checked: float
    """How many of the `total` were checked."""
    sampling: float = 0.0
    """The part of the variance that checking everything would remove, from 0 to 1."""

    def limits(self, t: float) -> Interval:
        """A sample with no error in it still leaves room for as many as Wilson's limit for 0."""
        low, high = super().limits(t)
        if (unseen := t * t * (1 / self.checked - 1 / self.total)) <= 0:
            return low, high
        value = self.value
        gain = unseen * (1 - value) / (1 - value + unseen) if self.is_share else unseen
        return min(low, value - unseen * value / (value + unseen)), max(high, value + gain)

    def more_to_check(self, width: float) -> int | None:
        """For an interval no wider than `width`. None if checking everything would not do."""

        def suffices(checked: float) -> bool:
            low, high = self._after(checked).interval
            return high - low <= width

        if suffices(self.checked):
            return 0
        if not suffices(self.total):
            return None
        more = first_true(suffices, self.checked, self.total) - self.checked
        return min(100 * math.ceil(more / 100), round(self.total - self.checked))

    def _after(self, checked: float) -> "CorrectedEstimate":
        if checked == self.checked:
            return self
        left = (1 / checked - 1 / self.total) / (1 / self.checked - 1 / self.total)
        size = self.size / max(1 - self.sampling * (1 - left), self.size / self.total)
        freedom = min(self.freedom * checked / self.checked, max(1, len(self.influence) - 1))
        return replace(self, checked=checked, size=size, freedom=freedom)
