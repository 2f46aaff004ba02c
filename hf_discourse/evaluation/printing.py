"""A report as tables, in per cent."""

import sys
from typing import Any

from hf_discourse.formats.terminal import console_on, print_table

_FROM_RAW_TEXT = {
    "connectives": "Connectives",
    "altlex": "AltLex signals",
    "arguments_exact": "Arguments, exact",
    "arguments_partial": "Arguments, 70% overlap",
    "relations": "Whole relations",
    "relations_ignoring_connective": "Whole relations, connective ignored",
}
_PRF = ("Precision", "Recall", "F1", "Gold", "Predicted")


def print_report(report: dict[str, Any]) -> None:
    console = console_on(sys.stdout)
    rows = []
    for key, title in _FROM_RAW_TEXT.items():
        if key in report:
            rows.append((title, *_prf(report[key])))
            by_type = report[key].get("by_type", {}).items()
            rows += [(f"· {name}", *_prf(r)) for name, r in by_type if r["gold"] or r["predicted"]]
    if rows:
        print_table(console, ("From raw text", *_PRF), rows)
    if calibration := report.get("calibration"):
        console.print(f"\nExpected calibration error of the scores: {calibration['error']:.3f}")
    if checklist := report.get("checklist"):
        console.print("\nTexts with every connective right, and with their senses too\n")
        shares = (
            (language, kind, row["sentences"], row["right"], row["with_senses"])
            for language, kinds in checklist.items()
            for kind, row in kinds.items()
        )
        print_table(console, ("Language", "Kind", "Texts", "Connectives", "With senses"), shares)
    for key, task in report.items():
        if "classes" not in task:
            continue
        kappa = "undefined" if task["kappa"] is None else f"{task['kappa']:.3f}"
        console.print(
            f"\n{key.replace('_', ' ').capitalize()}, given gold spans: "
            f"accuracy {100 * task['accuracy']:.1f}, macro-F1 {100 * task['macro_f1']:.1f}, "
            f"weighted F1 {100 * task['weighted_f1']:.1f}, kappa {kappa}\n"
        )
        print_table(console, ("Class", *_PRF), ((n, *_prf(r)) for n, r in task["classes"].items()))
        if not key.endswith("level2"):  # too wide for a terminal; the JSON has it
            labels, matrix = task["confusion"]["labels"], task["confusion"]["matrix"]
            console.print()
            lines = ((label, *row) for label, row in zip(labels, matrix, strict=True))
            print_table(console, ("Gold \\ predicted", *labels), lines)
    ways = (
        (f"{size}-way", *_percents(way, "accuracy", "macro_f1"), way["count"], len(way["senses"]))
        for size in (4, 11, 14)
        if (way := report.get(f"implicit_{size}way"))
    )
    if listed := list(ways):
        console.print("\nImplicit senses as papers report them, where any gold sense is right\n")
        print_table(console, ("Task", "Accuracy", "Macro-F1", "Relations", "Gold senses"), listed)
    if coverage := report.get("coverage"):
        console.print(
            f"\n{coverage['in_no_window']} of {coverage['relations']} relations fit no window or "
            "lack an argument, and count as misses."
        )


def _prf(row: dict[str, Any]) -> list[object]:
    return [*_percents(row, "precision", "recall", "f1"), row["gold"], row["predicted"]]


def _percents(row: dict[str, Any], *keys: str) -> list[str]:
    return [f"{100 * row[key]:.1f}" for key in keys]
