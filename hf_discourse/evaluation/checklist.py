"""The share of a checklist's texts that are read rightly."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from hf_discourse.core.document import Document, Relation, signal_type
from hf_discourse.core.spans import Spans

ALL_KINDS = "all"
# These test more than everyday connectives, so they are not counted under `ALL_KINDS`.
_CONSTRUCTION, _IMPLICIT = "construction", "implicit"


def connectives_of(document: Document) -> set[Spans]:
    """Explicit and AltLex alike. A pair is right only as one connective."""
    return {r.connective for r in document.all_relations if signal_type(r)}


def score_checklist(pairs: Iterable[tuple[Document, Document]]) -> dict[str, Any]:
    """By language and kind, over the gold documents that have both in their `meta`.

    A text is `right` if its connectives are, and right `with_senses` if their senses are too.
    """
    outcomes: dict[str, dict[str, list[tuple[bool, bool]]]] = defaultdict(lambda: defaultdict(list))
    for gold, predicted in pairs:
        if gold.meta.get("source") == "written" and {"kind", "language"} <= gold.meta.keys():
            language, kind = str(gold.meta["language"]).partition("-")[0], str(gold.meta["kind"])
            right = connectives_of(gold) == connectives_of(predicted)
            with_senses = _readings(gold, kind) == _readings(predicted, kind)
            for name in (kind,) if kind in (_CONSTRUCTION, _IMPLICIT) else (ALL_KINDS, kind):
                outcomes[language][name].append((right, with_senses))
    return {
        language: {kind: _shares(texts) for kind, texts in kinds.items()}
        for language, kinds in sorted(outcomes.items())
    }


def _readings(document: Document, kind: str) -> set[tuple[Spans, str | None]]:
    relations = (r for r in document.all_relations if signal_type(r) or kind == _IMPLICIT)
    return {(relation.connective, _sense(relation)) for relation in relations}


def _sense(relation: Relation) -> str | None:
    """Level 2, less +Belief and +SpeechAct. With no connective, a cause must run the right way."""
    if not relation.senses:
        return relation.type
    sense = relation.senses[0].partition("+")[0]
    if sense == "Contingency.Cause" and not relation.connective:
        return f"{sense}.{(relation.level3 or '').partition('+')[0]}"
    return sense


def _shares(texts: list[tuple[bool, bool]]) -> dict[str, float]:
    right, with_senses = map(sum, zip(*texts, strict=True))
    count = len(texts)
    return {"right": right, "with_senses": with_senses, "sentences": count, "share": right / count}
