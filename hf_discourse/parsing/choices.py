"""Choosing types and senses from the heads' log-probabilities, (relation, label)."""

from collections.abc import Collection, Sequence
from functools import cache

import numpy as np

from hf_discourse.core.document import TYPES
from hf_discourse.core.senses import DIRECTIONS, LEVEL3, level1
from hf_discourse.modeling.runnable import FORBIDDEN, Array, Arrays
from hf_discourse.storage.model_settings import Settings

Choice = tuple[str, float]


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def choose_types(found: Arrays, settings: Settings, among: Collection[str]) -> list[Choice]:
    scores = np.where([name in among for name in TYPES], found["type"], 2 * FORBIDDEN)
    discounts = settings.decoding.type_balance * np.log(found["type_counts"].clip(min=1))
    return _chosen(TYPES, (scores - discounts).argmax(axis=-1), softmax(scores))


def choose_senses(found: Arrays, head: str, settings: Settings) -> list[Choice]:
    """Each relation's best sense under its best level 1, with the probability of that level 1."""
    scores, discounts = found[head], _discounts(found, head, settings)
    totals = np.exp(scores) @ _siblings(tuple(settings.senses))
    tops = np.log(totals.clip(min=1e-30)) - discounts
    scores = np.where(tops < tops.max(axis=-1, keepdims=True) - 1e-5, -np.inf, scores)
    return _chosen(settings.senses, (scores - discounts).argmax(axis=-1), totals)


def sense_probabilities(found: Arrays, head: str, settings: Settings) -> Array:
    """With frequent classes discounted as they are in `choose_senses`."""
    return softmax(found[head] - _discounts(found, head, settings))


def choose_directions(found: Arrays, head: str, senses: Sequence[str]) -> list[str | None]:
    """Level 3, among the ways that each sense can run."""
    chosen = []
    for sense, row in zip(senses, found[f"{head}_directions"].tolist(), strict=True):
        logits = {way: row[DIRECTIONS.index(way)] for way in LEVEL3.get(sense, ())}
        taught = (way for way in logits if logits[way] > FORBIDDEN / 2)
        chosen.append(max(taught, key=logits.__getitem__, default=None))
    return chosen


def _discounts(found: Arrays, head: str, settings: Settings) -> Array:
    own = settings.decoding.explicit_balance if head == "explicit_sense" else None
    taught = found[f"{head}_counts"] @ _siblings(tuple(settings.senses))
    return (settings.decoding.sense_balance if own is None else own) * np.log(taught.clip(min=1))


@cache
def _siblings(senses: tuple[str, ...]) -> Array:
    """(label, label) whether two share their level 1."""
    return np.array([[level1(a) == level1(b) for a in senses] for b in senses], np.float32)


def _chosen(labels: Sequence[str], best: Array, shares: Array) -> list[Choice]:
    return [(labels[index], float(shares[row, index])) for row, index in enumerate(best.tolist())]
