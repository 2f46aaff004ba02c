"""Precision, recall, F1 and the other figures that are made from counts."""

from collections import Counter
from typing import Any

MISSED = "(none)"
Confusions = Counter[tuple[str, str]]
"""How often each gold label met each predicted one."""


def prf(correct: int, predicted: int, gold: int) -> dict[str, Any]:
    return {
        "precision": correct / predicted if predicted else 0.0,
        "recall": correct / gold if gold else 0.0,
        "f1": 2 * correct / (predicted + gold) if correct else 0.0,
        "gold": gold,
        "predicted": predicted,
    }


def kappa(pairs: Confusions) -> float | None:
    """Cohen's κ. It is undefined when both sides use one and the same label throughout."""
    first, second = _totals(pairs)
    total, same = pairs.total(), sum(pairs[label, label] for label in first)
    chance = sum(count * second[label] for label, count in first.items())
    return None if chance == total**2 else (same * total - chance) / (total**2 - chance)


def classification(pairs: Confusions) -> dict[str, Any]:
    """Accuracy, F1, κ and the confusion matrix, whose rows are the gold classes.

    Averages run over the classes that are gold or predicted. `MISSED` is wrong but not a class.
    """
    gold, found = _totals(pairs)
    labels = sorted({*gold, *found} - {MISSED})
    shown = labels + [MISSED] * (MISSED in found)
    classes = {label: prf(pairs[label, label], found[label], gold[label]) for label in labels}
    return {
        "count": pairs.total(),
        "accuracy": sum(pairs[label, label] for label in labels) / pairs.total(),
        "macro_f1": sum(row["f1"] for row in classes.values()) / len(labels),
        "weighted_f1": sum(row["f1"] * row["gold"] for row in classes.values()) / gold.total(),
        "kappa": kappa(pairs),
        "classes": classes,
        "confusion": {"labels": shown, "matrix": [[pairs[a, b] for b in shown] for a in shown]},
    }


def _totals(pairs: Confusions) -> tuple[Counter[str], Counter[str]]:
    first, second = Counter[str](), Counter[str]()
    for (one, other), count in pairs.items():
        first[one] += count
        second[other] += count
    return first, second
