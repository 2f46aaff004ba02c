"""The words that a model's corpora mark as two halves of one connective."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from hf_discourse.core.document import Document

_LEAST_USES = 2
_REACH = 120  # characters


def pair_name(left: str, right: str) -> str:
    return f"{left} … {right}".lower()


def paired_connectives(documents: Iterable[Document]) -> list[str]:
    """Those that are one connective at least three times in four where one follows the other."""
    joined: Counter[str] = Counter()
    met: Counter[str] = Counter()
    for document in documents:
        explicit = (r for r in document.all_relations if r.type == "Explicit")
        parts = sorted({(part, r.connective) for r in explicit for part in r.connective})
        for (left, whole), (right, other) in pairwise(parts):
            if whole == other or right[0] - left[1] <= _REACH:
                name = pair_name(document.text[slice(*left)], document.text[slice(*right)])
                met[name] += 1
                joined[name] += whole == other
    return sorted(n for n, count in joined.items() if count >= max(_LEAST_USES, 0.75 * met[n]))
