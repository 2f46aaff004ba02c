"""The work on one document: its windows, and what has been found in them so far."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace

from hf_discourse.core.document import SENSELESS_TYPES, Document, Relation, signal_type
from hf_discourse.core.spans import Spans, hull
from hf_discourse.parsing.decoding import Draft, level3_of
from hf_discourse.parsing.drafts import to_relations
from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.pieces import Pieces
from hf_discourse.text.windows import Window, window_around


def shifted(spans: Spans, by: int) -> Spans:
    return tuple((start + by, end + by) for start, end in spans)


@dataclass(frozen=True)
class Question:
    """A given relation to classify, in pieces."""

    index: int
    connective: Spans
    extents: Spans


@dataclass
class Job:
    document: Document
    pieces: Pieces
    windows: list[Window]
    """The windows to parse."""
    convention: int = 0
    crosses: bool = False
    """Whether an argument may run over a paragraph break."""
    questions: dict[Window, list[Question]] = field(default_factory=dict)
    drafts: list[Draft] = field(default_factory=list)
    answers: dict[int, Relation] = field(default_factory=dict)

    def parses(self, window: Window) -> bool:
        """False for a window that was added only to hold a question."""
        index = bisect_left(self.windows, window.own_start, key=lambda each: each.own_start)
        return self.windows[index : index + 1] == [window]

    def share(self, window: Window) -> int:
        """About how many of the document's characters a window answers for."""
        characters, pieces = len(self.document.text), len(self.pieces)
        return characters * window.own_end // pieces - characters * window.own_start // pieces

    def ask(self, size: int, clip: bool) -> None:
        """Find each given relation a window: a parsing one if any holds it, or else its own.

        With `clip`, a relation longer than a window is cut down to where its arguments meet.
        """
        for index, relation in enumerate(self.document.relations):
            arguments = [self.pieces.locate(part) for part in (relation.arg1, relation.arg2)]
            if not all(arguments):
                continue
            connective = self.pieces.locate(relation.connective) if signal_type(relation) else ()
            extents = tuple(map(hull, arguments))
            first, last = hull(extents + connective)
            holding = [window for window in self.windows if window.holds(first, last)]
            if holding:
                window = max(holding, key=lambda w: min(first - w.start, w.end - last))
            elif last - first <= size:
                window = window_around(self.pieces, first, last, size)
            elif clip:
                meeting = max(extents)[0]
                window = window_around(self.pieces, meeting, meeting, size)
                extents = tuple(_clip(start, end, window) for start, end in extents)
                connective = tuple(part for part in connective if window.holds(*part))
            else:
                continue
            self.questions.setdefault(window, []).append(Question(index, connective, extents))

    def answer(self, index: int, labels: dict[str, tuple[str, float]]) -> None:
        """The type comes from the arguments alone; the sense head follows the given relation."""
        given = self.document.relations[index]
        head = "explicit_sense" if signal_type(given) else "implicit_sense"
        has_sense = head in labels and given.type not in SENSELESS_TYPES
        self.answers[index] = Relation(
            labels["type"][0] if "type" in labels else None,
            given.connective,
            given.arg1,
            given.arg2,
            (labels[head][0],) if has_sense else (),
            level3=level3_of(labels, head) if has_sense else None,
        )

    def parsed(self, layers: frozenset[str], settings: Settings, min_score: float = 0) -> Document:
        relations, unattached = (
            tuple(relation for relation in found if (relation.score or 0) >= min_score)
            for found in to_relations(self.drafts, self.pieces, settings, self.convention)
        )
        return replace(
            self.document,
            relations=relations,
            unattached=unattached,
            layers=layers,
            uncertain=(),
            convention=settings.conventions[self.convention] if self.convention else None,
        )


def _clip(start: int, end: int, window: Window) -> tuple[int, int]:
    start = min(max(start, window.start), window.end - 1)
    return start, max(min(end, window.end), start + 1)
