"""A model's errors, each with the text around it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from hf_discourse.core.document import Document, Relation, signal_type
from hf_discourse.core.excerpts import Excerpt, excerpt_of
from hf_discourse.core.senses import level1
from hf_discourse.core.spans import Span, Spans, hull, overlap
from hf_discourse.evaluation.document_scorer import sense_task
from hf_discourse.evaluation.metrics import MISSED
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.evaluation.usage import Phrases, signal_spans
from hf_discourse.storage.model_settings import LABEL_HEADS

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
    """`connective`, `arg1` and `arg2`."""
    phrases: tuple[str, ...] = ()
    """The connective's parts, as the table of connectives spells them."""
    found_phrases: tuple[str, ...] = ()
    """Those predicted in its place."""

    @property
    def extent(self) -> Span:
        return hull(tuple(span for spans in self.marks.values() for span in spans) or ((0, 0),))

    def quote(self, mark: str) -> str:
        return _quote(self.document, self.marks.get(mark, ()))

    def context(self) -> Excerpt:
        return excerpt_of(self.document.text, self.marks, self.extent, _CONTEXT)


def find_mistakes(
    found: Predictions, kinds: Collection[str], language: str | None = None
) -> Iterator[Mistake]:
    """Those of types and senses are the cells off the diagonals of the confusion matrices."""
    for document, parse, answers in zip(found.gold, found.parses, found.answers, strict=True):
        mistakes = []
        if "connectives" in document.layers & parse.layers:
            mistakes += _connectives(document, parse, kinds)
        for relation, answer in zip(document.relations, answers, strict=True):
            if relation.type or relation.arg1:
                wrong = _labels(document, relation, answer or Relation(None), found.heads)
                mistakes += [(mistake, ()) for mistake in wrong]
        text = Phrases(document.text, language)
        for mistake, near in mistakes:
            own = tuple(text.at(*span) for span in mistake.marks["connective"])
            yield replace(mistake, phrases=own, found_phrases=tuple(text.at(*s) for s in near))


def error_lists(mistakes: Iterable[Mistake]) -> dict[tuple[str, str], list[Mistake]]:
    """The errors that each row of the report leads to, by its table and its first cell."""
    lists = defaultdict(list)
    for mistake in mistakes:
        if mistake.kind in LABEL_HEADS:
            rows = [(mistake.kind, label) for label in (mistake.gold, mistake.predicted)]
        else:
            rows = [("connective", p) for p in (*mistake.phrases, *mistake.found_phrases)]
        for row in dict.fromkeys(rows):
            lists[row].append(mistake)
    return {row: lists[row] for row in sorted(lists, key=lambda row: (row[0], -len(lists[row])))}


def _quote(document: Document, spans: Spans) -> str:
    return " … ".join(document.text[start:end] for start, end in spans)


def _connectives(
    document: Document, parse: Document, kinds: Collection[str]
) -> list[tuple[Mistake, Spans]]:
    """Each with the spans that were predicted in its place."""
    gold, predicted = signal_spans(document, kinds), signal_spans(parse, kinds)
    missed, extra = tuple(sorted(gold - predicted)), tuple(sorted(predicted - gold))
    mistakes = []
    for span in missed:
        near = tuple(other for other in extra if overlap((span,), (other,)))
        texts = (
            _quote(document, (span,)),
            _quote(document, near) or _other_type(parse, span, kinds),
        )
        kind = "boundary" if near else "missed"
        mistakes.append((Mistake(kind, document, *texts, {"connective": (span,)}), near))
    for span in extra:
        if not overlap((span,), missed):
            texts = (_other_type(document, span, kinds), _quote(document, (span,)))
            mistakes.append((Mistake("spurious", document, *texts, {"connective": (span,)}), ()))
    return mistakes


def _other_type(document: Document, span: Span, kinds: Collection[str]) -> str:
    """Where only connectives are scored, one side may have an AltLex on the other's span."""
    types = (signal_type(r) for r in document.all_relations if overlap(r.connective, (span,)))
    return next((each for each in types if each and each not in kinds), "")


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
