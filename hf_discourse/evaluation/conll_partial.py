"""The CoNLL-2016 shared task's figures for arguments that match in part."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from munkres import Munkres

from hf_discourse.evaluation.conll_exact import figures, valid_senses
from hf_discourse.formats.conll.rows import Part, Row

CUTOFF = 0.7
Likeness = Callable[[Row, Row], float]


def partial_figures(gold: Sequence[Row], predicted: Sequence[Row]) -> dict[str, Any]:
    def without(correct: int, gold_out: int = 0, predicted_out: int = 0) -> dict[str, Any]:
        return figures(correct, len(predicted) - predicted_out, len(gold) - gold_out, True)

    arg1 = len(list(_aligned(gold, predicted, lambda a, b: _likeness(a.arg1, b.arg1))))
    arg2 = len(list(_aligned(gold, predicted, lambda a, b: _likeness(a.arg2, b.arg2))))
    pairs = list(_aligned(gold, predicted, _mean_likeness))
    lopsided = sum(min(_both(a, b)) < CUTOFF for a, b in pairs)
    valid = valid_senses(gold)
    return {
        "arg1": without(arg1),
        "arg2": without(arg2),
        "concatenated": figures(arg1 + arg2, 2 * len(predicted), 2 * len(gold), True),
        "both": without(len(pairs) - lopsided, lopsided, lopsided),
        "overall": without(
            sum(a.senses[0] in valid and a.senses[0] == b.senses[0] for a, b in pairs),
            sum(row.senses[0] not in valid for row in gold),
            sum(a.senses[0] not in valid for a, _ in pairs),
        ),
    }


def _likeness(gold: Part, found: Part) -> float:
    """Token F1. As in the official scorer, the later must start before the other's last token."""
    if not (gold.tokens and found.tokens):
        return 0.0
    first, second = gold.tokens, found.tokens
    if not (first[0] <= second[0] < first[-1] or second[0] <= first[0] < second[-1]):
        return 0.0
    if not (shared := len(set(first) & set(second))):
        return 0.0
    precision, recall = shared / len(set(second)), shared / len(set(first))
    return 2 * (precision * recall) / (precision + recall)


def _both(gold: Row, found: Row) -> tuple[float, float]:
    return _likeness(gold.arg1, found.arg1), _likeness(gold.arg2, found.arg2)


def _mean_likeness(gold: Row, found: Row) -> float:
    both = _both(gold, found)
    return sum(both) / 2 if all(both) else 0.0


def _aligned(
    gold: Sequence[Row], predicted: Sequence[Row], likeness: Likeness
) -> Iterator[tuple[Row, Row]]:
    """One to one in each document: perfect matches first, then the greatest total likeness."""
    documents: dict[str, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((gold, predicted)):
        for row in rows:
            documents[row.document][side].append(row)
    for own, found in filter(all, documents.values()):
        scores = np.array([[likeness(a, b) for b in found] for a in own])
        scores[scores < CUTOFF] = 0
        for i, j in np.argwhere(scores == 1):
            if scores[i, j]:
                scores[i] = scores[:, j] = 0
                yield own[i], found[j]
        lines, columns = (np.flatnonzero(scores.any(axis=axis)) for axis in (1, 0))
        left = scores[np.ix_(lines, columns)]
        for i, j in Munkres().compute((1 - left).tolist()) if left.size else ():
            if left[i, j]:
                yield own[lines[i]], found[columns[j]]
