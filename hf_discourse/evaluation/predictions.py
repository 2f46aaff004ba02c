"""What a model or a baseline says about gold documents."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from hf_discourse.core.document import Document, Relation
from hf_discourse.evaluation.document_scorer import score_labels, score_parses
from hf_discourse.evaluation.implicit_ways import score_implicit_ways


@dataclass
class Predictions:
    heads: Collection[str]
    level2: bool = True
    gold: list[Document] = field(default_factory=list)
    parses: list[Document] = field(default_factory=list)
    answers: list[Sequence[Relation | None]] = field(default_factory=list)
    """For each gold relation, its labels given its spans."""

    def add(self, gold: Document, parse: Document, answers: Sequence[Relation | None]) -> None:
        self.gold.append(gold)
        self.parses.append(parse)
        self.answers.append(answers)

    def score(self) -> dict[str, Any]:
        report = score_parses(self.gold, self.parses) if "connective" in self.heads else {}
        report |= score_labels(self.gold, self.answers, self.heads)
        if "implicit_sense" in self.heads:
            report |= score_implicit_ways(self.gold, self.answers, self.level2)
        return {k: v for k, v in report.items() if self.level2 or not k.endswith("_level2")}
