"""The share of a checklist's sentences whose connectives are all right."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from hf_discourse.core.document import Document, signal_type
from hf_discourse.core.spans import Spans

ALL_KINDS = "all"


def connectives_of(document: Document) -> set[Spans]:
    """Explicit and AltLex alike. A pair is right only as one connective."""
    return {r.connective for r in document.all_relations if signal_type(r)}


def score_checklist(pairs: Iterable[tuple[Document, Document]]) -> dict[str, Any]:
    """By language and kind, over the gold documents that have both in their `meta`."""
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for gold, predicted in pairs:
        if gold.meta.get("source") == "written" and {"kind", "language"} <= gold.meta.keys():
            language = str(gold.meta["language"]).partition("-")[0]
            for kind in (ALL_KINDS, str(gold.meta["kind"])):
                outcomes[language][kind].append(connectives_of(gold) == connectives_of(predicted))
    return {
        language: {
            kind: {"right": sum(right), "sentences": len(right), "share": sum(right) / len(right)}
            for kind, right in kinds.items()
        }
        for language, kinds in sorted(outcomes.items())
    }
