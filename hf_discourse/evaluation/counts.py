"""Precision, recall and F1 from counts."""

from typing import Any


def prf(correct: int, predicted: int, gold: int) -> dict[str, Any]:
    return {
        "precision": correct / predicted if predicted else 0.0,
        "recall": correct / gold if gold else 0.0,
        "f1": 2 * correct / (predicted + gold) if correct else 0.0,
        "gold": gold,
        "predicted": predicted,
    }
