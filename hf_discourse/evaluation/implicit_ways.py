"""The 4-, 11- and 14-way scores of implicit relations, where any gold sense is right.

The two lists are those of "Implicit Discourse Relation Classification: We Need to Talk about
Evaluation" (ACL 2020), from its code at https://github.com/najoungkim/pdtb3.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

from hf_discourse.core.document import Document, Relation
from hf_discourse.core.older_senses import to_pdtb2
from hf_discourse.core.senses import LEVEL1, level1, to_pdtb
from hf_discourse.evaluation.document_scorer import sense_task
from hf_discourse.evaluation.metrics import prf

ELEVEN = (
    *("Comparison.Concession", "Comparison.Contrast"),
    *("Contingency.Cause", "Contingency.Pragmatic cause"),
    *("Expansion.Alternative", "Expansion.Conjunction", "Expansion.Instantiation"),
    *("Expansion.List", "Expansion.Restatement"),
    *("Temporal.Asynchronous", "Temporal.Synchrony"),
)
FOURTEEN = (
    *("Comparison.Concession", "Comparison.Contrast"),
    *("Contingency.Cause", "Contingency.Cause+Belief"),
    *("Contingency.Condition", "Contingency.Purpose"),
    *("Expansion.Conjunction", "Expansion.Equivalence", "Expansion.Instantiation"),
    *("Expansion.Level-of-detail", "Expansion.Manner", "Expansion.Substitution"),
    *("Temporal.Asynchronous", "Temporal.Synchronous"),
)

Answered = tuple[Relation, Relation | None]


def score_implicit_ways(
    gold: Sequence[Document], labelled: Sequence[Sequence[Relation | None]], level2: bool = True
) -> dict[str, Any]:
    pairs = [
        (relation, answer)
        for document, answers in zip(gold, labelled, strict=True)
        for relation, answer in zip(document.relations, answers, strict=True)
        if "senses" in document.layers and sense_task(relation) == "implicit_sense"
    ]
    ways = {"implicit_4way": _score(pairs, LEVEL1, lambda label: level1(to_pdtb(label) or ""))}
    if level2:
        ways["implicit_11way"] = _score(pairs, ELEVEN, to_pdtb2)
        ways["implicit_14way"] = _score(pairs, FOURTEEN, to_pdtb)
    return {name: scores for name, scores in ways.items() if scores}


def _score(
    pairs: list[Answered], senses: Collection[str], convert: Callable[[str], str | None]
) -> dict[str, Any]:
    """A relation counts under the gold sense that was predicted, or else under its first."""
    judged = []
    for relation, answer in pairs:
        labels = map(convert, relation.source_senses or relation.senses)
        if accepted := [sense for sense in labels if sense and sense in senses]:
            found = convert(answer.senses[0]) if answer and answer.senses else None
            judged.append((found if found and found in accepted else accepted[0], found))
    if not judged:
        return {}
    totals, predicted = Counter(a for a, _ in judged), Counter(b for _, b in judged)
    right = Counter(a for a, b in judged if a == b)
    by_sense = {name: prf(right[name], predicted[name], totals[name]) for name in sorted(totals)}
    return {
        "count": len(judged),
        "accuracy": right.total() / len(judged),
        "macro_f1": sum(row["f1"] for row in by_sense.values()) / len(by_sense),
        "senses": by_sense,
    }
