"""Character spans, and how they move when their text is edited."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import regex

Span = tuple[int, int]
Spans = tuple[Span, ...]
Edit = tuple[int, int, str]

# Scripts written without spaces, as the inside of a `regex` character class.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
# These are unspaced too, but a character there is a letter, and a space ends a clause.
UNSPACED_ALPHABETS = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WIDE_PUNCTUATION = r"\u3001-\u303f\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
# A Chinese character or a punctuation mark is a word of its own.
WORD = regex.compile(rf"(?V1)[\w--[{UNSPACED}]]+(?:['’][\w--[{UNSPACED}]]+)*|(?!\s)\X")


@lru_cache(2**14)
def is_filler(character: str) -> bool:
    """Whether a character is space, punctuation or an invisible control."""
    category = unicodedata.category(character)
    return category[0] in "PZ" or category in ("Cc", "Cf")


def trim(text: str, spans: Iterable[Span]) -> Spans:
    """Strip spaces and punctuation from both ends of each part, and drop emptied parts."""
    trimmed = []
    for start, end in sorted(spans):
        while start < end and is_filler(text[start]):
            start += 1
        while start < end and is_filler(text[end - 1]):
            end -= 1
        if start < end:
            trimmed.append((start, end))
    return tuple(trimmed)


def subtract(spans: Spans, holes: Spans) -> Spans:
    for hole_start, hole_end in holes:
        spans = tuple(
            (left, right)
            for start, end in spans
            for left, right in ((start, min(end, hole_start)), (max(start, hole_end), end))
            if left < right
        )
    return spans


def overlap(first: Spans, second: Spans) -> bool:
    return any(a < d and c < b for a, b in first for c, d in second)


def hull(spans: Spans) -> Span:
    return min(start for start, _ in spans), max(end for _, end in spans)


def format_spans(spans: Spans) -> str:
    return ";".join(f"{start}..{end}" for start, end in spans)


@dataclass(frozen=True)
class OffsetMap:
    """Pairs each edited stretch of a text with the stretch that replaced it."""

    sources: list[Span]
    targets: list[Span]

    def inverse(self) -> "OffsetMap":
        return OffsetMap(self.targets, self.sources)

    def move(self, spans: Spans) -> Spans:
        """Follow spans into the edited text. A replacement goes to the span that begins it."""
        moved = ((self._move_start(start), self._move_end(end)) for start, end in spans)
        return tuple((start, end) for start, end in moved if start < end)

    def _move_start(self, offset: int) -> int:
        index = bisect_left(self.sources, (offset + 1,)) - 1
        if index >= 0 and self.sources[index][0] == offset < self.sources[index][1]:
            return self.targets[index][0]
        return self._after(index, offset)

    def _move_end(self, offset: int) -> int:
        return self._after(bisect_left(self.sources, (offset,)) - 1, offset)

    def _after(self, index: int, offset: int) -> int:
        if index < 0:
            return offset
        return self.targets[index][1] + max(0, offset - self.sources[index][1])


def apply_edits(text: str, edits: Iterable[Edit]) -> tuple[str, OffsetMap]:
    """Apply `(start, end, replacement)` edits, which must be ordered and disjoint."""
    parts: list[str] = []
    offsets = OffsetMap([], [])
    read = written = 0
    for start, end, replacement in edits:
        if text[start:end] == replacement:
            continue
        parts += [text[read:start], replacement]
        written += start - read
        offsets.sources.append((start, end))
        offsets.targets.append((written, written + len(replacement)))
        read, written = end, written + len(replacement)
    return "".join([*parts, text[read:]]), offsets
