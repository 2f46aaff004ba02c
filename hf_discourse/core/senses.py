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
DIRECTIONS = tuple(name for names in LEVEL3.values() for name in names)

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
    "Contingency.Goal": "Contingency.Purpose",
    "Expansion.Background": "Expansion",
    "Expansion.Correction": "Expansion.Substitution",
    "Expansion.Progression": "Expansion.Conjunction",
}
# The labels that PDTB 3.0 renamed or merged. Its other labels are spelt as they were.
PDTB2_SENSES = {
    "Comparison.Concession.Contra-expectation": "Comparison.Concession.Arg2-as-denier",
    "Comparison.Concession.Expectation": "Comparison.Concession.Arg1-as-denier",
    "Comparison.Pragmatic concession": "Comparison.Concession+SpeechAct",
    "Comparison.Pragmatic contrast": "Comparison.Contrast",
    "Contingency.Pragmatic cause": "Contingency.Cause+Belief",
    "Contingency.Pragmatic cause.Justification": "Contingency.Cause+Belief.Reason+Belief",
    "Contingency.Pragmatic condition": "Contingency.Condition+SpeechAct",
    "Expansion.Alternative": "Expansion.Disjunction",
    "Expansion.Alternative.Chosen alternative": "Expansion.Substitution.Arg2-as-subst",
    "Expansion.List": "Expansion.Conjunction",
    "Expansion.Restatement": "Expansion.Level-of-detail",
    "Expansion.Restatement.Equivalence": "Expansion.Equivalence",
    "Expansion.Restatement.Generalization": "Expansion.Level-of-detail.Arg1-as-detail",
    "Expansion.Restatement.Specification": "Expansion.Level-of-detail.Arg2-as-detail",
    "Temporal.Synchrony": "Temporal.Synchronous",
}
_KNOWN = {sense.lower(): sense for sense in LEVEL1 + LEVEL2} | {
    label.lower(): sense for label, sense in (CDTB_SENSES | OTHER_SENSES).items()
}
_RENAMED = {old.lower(): new.lower() for old, new in PDTB2_SENSES.items()}


def level1(sense: str) -> str:
    return sense.partition(".")[0]


def to_pdtb(label: str) -> str | None:
    """A corpus's label as a PDTB 3.0 sense of level 2, or of level 1 when it says no more."""
    levels = _levels(label)
    return _KNOWN.get(".".join(levels[:2])) or _KNOWN.get(levels[0])


def to_level3(label: str) -> str | None:
    """The direction in a corpus's label, if it is one that the label's level 2 can have."""
    given = _levels(label)[2:3]
    known = LEVEL3.get(to_pdtb(label) or "", ())
    return next((name for name in known if [name.lower()] == given), None)


def _levels(label: str) -> list[str]:
    """In lower case, and under PDTB 3.0's names."""
    levels = label.strip().lower().split(".")
    renamed = _RENAMED.get(".".join(levels[:3])) or _RENAMED.get(".".join(levels[:2]))
    return renamed.split(".") if renamed else levels


def to_pdtb_senses(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sense for label in labels if (sense := to_pdtb(label))))


def means_hypophora(label: str) -> bool:
    return "hypophora" in label.lower() or label.upper() in ("Q\\A", "Q/A")
