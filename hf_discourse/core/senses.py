"""The PDTB 3.0 sense inventory, and the mapping of other corpora's labels onto it."""

from collections.abc import Iterable

_INVENTORY = {
    "Comparison": "Concession Concession+SpeechAct Contrast Similarity",
    "Contingency": "Cause Cause+Belief Cause+SpeechAct Condition Condition+SpeechAct "
    "Negative-cause Negative-condition Negative-condition+SpeechAct Purpose",
    "Expansion": "Conjunction Disjunction Equivalence Exception Instantiation Level-of-detail "
    "Manner Substitution",
    "Temporal": "Asynchronous Synchronous",
}
LEVEL1 = tuple(_INVENTORY)
LEVEL2 = tuple(f"{top}.{name}" for top, names in _INVENTORY.items() for name in names.split())

CDTB_SENSES = {
    "Alternative": "Expansion.Disjunction",
    "Causation": "Contingency.Cause",
    "Conditional": "Contingency.Condition",
    "Conjunction": "Expansion.Conjunction",
    "Contrast": "Comparison.Contrast",
    "Expansion": "Expansion",
    "Progression": "Expansion.Conjunction",
    "Purpose": "Contingency.Purpose",
    "Temporal": "Temporal",
}
OTHER_SENSES = {
    "Cmparison.Concession": "Comparison.Concession",
    "Comparison.Degree": "Comparison",
    "Expansion.Background": "Expansion",
    "Expansion.Correction": "Expansion.Substitution",
    "Expansion.Progression": "Expansion.Conjunction",
}
_KNOWN = {sense.lower(): sense for sense in LEVEL1 + LEVEL2} | {
    label.lower(): sense for label, sense in (CDTB_SENSES | OTHER_SENSES).items()
}


def level1(sense: str) -> str:
    return sense.partition(".")[0]


def to_pdtb(label: str) -> str | None:
    """A corpus's label as a PDTB 3.0 sense of level 2, or of level 1 when it says no more."""
    levels = label.strip().lower().split(".")
    return _KNOWN.get(".".join(levels[:2])) or _KNOWN.get(levels[0])


def to_pdtb_senses(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sense for label in labels if (sense := to_pdtb(label))))


def means_hypophora(label: str) -> bool:
    return "hypophora" in label.lower() or label.upper() in ("Q\\A", "Q/A")
