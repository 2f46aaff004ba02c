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

# The senses that have a direction, each with the ways that it can run.
LEVEL3 = {
    "Comparison.Concession": ("Arg1-as-denier", "Arg2-as-denier"),
    "Comparison.Concession+SpeechAct": ("Arg2-as-denier+SpeechAct",),
    "Contingency.Cause": ("Reason", "Result", "NegResult"),
    "Contingency.Cause+Belief": ("Reason+Belief", "Result+Belief"),
    "Contingency.Cause+SpeechAct": ("Reason+SpeechAct", "Result+SpeechAct"),
    "Contingency.Condition": ("Arg1-as-cond", "Arg2-as-cond"),
    "Contingency.Negative-condition": ("Arg1-as-negCond", "Arg2-as-negCond"),
    "Contingency.Purpose": ("Arg1-as-goal", "Arg2-as-goal"),
    "Expansion.Exception": ("Arg1-as-excpt", "Arg2-as-excpt"),
    "Expansion.Instantiation": ("Arg1-as-instance", "Arg2-as-instance"),
    "Expansion.Level-of-detail": ("Arg1-as-detail", "Arg2-as-detail"),
    "Expansion.Manner": ("Arg1-as-manner", "Arg2-as-manner"),
    "Expansion.Substitution": ("Arg1-as-subst", "Arg2-as-subst"),
    "Temporal.Asynchronous": ("Precedence", "Succession"),
}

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


def to_level3(label: str) -> str | None:
    """The direction in a corpus's label, if it is one that the label's level 2 can have."""
    given = label.strip().lower().split(".")[2:3]
    known = LEVEL3.get(to_pdtb(label) or "", ())
    return next((name for name in known if [name.lower()] == given), None)


def to_pdtb_senses(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sense for label in labels if (sense := to_pdtb(label))))


def means_hypophora(label: str) -> bool:
    return "hypophora" in label.lower() or label.upper() in ("Q\\A", "Q/A")
