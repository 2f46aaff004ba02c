"""Making a relation's score the chance that it is right, and measuring how nearly it is."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hf_discourse.core.document import Relation

Judged = tuple[Relation, bool]
"""A scored relation, and whether the gold has it."""

_BINS = 10
_LEAST_OF_EACH = 10


def _logit(relation: Relation) -> float:
    score = min(max(relation.score or 0, 0.001), 0.999)
    return math.log(score / (1 - score))


def calibrated(relation: Relation, weights: Sequence[float]) -> Relation:
    """`weights` are a slope and a bias for relations with a connective, then for the rest."""
    slope, bias = weights[:2] if relation.connective else weights[2:]
    return replace(relation, score=round(1 / (1 + math.exp(-slope * _logit(relation) - bias)), 3))


def fit_weights(judged: Sequence[Judged]) -> list[float]:
    """Platt scaling. Scores stay as they are where too few relations are right, or wrong."""
    from sklearn.linear_model import LogisticRegression

    weights: list[float] = []
    for has_connective in (True, False):
        rows = [(_logit(r), right) for r, right in judged if bool(r.connective) == has_connective]
        right = [is_right for _, is_right in rows]
        if min(sum(right), len(right) - sum(right)) < _LEAST_OF_EACH:
            weights += [1.0, 0.0]
        else:
            fitted = LogisticRegression().fit([[logit] for logit, _ in rows], right)
            weights += [round(float(w), 4) for w in (fitted.coef_[0, 0], fitted.intercept_[0])]
    return weights


def calibration_error(judged: Sequence[Judged]) -> float:
    """The mean gap between score and share right, over ten bins of equal width."""
    scores = np.array([relation.score for relation, _ in judged], dtype=float)
    gaps = scores - np.array([right for _, right in judged])
    bins = np.minimum(scores * _BINS, _BINS - 1).astype(int).clip(min=0)
    return float(np.abs(np.bincount(bins, gaps)).sum() / len(judged))
