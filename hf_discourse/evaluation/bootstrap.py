"""95% intervals of a report's figures, from resampling the items that it counted."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hf_discourse.evaluation.figures import item_count
from hf_discourse.evaluation.metrics import MISSED

RESAMPLES = 2000


def interval(scores: dict[str, Any], measure: str) -> tuple[float, float]:
    """`measure` is `f1` of matched spans, or `accuracy` or `macro_f1` of labels."""
    if measure == "f1":
        right = round(scores["recall"] * scores["gold"])
        hits, *errors = _resample([right, scores["gold"] - right, scores["predicted"] - right]).T
        values = 2 * hits / np.maximum(2 * hits + sum(errors), 1)
    elif measure == "accuracy":
        total = item_count(scores)
        right = round(scores["accuracy"] * total)
        values = _resample([right, total - right])[:, 0] / total
    else:
        values = _macro_f1(scores["confusion"])
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def _macro_f1(confusion: dict[str, Any]) -> NDArray[np.float64]:
    matrices = _resample(confusion["matrix"])
    sizes = matrices.sum(axis=1) + matrices.sum(axis=2)
    counted = (sizes > 0) & (np.array(confusion["labels"]) != MISSED)
    f1 = 2 * matrices.diagonal(axis1=1, axis2=2) / np.maximum(sizes, 1)
    return (f1 * counted).sum(axis=1) / counted.sum(axis=1)


def _resample(counts: Any) -> NDArray[np.int64]:
    """Drawing items with replacement is drawing their counts from a multinomial."""
    cells = np.array(counts)
    if not (total := cells.sum()):
        return np.zeros((RESAMPLES, *cells.shape), dtype=np.int64)
    drawn = np.random.default_rng(0).multinomial(total, cells.ravel() / total, RESAMPLES)
    return drawn.reshape(RESAMPLES, *cells.shape)
