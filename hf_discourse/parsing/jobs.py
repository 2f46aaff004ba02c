"""The work on one document: its windows, and what has been found in them so far."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace

from hf_discourse.core.document import Document, signal_type
from hf_discourse.core.spans import Spans, hull
from hf_discourse.parsing.decoding import Answer, Draft, to_relations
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
    is_signalled: bool
    has_arg1: bool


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
    answers: dict[int, Answer] = field(default_factory=dict)
    """By the index of the relation that was asked about."""

    def parses(self, window: Window) -> bool:
        """False for a window that was added only to hold a question."""
        index = bisect_left(self.windows, window.own_start, key=lambda each: each.own_start)
        return self.windows[index : index + 1] == [window]

    def share(self, window: Window) -> int:
        """About how many of the document's characters a window answers for."""
        characters, pieces = len(self.document.text), len(self.pieces)
        return characters * window.own_end // pieces - characters * window.own_start // pieces

    def ask(self, size: int, clip: bool, unattached: bool = False) -> None:
        """Find each given relation a window: a parsing one if any holds it, or else its own.

        With `clip`, a relation longer than a window is cut down to where its arguments meet.
        With `unattached`, those follow the others, and are placed by their Arg2.
        """
        attached = self.document.relations
        for index, relation in enumerate(attached + self.document.unattached * unattached):
            arg1 = relation.arg1 if (has_arg1 := index < len(attached)) else relation.arg2
            arguments = [self.pieces.locate(part) for part in (arg1, relation.arg2)]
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
            # What users label goes by its words, and what is scored by its gold type.
            is_signalled = bool(connective if unattached else signal_type(relation))
            question = Question(index, connective, extents, is_signalled, has_arg1)
            self.questions.setdefault(window, []).append(question)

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
            checked=False,
            sample=None,
            convention=settings.conventions[self.convention] if self.convention else None,
        )


def _clip(start: int, end: int, window: Window) -> tuple[int, int]:
    start = min(max(start, window.start), window.end - 1)
    return start, max(min(end, window.end), start + 1)
