"""What a model says of a relation whose spans were given."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from hf_discourse.core.document import SENSELESS_TYPES, Document, Relation


@dataclass(frozen=True)
class Label:
    type: str
    sense: str
    """At level 2. A type that has no sense, such as EntRel, gets the one that it would have."""
    level3: str | None
    score: float
    """The probability of the sense."""
    probabilities: dict[str, float] = field(repr=False, hash=False)
    """Of every sense that the model knows, the likeliest first."""

    @property
    def full_sense(self) -> str:
        return f"{self.sense}.{self.level3}" if self.level3 else self.sense

    def __str__(self) -> str:
        return f"{self.type} {self.full_sense} ({self.score:.2f})"


def relabelled(document: Document, labels: Sequence[Label | None], keep_types: bool) -> Document:
    """A relation with no label keeps only its spans, so that gold never passes for a prediction."""

    def changed(given: Relation, label: Label | None) -> Relation:
        kind = (given.type if keep_types else None) or (label.type if label else None)
        bare = Relation(kind, given.connective, given.arg1, given.arg2)
        if label is None or kind in SENSELESS_TYPES:
            return bare
        return replace(bare, senses=(label.sense,), level3=label.level3, score=label.score)

    given = document.relations + document.unattached
    relations = tuple(changed(*pair) for pair in zip(given, labels, strict=True))
    return replace(
        document,
        relations=relations[: len(document.relations)],
        unattached=relations[len(document.relations) :],
        layers=document.layers | ({"types", "senses"} if any(labels) else set()),
        checked=False,
    )
