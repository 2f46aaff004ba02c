"""Student's t distribution, for any degrees of freedom from 1 up."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(128)
_MOST_FREEDOM = 2000  # beyond which the quadrature would need more nodes, and t is normal


def two_tails(t: float, freedom: float) -> float:
    """The chance of a value further from 0 than `t`. In the angle of t, the density is a cosine."""
    freedom = min(freedom, _MOST_FREEDOM)
    half = math.atan2(math.sqrt(freedom), abs(t)) / 2
    area = half * float(_WEIGHTS @ np.sin(half * (_NODES + 1)) ** (freedom - 1))
    scale = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2))
    return min(1.0, 2 * scale * area / math.sqrt(math.pi))


@cache
def critical_value(freedom: float) -> float:
    """Of a 95% interval."""
    return first_true(lambda t: two_tails(t, freedom) <= 0.05, 0, 16)


def first_true(holds: Callable[[float], bool], low: float, high: float) -> float:
    """By bisection, where a condition starts to hold; `high` if it never does."""
    for _ in range(28):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
