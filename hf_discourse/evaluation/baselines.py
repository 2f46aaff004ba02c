"""What counting alone achieves: the frequency tagger, and the majority labels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from hf_discourse.core.document import SIGNALLED_TYPES, Document, Relation
from hf_discourse.core.senses import level1
from hf_discourse.evaluation.document_scorer import sense_task
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.evaluation.usage import Phrases, count_usage


class Baseline:
    """Tags a phrase that training has more often as a connective than not, the longest first."""

    def __init__(
        self, training: Sequence[Document], language: str | None, altlex: bool = True
    ) -> None:
        self._language = language
        signals = count_usage(training, language, SIGNALLED_TYPES if altlex else ("Explicit",))
        explicit = count_usage(training, language, ("Explicit",), also=signals)
        self._types = {
            phrase: "Explicit" if 2 * explicit[phrase].discourse >= usage.discourse else "AltLex"
            for phrase, usage in signals.items()
            if usage.discourse > usage.other
        }
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for relation in (r for document in training for r in document.relations):
            if relation.type:
                counts["type"][relation.type] += 1
            if task := sense_task(relation):
                counts[task][level1(relation.senses[0])] += 1
        self._majority = {task: labels.most_common(1)[0][0] for task, labels in counts.items()}

    def parse(self, documents: Iterable[Document], connectives_only: bool) -> Iterator[Document]:
        """As `Engine.parse`."""
        return map(self._tag, documents)

    def predict(self, gold: Iterable[Document], heads: Collection[str]) -> Predictions:
        found = Predictions({"connective", *self._majority}.intersection(heads), level2=False)
        for document in gold:
            found.add(document, self._tag(document), list(map(self._label, document.relations)))
        return found

    def _tag(self, document: Document) -> Document:
        matches = Phrases(document.text, self._language).find(self._types)
        relations = []
        taken = 0
        for (start, end), phrase in sorted(matches, key=lambda m: (m[0][0], -m[0][1])):
            if start >= taken:
                relations.append(Relation(self._types[phrase], ((start, end),)))
                taken = end
        return replace(document, relations=tuple(relations), layers=frozenset({"connectives"}))

    def _label(self, relation: Relation) -> Relation:
        sense = self._majority.get(sense_task(relation))
        return Relation(self._majority.get("type"), senses=(sense,) if sense else ())
