"""Cutting a document into passages that tile it, and making a record of one."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from typing import NamedTuple

from hf_discourse.core.document import Document, lies_in, map_relations, move_spans
from hf_discourse.core.spans import Span, hull
from hf_discourse.exploring.lengths import unit_starts
from hf_discourse.text.lines import LINE_END, line_breaks
from hf_discourse.text.sentences import sentence_starts

SHORTEST, LONGEST = 100, 200
_AIMED, _LONGEST_SENTENCE = 125, 400
_CONTEXT_BEFORE, _CONTEXT_AFTER = 50, 10
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


class Passage(NamedTuple):
    span: Span
    length: int
    shown: Span
    """With some sentences on either side."""


def cut_passages(text: str, unit: str) -> list[Passage]:
    """Lengths are in words, or in characters where that is the text's unit."""
    units = unit_starts(text, unit)
    if len(units) <= LONGEST:
        return [Passage((0, len(text)), len(units), (0, len(text)))] * bool(units)
    # From how many units lie before a place where a cut may fall, to that place.
    ends = {bisect_left(units, start): start for start in _sentence_starts(text)}
    ends |= {0: 0, len(units): len(text)}
    for first, last in zip(known := sorted(ends), known[1:], strict=False):
        if last - first > _LONGEST_SENTENCE:  # as in a transcript with no punctuation
            ends |= {place: units[place] for place in range(first + 25, last, 25)}
    places, passages, first = sorted(ends), [], 0
    while first < len(units):
        last = _next_cut(places, first)
        before = places[max(0, bisect_right(places, first - _CONTEXT_BEFORE) - 1)]
        after = places[min(len(places) - 1, bisect_left(places, last + _CONTEXT_AFTER))]
        shown = (ends[before], ends[after])
        passages.append(Passage((ends[first], ends[last]), last - first, shown))
        first = last
    return passages


def _next_cut(places: list[int], first: int) -> int:
    left = places[-1] - first
    if left <= LONGEST:
        return places[-1]
    aimed = left / max(2, left // _AIMED)

    def fault(place: int) -> tuple[int, float]:
        size, rest = place - first, places[-1] - place
        outside = max(0, SHORTEST - size, size - LONGEST) + max(0, SHORTEST - rest) * bool(rest)
        return outside, abs(size - aimed)

    near = slice(bisect_right(places, first), bisect_right(places, first + LONGEST) + 1)
    return min(places[near], key=fault)


def _sentence_starts(text: str) -> list[int]:
    breaks = line_breaks(text, "auto")
    blank = {place for gap in _BLANK_LINE.finditer(text) for place in range(*gap.span())}
    kept = breaks | blank
    return sentence_starts(
        LINE_END.sub(lambda end: ("\n" if end.start() in kept else " ") * len(end[0]), text)
    )


def excerpt(document: Document, passage: Passage) -> tuple[Document, int]:
    """The passage in its context, with its own relations alone, and where that text starts."""
    own = replace(
        document,
        relations=tuple(r for r in document.relations if lies_in(r, passage.span)),
        unattached=tuple(r for r in document.unattached if lies_in(r, passage.span)),
    )
    parts = (span for r in own.all_relations for span in (*r.connective, *r.arg1, *r.arg2))
    start, end = hull((passage.shown, *parts))
    moved = map_relations(
        own, lambda r: move_spans(r, lambda spans: tuple((a - start, b - start) for a, b in spans))
    )
    context = ((start, passage.span[0]), (passage.span[1], end))
    # Training then takes nothing from the context, in which nobody marks relations.
    uncertain = tuple((a - start, b - start) for a, b in context if a < b)
    return replace(moved, text=document.text[start:end], uncertain=uncertain), start
