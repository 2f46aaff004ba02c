"""A batch's density and its shares of types and senses, beside those of gold."""

from collections import Counter
from collections.abc import Sequence

from hf_discourse.core.document import TYPES, Document
from hf_discourse.core.senses import LEVEL1, level1
from hf_discourse.core.spans import WORD


def profile(documents: Sequence[Document]) -> dict[str, float]:
    """Shares are percentages. A Chinese or Japanese character counts as a word."""
    relations = [relation for document in documents for relation in document.all_relations]
    words = sum(word[0].isalnum() for d in documents for word in WORD.findall(d.text))
    types = Counter(relation.type for relation in relations)
    figures = {"relations": len(relations), "per 100 words": 100 * len(relations) / max(words, 1)}
    figures |= {name: 100 * types[name] / max(len(relations), 1) for name in TYPES}
    for kind in ("Explicit", "Implicit"):
        senses = Counter(level1(r.senses[0]) for r in relations if r.type == kind and r.senses)
        figures |= {f"{kind} {top}": 100 * senses[top] / max(senses.total(), 1) for top in LEVEL1}
    return {name: round(value, 1) for name, value in figures.items()}
