"""The text around a span, in whole words."""

import re
from collections.abc import Mapping
from itertools import pairwise

from hf_discourse.core.spans import Span, Spans, overlap

Excerpt = list[tuple[str, tuple[str, ...]]]
ELLIPSIS = "…"
_LONGEST_GAP = 600
# A longer run is Chinese or an address, and is cut where it falls.
_LONGEST_WORD = 24
_FIRST_WORD = re.compile(rf"[^\s\u3000-\u9fff]{{0,{_LONGEST_WORD}}}(?:\s+|\Z)")


def context_of(text: str, start: int, end: int, reach: int) -> tuple[str, str]:
    """At most `reach` characters before and after. An ellipsis marks where the text goes on."""
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    if start > reach:
        before = ELLIPSIS + before[_cut(text[start - reach - 1], before) :]
    if end + reach < len(text):
        after = after[: len(after) - _cut(text[end + reach], after[::-1])] + ELLIPSIS
    return before, after


def excerpt_of(text: str, marks: Mapping[str, Spans], extent: Span, reach: int) -> Excerpt:
    """A span in its context, as stretches with their marks. A long one with none is shortened."""
    edges = sorted(
        {*extent, *(edge for spans in marks.values() for span in spans for edge in span)}
    )
    before, after = context_of(text, *extent, reach)
    excerpt: Excerpt = [(before, ())]
    for start, end in pairwise(edges):
        names = tuple(name for name, spans in marks.items() if overlap(spans, ((start, end),)))
        stretch = text[start:end]
        if not names and len(stretch) > _LONGEST_GAP:
            opening = context_of(text, start, start, _LONGEST_GAP // 4)[1]
            stretch = opening + context_of(text, end, end, _LONGEST_GAP // 4)[0].lstrip(ELLIPSIS)
        excerpt.append((stretch, names))
    return [*excerpt, (after, ())]


def _cut(outside: str, inside: str) -> int:
    """How much of `inside` is the rest of a word that began outside."""
    word = None if outside.isspace() else _FIRST_WORD.match(inside)
    return word.end() if word else 0
