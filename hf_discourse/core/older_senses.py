"""From PDTB 3.0 senses back to the inventories that published scores use."""

from hf_discourse.core.senses import CDTB_SENSES, LEVEL1, PDTB2_SENSES, level1, to_pdtb

CONLL_SENSES = {
    "en": frozenset(
        {
            *("Comparison.Concession", "Comparison.Contrast"),
            *("Contingency.Cause.Reason", "Contingency.Cause.Result", "Contingency.Condition"),
            *("Expansion.Alternative", "Expansion.Alternative.Chosen alternative"),
            *("Expansion.Conjunction", "Expansion.Exception"),
            *("Expansion.Instantiation", "Expansion.Restatement"),
            *("Temporal.Asynchronous.Precedence", "Temporal.Asynchronous.Succession"),
            *("Temporal.Synchrony", "EntRel"),
        }
    ),
    "zh": frozenset({*CDTB_SENSES, "EntRel"}),
}

# For each level 2 that PDTB 2.0 lacks, the one that it gave such relations.
_IN_PDTB2 = {
    "Comparison.Concession+SpeechAct": "Comparison.Pragmatic concession",
    "Comparison.Similarity": "Expansion.Conjunction",
    "Contingency.Cause+Belief": "Contingency.Pragmatic cause",
    "Contingency.Cause+SpeechAct": "Contingency.Pragmatic cause",
    "Contingency.Condition+SpeechAct": "Contingency.Pragmatic condition",
    "Contingency.Negative-cause": "Contingency.Cause",
    "Contingency.Negative-condition": "Expansion.Alternative",
    "Contingency.Negative-condition+SpeechAct": "Expansion.Alternative",
    "Contingency.Purpose": "Contingency.Cause",
    "Expansion.Disjunction": "Expansion.Alternative",
    "Expansion.Equivalence": "Expansion.Restatement",
    "Expansion.Level-of-detail": "Expansion.Restatement",
    "Expansion.Manner": "Expansion.Restatement",
    "Expansion.Substitution": "Expansion.Alternative",
    "Temporal.Synchronous": "Temporal.Synchrony",
}
_PDTB2_NAMES = {label.lower(): label for label in PDTB2_SENSES if label.count(".") == 1}
_COMMONEST = dict(zip(LEVEL1, ("Contrast", "Cause", "Conjunction", "Asynchronous"), strict=True))
_IN_CDTB = {
    "Comparison": "Contrast",
    "Comparison.Similarity": "Conjunction",
    "Contingency": "Causation",
    "Contingency.Condition": "Conditional",
    "Contingency.Negative-condition": "Conditional",
    "Contingency.Purpose": "Purpose",
    "Expansion.Conjunction": "Conjunction",
    "Expansion.Disjunction": "Alternative",
    "Expansion.Substitution": "Alternative",
}


def to_pdtb2(label: str) -> str | None:
    """A corpus's label as a PDTB 2.0 sense of level 2, or of level 1 when it says no more."""
    own = _PDTB2_NAMES.get(".".join(label.strip().lower().split(".")[:2]))
    sense = to_pdtb(label)
    return own or _IN_PDTB2.get(sense or "", sense)


def to_conll(sense: str, level3: str | None, language: str) -> str:
    """One of the shared task's labels. With no level 3, a sense runs its commoner way."""
    sense, top = sense.partition("+")[0], level1(sense)
    if language == "zh":
        return _IN_CDTB.get(sense) or _IN_CDTB.get(top, top)
    if sense == "Expansion.Substitution":
        return "Expansion.Alternative.Chosen alternative"
    older = f"{top}.{_COMMONEST[top]}" if sense == top else _IN_PDTB2.get(sense, sense)
    if older == "Temporal.Asynchronous":
        return f"{older}.{level3 or 'Precedence'}"
    if older == "Contingency.Cause":
        way = level3 or ("Arg2-as-goal" if sense == "Contingency.Purpose" else "Reason")
        return f"{older}.{'Result' if 'Result' in way or way == 'Arg2-as-goal' else 'Reason'}"
    return older
