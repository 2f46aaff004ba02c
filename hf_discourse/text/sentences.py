"""Where sentences begin."""

from bisect import bisect_right
from collections.abc import Iterator

import regex
from sentencex import get_sentence_boundaries

# Chunks keep the splitter's time linear in the text's length.
_CHUNK = regex.compile(r"[^\n]{1,5000}(?=\n|\Z)|[^\n]{1,5000}[.!?。！？]|[^\n]{1,5000}")
# The splitter knows neither Turkish abbreviations nor ordinals written with a period.
_TITLES = "Alb|Apt|Arş|Av|Bkz|Bul|Cad|Doç|Dr|Dt|Ecz|Gör|Hz|Mah|Müh|Op|Öğr|Örn|Prof|Sn|Sok|Uzm|Yrd"
_FALSE_END = regex.compile(
    rf"""
      (?<=\b(?:{_TITLES}|{_TITLES.upper()}|bkz|örn)\.\ ?)
    | (?<=\b(?:vb|vs|vd|yy|sf)\.\ ?)\P{{Lu}}
    | (?<=^\ ?(?:[0-9]{{1,3}}\.|[IVX]{{1,5}}\.){{1,4}}\ ?)  # an item's number
    | (?<=["'”’»“]\ )\p{{Ll}}  # the clause that reports a quotation
    """,
    regex.VERBOSE,
)
_AFTER_ORDINAL = regex.compile(r"(?<=(?<![\w.,:%$€£])(?:[0-9]{1,3}|[IVX]{1,5})\. ?)")
# English writes no ordinal with a period, so there a number can end a sentence.
_ENGLISH = regex.compile(r"(?i)\b(?:the|and|of|is|were|we|it|to|that|he|she|they)\b")
_AFTER_WIDE_STOP = regex.compile(r"(?<=[。！？] ?|。[”」] ?)(?=\w)")
_QUOTE = regex.compile(r"""["“”„«»「」『』‘]|['’](?:(?<!\w.)|(?!\w))""")
_OPENING_QUOTES = regex.compile(r"""(?r)(?:(?<!\S)["'»]+|[“„«「『‘]+|« )$""")


def sentence_starts(text: str) -> list[int]:
    """A line end always ends a sentence, so unwrap the text first."""
    chunks = _CHUNK.finditer(text)
    return [chunk.start() + start for chunk in chunks for start in _mended(chunk[0])]


def _split(line: str) -> list[int]:
    return [sentence["start_index"] for sentence in get_sentence_boundaries("en", line)]


def _mended(line: str) -> list[int]:
    starts = {*_through_quotations(line), *(m.start() for m in _AFTER_WIDE_STOP.finditer(line))}
    has_ordinals = not _ENGLISH.search(line)
    return [0] + [
        start
        for start in sorted(starts - {0})
        if not (
            _FALSE_END.match(line, start) or (has_ordinals and _AFTER_ORDINAL.match(line, start))
        )
    ]


def _through_quotations(line: str) -> Iterator[int]:
    """The splitter keeps a quotation whole, however many sentences it has, so it is shown none."""
    gaps = [match.start() - number for number, match in enumerate(_QUOTE.finditer(line))]
    for index in _split(_QUOTE.sub("", line))[1:]:
        if (start := index + bisect_right(gaps, index)) < len(line):
            opening = _OPENING_QUOTES.search(line, max(0, start - 4), start)
            yield opening.start() if opening else start
