"""The CoNLL-2016 shared task's exact-match figures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from hf_discourse.core.older_senses import CONLL_SENSES
from hf_discourse.evaluation.connective_heads import head_positions
from hf_discourse.formats.conll.rows import Row


def exact_figures(gold: Sequence[Row], predicted: Sequence[Row]) -> dict[str, Any]:
    def matched(key: Callable[[Row], Hashable]) -> dict[str, Any]:
        correct = Counter(map(key, gold)) & Counter(map(key, predicted))
        return figures(correct.total(), len(predicted), len(gold))

    return {
        "connective": _connectives(gold, predicted),
        "arg1": matched(lambda row: (row.document, row.arg1.tokens)),
        "arg2": matched(lambda row: (row.document, row.arg2.tokens)),
        "both": matched(_arguments),
        **_overall(gold, predicted),
    }


def figures(correct: int, predicted: int, gold: int, halves_up: bool = False) -> dict[str, Any]:
    """To four places. The official scorer rounds an exact half up in some figures only."""
    precision, recall = correct / predicted if predicted else 1.0, correct / gold if gold else 1.0
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0

    def rounded(share: float) -> float:
        upward = Decimal(share).quantize(Decimal("0.0001"), ROUND_HALF_UP)
        return float(upward) if halves_up else round(share, 4)

    shares = {"precision": rounded(precision), "recall": rounded(recall), "f1": rounded(f1)}
    return shares | {"correct": correct, "predicted": predicted, "gold": gold}


def valid_senses(gold: Sequence[Row]) -> frozenset[str]:
    """Those of the language that most first senses belong to."""
    english, chinese = CONLL_SENSES["en"], CONLL_SENSES["zh"]
    firsts = [row.senses[0] for row in gold]
    in_english = sum(sense in english for sense in firsts)
    return english if in_english > sum(s in chinese - english for s in firsts) else chinese


def _arguments(row: Row) -> Hashable:
    return row.document, row.arg1.tokens, row.arg2.tokens


def _connectives(gold: Sequence[Row], predicted: Sequence[Row]) -> dict[str, Any]:
    """A prediction must lie within the gold connective, and hold its head."""
    unused = defaultdict(list)
    for row in predicted:
        if row.type == "Explicit":
            unused[row.document].append(set(row.connective.tokens))
    found = sum(map(len, unused.values()))
    explicit = [row for row in gold if row.type == "Explicit"]
    correct = 0
    for row in explicit:
        tokens, places = row.connective.tokens, head_positions(row.connective.words)
        whole = set(tokens)
        head = {token for place, token in enumerate(tokens) if place in places} or whole
        match = next((own for own in unused[row.document] if head <= own <= whole), None)
        if match is not None:
            unused[row.document].remove(match)
            correct += 1
    return figures(correct, found, len(explicit))


def _overall(gold: Sequence[Row], predicted: Sequence[Row]) -> dict[str, Any]:
    """The official scorer takes some wrong predictions for correct. Strictly they are ignored."""
    valid = valid_senses(gold)
    judged = [row for row in gold if row.senses[0] in valid]
    occurring = {row.senses[0] for row in judged}
    last_answer = {_arguments(row): row.senses[0] for row in predicted}
    answers = [(last_answer.get(_arguments(row)), row.senses) for row in judged]
    correct = sum(answer in senses for answer, senses in answers)
    wrong = sum(answer in occurring and answer not in senses for answer, senses in answers)
    linked = set(map(_arguments, gold))
    unlinked = [row.senses[0] for row in predicted if _arguments(row) not in linked]
    spurious = sum(sense in occurring for sense in unlinked)
    totals, stray = (correct + wrong + spurious, len(judged)), len(unlinked) - spurious
    return {
        "overall": figures(correct + stray, *totals, halves_up=True) | {"ignored": 0},
        "overall_strict": figures(correct, *totals, halves_up=True) | {"ignored": stray},
    }
