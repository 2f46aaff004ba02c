"""Scoring predicted documents against gold ones, on characters and by the first sense."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from hf_discourse.core.document import (
    SENSELESS_TYPES,
    SIGNALLED_TYPES,
    TYPES,
    Document,
    Relation,
    signal_type,
)
from hf_discourse.core.senses import LEVEL2, level1
from hf_discourse.core.spans import Spans, subtract
from hf_discourse.evaluation.calibration import Judged, calibration_error
from hf_discourse.evaluation.checklist import score_checklist
from hf_discourse.evaluation.metrics import MISSED, classification, prf

PARTIAL_OVERLAP = 0.7


@dataclass(frozen=True)
class _Whole:
    """A relation as it is compared: arguments are the offsets of their letters and digits."""

    type: str | None
    sense: str | None
    arg1: frozenset[int]
    arg2: frozenset[int]


def score_parses(gold: Sequence[Document], predicted: Sequence[Document]) -> dict[str, Any]:
    """Figures for relations found in raw text. A layer that either side lacks is not scored."""
    if [document.text for document in gold] != [document.text for document in predicted]:
        raise ValueError("gold and predicted documents must have the same texts, in one order")

    def having(*layers: str) -> list[tuple[Document, Document]]:
        pairs = zip(gold, predicted, strict=True)
        return [(a, b) for a, b in pairs if (a.layers & b.layers).issuperset(layers)]

    report: dict[str, Any] = {}
    if pairs := having("connectives"):
        report["connectives"] = _score_signals(pairs, "Explicit")
        if all("types" in document.layers for document, _ in pairs):
            report["altlex"] = _score_signals(pairs, "AltLex")
        report["signals"] = _score_signals(pairs, *SIGNALLED_TYPES)
    if pairs := having("connectives", "sites", "arguments"):
        wholes = [(_wholes(a), _wholes(b)) for a, b in pairs]
        report["arguments_exact"] = _score_wholes(wholes, _same_arguments)
        report["arguments_partial"] = _score_wholes(wholes, _overlapping_arguments)
    if pairs := having("connectives", "sites", "arguments", "types", "senses"):
        for name, bare in (("relations", False), ("relations_ignoring_connective", True)):
            wholes = [(_wholes(a, bare), _wholes(b, bare)) for a, b in pairs]
            report[name] = _score_wholes(wholes, _same_relation)
        if judged := [pair for a, b in pairs for pair in judge(a, b) if pair[0].score is not None]:
            report["calibration"] = {"error": calibration_error(judged), "relations": len(judged)}
    if kinds := score_checklist(having("connectives")):
        report["checklist"] = kinds
    return report


def judge(gold: Document, predicted: Document) -> list[Judged]:
    """Each predicted relation, and whether it is wholly right, its own connective aside."""
    right = set(_wholes(gold, without_connective=True))
    found = _wholes(predicted, without_connective=True)
    return [(r, whole in right) for r, whole in zip(predicted.all_relations, found, strict=True)]


def score_labels(
    gold: Sequence[Document],
    labelled: Sequence[Sequence[Relation | None]],
    heads: Collection[str],
) -> dict[str, Any]:
    """Figures given gold spans. None stands for a relation that no window holds, and is a miss."""
    rows: dict[str, list[tuple[str, str]]] = {}
    total = unheld = 0
    for document, answers in zip(gold, labelled, strict=True):
        for relation, answer in zip(document.relations, answers, strict=True):
            if relation.type is None and not relation.arg1:
                continue
            total, unheld = total + 1, unheld + (answer is None)
            if "type" in heads and "types" in document.layers and relation.type:
                rows.setdefault("type", []).append(
                    (relation.type, (answer and answer.type) or MISSED)
                )
            head = sense_task(relation)
            if head in heads and "senses" in document.layers:
                sense = answer.senses[0] if answer and answer.senses else MISSED
                rows.setdefault(head, []).append((level1(relation.senses[0]), level1(sense)))
                if relation.senses[0] in LEVEL2:
                    rows.setdefault(f"{head}_level2", []).append((relation.senses[0], sense))
    report = {task: classification(Counter(pairs)) for task, pairs in sorted(rows.items())}
    return report | ({"coverage": {"relations": total, "in_no_window": unheld}} if rows else {})


def sense_task(relation: Relation) -> str:
    """The explicit figure is over Explicit relations alone, though AltLex shares their head."""
    if not relation.senses or relation.type in (*SENSELESS_TYPES, "AltLex"):
        return ""
    return "explicit_sense" if signal_type(relation) else "implicit_sense"


def _score_signals(pairs: list[tuple[Document, Document]], *kinds: str) -> dict[str, Any]:
    def parts(side: int) -> set[tuple[int, int, int]]:
        relations = ((n, r) for n, pair in enumerate(pairs) for r in pair[side].all_relations)
        return {
            (n, *span) for n, r in relations if signal_type(r) in kinds for span in r.connective
        }

    gold, found = parts(0), parts(1)
    return prf(len(gold & found), len(found), len(gold))


def _wholes(document: Document, without_connective: bool = False) -> list[_Whole]:
    def letters(spans: Spans, relation: Relation) -> frozenset[int]:
        kept = subtract(spans, relation.connective) if without_connective else spans
        return frozenset(i for span in kept for i in range(*span) if document.text[i].isalnum())

    return [
        _Whole(
            r.type,
            level1(r.senses[0]) if r.senses else None,
            letters(r.arg1, r),
            letters(r.arg2, r),
        )
        for r in document.all_relations
    ]


def _same_arguments(gold: _Whole, found: _Whole) -> bool:
    return (gold.arg1, gold.arg2) == (found.arg1, found.arg2)


def _overlapping_arguments(gold: _Whole, found: _Whole) -> bool:
    return all(
        a and 2 * len(a & b) >= PARTIAL_OVERLAP * (len(a) + len(b))
        for a, b in ((gold.arg1, found.arg1), (gold.arg2, found.arg2))
    )


def _same_relation(gold: _Whole, found: _Whole) -> bool:
    return gold == found


def _score_wholes(
    documents: list[tuple[list[_Whole], list[_Whole]]], agree: Callable[[_Whole, _Whole], bool]
) -> dict[str, Any]:
    """Overall, and for each type with both sides narrowed to that type."""

    def score(kinds: Collection[str | None]) -> dict[str, Any]:
        correct = predicted = total = 0
        for both in documents:
            gold, found = ([whole for whole in side if whole.type in kinds] for side in both)
            predicted, total = predicted + len(found), total + len(gold)
            for whole in gold:
                if match := next(filter(partial(agree, whole), found), None):
                    found.remove(match)
                    correct += 1
        return prf(correct, predicted, total)

    return score((*TYPES, None)) | {"by_type": {kind: score((kind,)) for kind in TYPES}}
