"""Scoring a CoNLL system file: for all relations, the explicit ones, and the others."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from hf_discourse.errors import DiscourseError, error_at, remark
from hf_discourse.evaluation.conll_exact import exact_figures, valid_senses
from hf_discourse.formats.conll.folder import GOLD, need_file
from hf_discourse.formats.conll.rows import Row, read_rows
from hf_discourse.formats.terminal import console_on, print_table

_GROUPS: dict[str, Callable[[Row], bool]] = {
    "all": lambda _: True,
    "explicit": lambda row: row.type == "Explicit",
    "non_explicit": lambda row: row.type != "Explicit",
}
_TITLES = {
    "both": "Both arguments",
    "concatenated": "Arg1 and Arg2, concatenated",
    "overall_strict": "Overall, strict",
}


def is_conll(gold: Path) -> bool:
    return gold.is_dir() or gold.suffix.lower() in (".json", ".jsonl")


def score_system(
    gold_path: Path,
    system_path: Path,
    encoding: str = "utf-8",
    partial: bool = False,
    sense_only: bool = False,
) -> dict[str, Any]:
    gold_path = need_file(gold_path, GOLD) if gold_path.is_dir() else gold_path
    gold, predicted = (_with_senses(path, encoding) for path in (gold_path, system_path))
    if not gold:
        raise DiscourseError(f"{gold_path}: holds no relations")
    if not any(row.arg1.spans or row.arg1.words for row in gold):
        remark(f"{gold_path} has no character offsets, as gold has; are the two files swapped?")
    _remark_on(predicted, gold, system_path)
    if sense_only:
        predicted = _with_gold_types(gold, predicted, system_path)
    score = exact_figures
    if partial:
        from hf_discourse.evaluation.conll_partial import partial_figures as score
    return {
        name: score(list(filter(belongs, gold)), list(filter(belongs, predicted)))
        for name, belongs in _GROUPS.items()
    }


def print_scores(report: dict[str, Any]) -> None:
    console = console_on(sys.stdout)
    for index, (group, scores) in enumerate(report.items()):
        title = f"{group.replace('_', '-').capitalize()} relations"
        rows = (
            [_TITLES.get(name, name.capitalize())]
            + [f"{row[key]:.4f}" for key in ("precision", "recall", "f1")]
            for name, row in scores.items()
        )
        if index:
            console.print()
        print_table(console, (title, "Precision", "Recall", "F1"), rows)
        if ignored := scores.get("overall_strict", {}).get("ignored"):
            console.print(
                f"As the official scorer does, Overall takes for correct {ignored} with wrong "
                "arguments and a sense that the gold lacks. The strict figure ignores those."
            )


def _with_senses(path: Path, encoding: str) -> list[Row]:
    rows = read_rows(path, encoding)
    if empty := next((row for row in rows if not row.senses), None):
        raise error_at(path, empty.line, "has no sense, so it cannot be scored")
    return rows


def _remark_on(predicted: list[Row], gold: list[Row], path: Path) -> None:
    """The official scorer takes these rows in silence, though they are seldom meant."""
    valid, documents = valid_senses(gold), {row.document for row in gold}
    oddities: dict[str, Callable[[Row], bool]] = {
        "a document with no gold relation": lambda row: row.document not in documents,
        "a sense that is not the task's": lambda row: row.senses[0] not in valid,
        "several senses, of which the first is scored": lambda row: len(row.senses) > 1,
        "tokens out of order, which never match exactly": lambda row: any(
            list(part.tokens) != sorted(part.tokens) for part in (row.arg1, row.arg2)
        ),
    }
    for oddity, applies in oddities.items():
        if rows := list(filter(applies, predicted)):
            remark(f"{path}:{rows[0].line}: has {oddity} ({len(rows)} of {len(predicted)} rows)")


def _with_gold_types(gold: list[Row], predicted: list[Row], path: Path) -> list[Row]:
    types = {row.id: row.type for row in gold}
    typed = []
    for row in predicted:
        if row.id is None or row.id not in types:
            raise error_at(path, row.line, "expected the ID of a gold relation, used only once")
        typed.append(replace(row, type=types.pop(row.id)))
    if types:
        raise DiscourseError(
            f"{path}: has no row for the gold relation with ID {next(iter(types))}"
        )
    return typed
