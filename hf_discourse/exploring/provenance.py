"""Saying when figures rest on labels that nobody has checked."""

from collections import Counter

from hf_discourse.exploring.sources import MODEL_LABELLED, PREDICTED


def provenance(statuses: Counter[str]) -> str:
    """One sentence on relations counted by status, or nothing when people answer for them all."""
    total = statuses.total()
    kinds = ((PREDICTED, "uncorrected predictions"), (MODEL_LABELLED, "model-labelled"))
    parts = [
        f"{statuses[s]:,} of {total:,} relations are {said}" for s, said in kinds if statuses[s]
    ]
    return "; ".join(parts) + "." * bool(parts)
