"""The work on one document: its windows, and what has been found in them so far."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace

from hf_discourse.core.document import SENSELESS_TYPES, Document, Relation, signal_type, text_order
from hf_discourse.core.spans import Spans, hull, subtract
from hf_discourse.parsing.decoding import Draft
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
        )

    def parsed(self, layers: frozenset[str]) -> Document:
        relations = []
        taken: set[int] = set()
        # A pair that straddles a seam is whole only in the later window, so later drafts win.
        for draft in sorted(self.drafts, key=lambda draft: draft.anchor[-1], reverse=True):
            if draft.signalled:
                pieces = {piece for part in draft.anchor for piece in range(*part)}
                if pieces & taken:
                    continue
                taken |= pieces
            relation = self._in_characters(draft)
            if not draft.extents or (relation.arg1 and relation.arg2):
                relations.append(relation)
        ordered = tuple(sorted(relations, key=text_order))
        return replace(self.document, relations=ordered, layers=layers, uncertain=())

    def _in_characters(self, draft: Draft) -> Relation:
        # In characters of the cleaned text, because several pieces can spell one character.
        spelt, given = self.pieces.spelt, self.pieces.in_given_text
        connective = spelt(draft.anchor) if draft.signalled else ()
        first, second = spelt(draft.extents[:1]), spelt(draft.extents[1:])
        arg1, arg2 = (
            given(subtract(first, connective + second)),
            given(subtract(second, connective)),
        )
        if draft.type == "AltLex":  # which may be all there is to its Arg2
            arg2 = arg2 or given(second)
        return Relation(
            draft.type,
            given(connective),
            arg1,
            arg2,
            (draft.sense,) if draft.sense else (),
            round(draft.score, 3),
        )


def _clip(start: int, end: int, window: Window) -> tuple[int, int]:
    start = min(max(start, window.start), window.end - 1)
    return start, max(min(end, window.end), start + 1)
