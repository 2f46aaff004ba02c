"""Gold documents as the targets of each head, a window at a time."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import torch
from torch import Tensor

from hf_discourse.core.document import SENSELESS_TYPES, TYPES, Document, Relation, signal_type
from hf_discourse.core.senses import DIRECTIONS, LEVEL1, level1
from hf_discourse.core.spans import Span, Spans, hull, overlap, subtract
from hf_discourse.runtime.runnable import CUT_OUT, KEPT_IN, PARTNER_REACH, SITE
from hf_discourse.storage.model_settings import BEGIN_TAG, Settings
from hf_discourse.text.pieces import Cue, Pieces
from hf_discourse.text.windows import Window

IGNORED = -1
_BEFORE_THE_TEXT = (-1, 0)
_INEXACT_SHARE = 0.3


@dataclass(frozen=True)
class Located:
    """A gold relation in pieces. `pointers` is empty when an argument is missing."""

    relation: Relation
    signal: str | None
    connective: Spans
    extents: Spans
    """Each argument from its first piece to its last, as annotated."""
    pointers: Spans
    """The same as the parser would give them: whole words, less a connective that is cut out."""
    kind: int
    """An index into `ANCHOR_KINDS`."""
    has_arg1: bool = True
    """If not, the Arg1 of `extents` and `pointers` lies before the text."""


@dataclass(frozen=True)
class Example:
    document: Document
    pieces: Pieces
    relations: list[Located]
    uncertain: Spans
    convention: int = 0


def prepare(document: Document, pieces: Pieces, settings: Settings) -> Example:
    located = [_locate(r, pieces, r in document.unattached) for r in document.all_relations]
    convention = settings.convention_index(document.convention)
    return Example(document, pieces, located, pieces.locate(document.uncertain), convention)


def _locate(relation: Relation, pieces: Pieces, unattached: bool) -> Located:
    signal = signal_type(relation)
    connective = pieces.locate(relation.connective) if signal else ()
    inside = overlap(relation.connective, relation.arg2)
    kind = (KEPT_IN if inside else CUT_OUT) if signal else SITE
    holes = connective if kind == CUT_OUT else ()
    arguments = [pieces.locate(relation.arg1), pieces.locate(relation.arg2)]
    words = [_word_extent(pieces, subtract(argument, holes), holes) for argument in arguments]
    if unattached:
        arguments[0], words[0] = (_BEFORE_THE_TEXT,), _BEFORE_THE_TEXT
    extents = tuple(map(hull, arguments)) if all(arguments) else ()
    pointers = (words[0], words[1]) if words[0] and words[1] else ()
    if kind == SITE and pointers and pointers[0][1] > pointers[1][0]:
        pointers = ()  # the parser gives no relation that runs backward without a connective
    return Located(relation, signal, connective, extents, pointers, kind, not unattached)


def _word_extent(pieces: Pieces, parts: Spans, holes: Spans) -> Span | None:
    words = [index for a, b in parts for index in range(a, b) if pieces.cues[index, Cue.WORD]]
    if not words:
        return None
    first, last = words[0], words[-1]
    hole_starts, hole_ends = {a for a, _ in holes}, {b for _, b in holes}
    while first > 0 and not (pieces.cues[first, Cue.WORD_START] or first in hole_ends):
        first -= 1
    while last + 1 < len(pieces) and not (
        pieces.cues[last, Cue.WORD_END] or last + 1 in hole_starts
    ):
        last += 1
    return first, last + 1


def sense_head(relation: Relation) -> str | None:
    if not relation.senses or relation.type in SENSELESS_TYPES:
        return None
    return "explicit_sense" if signal_type(relation) else "implicit_sense"


class Targets:
    """Collects the targets of a batch. Piece numbers become columns of the batch's tensors."""

    def __init__(self, shape: tuple[int, int], prefix_length: int, settings: Settings) -> None:
        self._prefix_length = prefix_length
        self._senses = settings.senses
        self._tagged = tuple(BEGIN_TAG) if settings.altlex else ("Explicit",)
        self._is_passage = settings.unit == "passage"
        self._crosses = settings.crosses_paragraphs
        self._length = shape[1]
        self._sense_tags = np.full(shape, IGNORED)
        self._tags = np.full(shape, IGNORED)
        self._sites = np.full(shape, IGNORED)
        self._edges = np.full((*shape, 2), IGNORED)
        self._uncertain = np.zeros(shape, dtype=bool)
        self._partners: list[tuple[int, ...]] = []
        self._anchors: list[tuple[int, ...]] = []
        self._anchor_pieces: list[np.ndarray] = []
        self._pairs: list[tuple[int, ...]] = []
        self._pair_connectives: list[np.ndarray] = []

    def add(self, row: int, example: Example, window: Window) -> None:
        shift = self._prefix_length - window.start
        layers = example.document.layers
        signalled = [
            r for r in example.relations if r.connective and window.holds(*hull(r.connective))
        ]
        if "connectives" in layers:
            self._add_tags(row, example.relations, window, shift)
        if {"connectives", "senses"} <= layers:
            self._add_sense_tags(row, signalled, shift)
        if "sites" in layers:
            self._add_sites(row, example, window, shift)
        for start, end in example.uncertain:
            if start < window.end and window.start < end:
                columns = slice(max(start, window.start) + shift, min(end, window.end) + shift)
                self._uncertain[row, columns] = self._tags[row, columns] <= 0
        self._sites[row, self._uncertain[row] & (self._sites[row] == 0)] = IGNORED
        if "arguments" in layers:
            self._add_edges(row, example.relations, window, shift)
            for gold in example.relations:
                self._add_anchor(row, gold, window, shift, self._crosses(example.convention))
        # Only a corpus with whole relations says which spans belong together.
        if {"arguments", "sites"} <= layers:
            self._add_partners(row, [r.connective for r in signalled], shift)
        rng = random.Random(f"{example.document.id}:{window.start}:{window.end}")
        for gold in example.relations:
            if not gold.extents:
                continue
            if self._is_passage or window.holds(*hull(gold.extents + gold.connective)):
                is_inexact = not self._is_passage and rng.random() < _INEXACT_SHARE
                extents = (
                    _inexact(gold, example.pieces, window, rng) if is_inexact else gold.extents
                )
                self._add_pair(row, gold, layers, _inclusive(extents, shift), shift)
            elif gold in signalled and window.holds(*gold.extents[1]):
                pointers = (0, 0, *_inclusive(gold.extents[1:], shift))
                self._add_pair(row, gold, layers - {"types"}, pointers, shift)

    def tensors(self) -> dict[str, Tensor]:
        def table(rows: Sequence[object], columns: int, dtype: type = np.int64) -> np.ndarray:
            return np.array(rows, dtype=dtype).reshape(-1, columns)

        arrays = {
            "tags": self._tags,
            "sense_tags": self._sense_tags,
            "uncertain": self._uncertain,
            "sites": self._sites,
            "edges": self._edges,
            "partners": table(self._partners, 4),
            "anchors": table(self._anchors, 8),
            "anchor_pieces": table(self._anchor_pieces, self._length, bool),
            "pairs": table(self._pairs, 10),
            "pair_connectives": table(self._pair_connectives, self._length, bool),
        }
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def _add_tags(self, row: int, relations: list[Located], window: Window, shift: int) -> None:
        tags = self._tags[row]
        tags[:] = 0
        parts = {
            (BEGIN_TAG[r.signal], *part)
            for r in relations
            if r.signal and r.signal in self._tagged
            for part in r.connective
        }
        # Where gold spans overlap, a connective beats an AltLex, and a longer one a shorter one.
        for begin, start, end in sorted(parts, key=lambda p: (p[0], p[1] - p[2], p[1])):
            start, end = max(start, window.start) + shift, min(end, window.end) + shift
            if start < end and not tags[start:end].any():
                tags[start:end] = begin + 1
                tags[start] = begin

    def _add_sense_tags(self, row: int, signalled: list[Located], shift: int) -> None:
        tags = self._sense_tags[row]
        tags[:] = np.where(self._tags[row] > 0, IGNORED, 0)
        for gold in signalled:
            for start, end in gold.connective if gold.relation.senses else ():
                begin = 1 + 2 * LEVEL1.index(level1(gold.relation.senses[0]))
                tags[start + shift : end + shift] = begin + 1
                tags[start + shift] = begin

    def _add_sites(self, row: int, example: Example, window: Window, shift: int) -> None:
        starts = np.flatnonzero(example.pieces.cues[window.start : window.end, Cue.WORD_START])
        sites = {r.pointers[1][0] for r in example.relations if r.pointers and not r.signal}
        # The first word has no text before it, so the window cannot tell.
        for piece in (starts[1:] + window.start).tolist():
            self._sites[row, piece + shift] = piece in sites

    def _add_edges(self, row: int, relations: list[Located], window: Window, shift: int) -> None:
        self._edges[row] = 0
        for start, end in (extent for gold in relations for extent in gold.pointers):
            for side, piece in enumerate((start, end - 1)):
                if window.holds(piece, piece + 1):
                    self._edges[row, piece + shift, side] = 1

    def _add_partners(self, row: int, connectives: list[Spans], shift: int) -> None:
        together = {(a[0], b[0]) for parts in connectives for a, b in combinations(parts, 2)}
        firsts = sorted({start for parts in connectives for start, _ in parts})
        self._partners += (
            (row, left + shift, right + shift, (left, right) in together)
            for left, right in combinations(firsts, 2)
            if right - left <= PARTNER_REACH
        )

    def _add_anchor(
        self, row: int, gold: Located, window: Window, shift: int, crosses: bool
    ) -> None:
        if not gold.pointers or (gold.signal and not gold.connective):
            return
        arg1, arg2 = gold.pointers
        anchor = gold.connective or ((arg2[0], arg2[0] + 1),)
        if not window.holds(*hull((*anchor, arg2))):
            return
        if window.holds(*arg1):
            pointers = _inclusive(gold.pointers, shift)
        elif gold.signal and arg1[1] <= window.start:
            pointers = (IGNORED, IGNORED, *_inclusive((arg2,), shift))
        else:
            return
        self._anchors.append((row, gold.kind, *pointers, crosses, gold.signal == "AltLex"))
        self._anchor_pieces.append(self._mask(anchor, shift))

    def _add_pair(
        self, row: int, gold: Located, layers: frozenset[str], pointers: tuple[int, ...], shift: int
    ) -> None:
        relation = gold.relation
        kind = TYPES.index(relation.type) if relation.type and "types" in layers else IGNORED
        top = fine = direction = IGNORED
        if "senses" in layers and sense_head(relation):
            sense = relation.senses[0]
            top = LEVEL1.index(level1(sense))
            fine = self._senses.index(sense) if sense in self._senses else IGNORED
            direction = DIRECTIONS.index(relation.level3) if relation.level3 else IGNORED
        self._pairs.append((row, *pointers, kind, gold.signal is not None, top, fine, direction))
        self._pair_connectives.append(self._mask(gold.connective, shift))

    def _mask(self, ranges: Spans, shift: int) -> np.ndarray:
        mask = np.zeros(self._length, dtype=bool)
        for start, end in ranges:
            mask[start + shift : end + shift] = True
        return mask


def _inexact(gold: Located, pieces: Pieces, window: Window, rng: random.Random) -> Spans:
    """The extents with an outer edge moved to a nearby clause boundary, as the parser errs."""
    left, right = sorted(gold.extents)
    if left[1] > right[0]:
        return gold.extents
    cues = pieces.cues[window.start : window.end]
    marks = (np.flatnonzero(cues[:, Cue.STOP] | cues[:, Cue.PAUSE]) + window.start).tolist()

    def near(edge: int, choices: list[int]) -> int:
        others = sorted((c for c in choices if abs(c - edge) > 1), key=lambda c: abs(c - edge))
        return rng.choice(others[:2] or [edge])

    if rng.random() < 0.6:
        starts = [window.start, *(mark + 1 for mark in marks)]
        left = near(left[0], [start for start in starts if start < left[1] - 1]), left[1]
    else:
        right = right[0], near(right[1], [end for end in marks if end > right[0] + 1])
    return (left, right) if gold.extents[0] < gold.extents[1] else (right, left)


def _inclusive(extents: Spans, shift: int) -> tuple[int, ...]:
    return tuple(piece + shift for start, end in extents for piece in (start, end - 1))
