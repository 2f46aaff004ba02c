"""A model's errors, each with the text around it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from hf_discourse.core.document import Document, Relation, signal_type
from hf_discourse.core.senses import level1
from hf_discourse.core.spans import Span, Spans, hull, overlap
from hf_discourse.evaluation.document_scorer import sense_task
from hf_discourse.evaluation.metrics import MISSED
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.evaluation.usage import signal_spans

KINDS = {
    "missed": "Missed connectives",
    "spurious": "Spurious connectives",
    "boundary": "Connectives with the wrong extent",
    "type": "Wrong types",
    "explicit_sense": "Wrong explicit senses",
    "implicit_sense": "Wrong implicit senses",
}
_CONTEXT = 60  # characters on either side


@dataclass(frozen=True)
class Mistake:
    kind: str
    document: Document
    gold: str
    predicted: str
    marks: dict[str, Spans]
    """`connective`, `arg1` and `arg2`, of which the earlier wins where they overlap."""

    @property
    def extent(self) -> Span:
        return hull(tuple(span for spans in self.marks.values() for span in spans))

    def context(self) -> list[tuple[str, str]]:
        """Stretches of text, each with its mark or none."""
        text, (start, end) = self.document.text, self.extent
        inner = (edge for spans in self.marks.values() for span in spans for edge in span)
        edges = sorted({max(0, start - _CONTEXT), min(len(text), end + _CONTEXT), *inner})
        return [
            (
                text[a:b],
                next((m for m, spans in self.marks.items() if overlap(spans, ((a, b),))), ""),
            )
            for a, b in pairwise(edges)
        ]


def find_mistakes(found: Predictions, kinds: Collection[str]) -> Iterator[Mistake]:
    for document, parse, answers in zip(found.gold, found.parses, found.answers, strict=True):
        if "connectives" in document.layers & parse.layers:
            yield from _connectives(document, parse, kinds)
        for relation, answer in zip(document.relations, answers, strict=True):
            if relation.arg1 and relation.arg2:
                yield from _labels(document, relation, answer or Relation(None), found.heads)


def _connectives(document: Document, parse: Document, kinds: Collection[str]) -> Iterator[Mistake]:
    def quote(spans: Spans) -> str:
        return " … ".join(document.text[start:end] for start, end in spans)

    gold, predicted = signal_spans(document, kinds), signal_spans(parse, kinds)
    missed, extra = tuple(sorted(gold - predicted)), tuple(sorted(predicted - gold))
    for span in missed:
        near = tuple(other for other in extra if overlap((span,), (other,)))
        kind = "boundary" if near else "missed"
        yield Mistake(kind, document, quote((span,)), quote(near), {"connective": (span,)})
    for span in extra:
        if not overlap((span,), missed):
            yield Mistake("spurious", document, "", quote((span,)), {"connective": (span,)})


def _labels(
    document: Document, gold: Relation, answer: Relation, heads: Collection[str]
) -> Iterator[Mistake]:
    labels = {}
    if "types" in document.layers and gold.type:
        labels["type"] = (gold.type, answer.type or MISSED)
    if "senses" in document.layers and (task := sense_task(gold)):
        labels[task] = (level1(gold.senses[0]), level1((*answer.senses, MISSED)[0]))
    connective = gold.connective if signal_type(gold) else ()
    marks = {"connective": connective, "arg1": gold.arg1, "arg2": gold.arg2}
    for task, (wanted, given) in labels.items():
        if task in heads and wanted != given:
            yield Mistake(task, document, wanted, given, marks)
