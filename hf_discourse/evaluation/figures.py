"""The few figures that stand for a whole report."""

from typing import Any

HEADLINE = {
    "connectives": "f1",
    "relations": "f1",
    "type": "macro_f1",
    "explicit_sense": "macro_f1",
    "implicit_sense": "macro_f1",
}
TITLES = {
    "connectives": "Connective F1",
    "relations": "Whole-relation F1",
    "type": "Type",
    "explicit_sense": "Explicit sense",
    "implicit_sense": "Implicit sense",
}


def headline(report: dict[str, Any]) -> dict[str, float]:
    return {name: report[name][key] for name, key in HEADLINE.items() if name in report}


def item_count(scores: dict[str, Any]) -> int:
    """How many gold items a part of a report rests on, whether it scores labels or spans."""
    return scores.get("count") or scores["gold"]
