"""From the lines of printed pages back to paragraphs."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

import regex

from hf_discourse.core.spans import UNSPACED, WIDE_PUNCTUATION

_ENDS_SENTENCE = regex.compile(r"[.!?:…。！？][\p{Pe}\p{Pf}\"'0-9]*$")
_BULLET = regex.compile(r"[•▪◦‣●■\uf0b7]")
_PAGE_NUMBER = regex.compile(r"[\p{P}\s]*[0-9]{1,4}(?: ?/ ?[0-9]+)?[\p{P}\s]*")
_WIDE = regex.compile(f"[{UNSPACED}{WIDE_PUNCTUATION}]")
_LIGATURE = regex.compile("[\ufb00-\ufb06]")
_BROKEN_WORD = regex.compile(r"(?r)\p{L}+[-\u00ad\u2010]$")
_FEWEST_PAGES_OF_A_HEADER = 3


@dataclass(frozen=True)
class PageLine:
    """Lengths are in points."""

    text: str
    page: int
    height: float
    indent: float
    room_left: float
    size: float
    bold: bool


def paragraphs_of(lines: list[PageLine]) -> list[str]:
    """A paragraph runs on over columns and pages, and a word over a hyphen at a line's end."""
    lines = _without_margins(lines)
    steps = Counter(round(_step(a, b), 1) for a, b in pairwise(lines) if _step(a, b) > 0.5)
    # The closest spacing that is common, as short paragraphs make their own gaps common too.
    usual = min((s for s, count in steps.items() if 4 * count >= max(steps.values())), default=1.2)
    compounds = {w for line in lines for w in regex.findall(r"\b\p{L}++-\p{L}+", line.text.lower())}
    paragraphs = [[line.text] for line in lines[:1]]
    for before, line in pairwise(lines):
        if _starts_paragraph(before, line, usual):
            paragraphs.append([line.text])
        else:
            paragraphs[-1][-1] = _run_on(before.text, line.text, compounds)
            paragraphs[-1].append(line.text)
    texts = ("".join(parts) for parts in paragraphs)
    return [_LIGATURE.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text) for text in texts]


def _without_margins(lines: list[PageLine]) -> list[PageLine]:
    """Page numbers and running heads would land in the middle of a sentence."""
    pages = defaultdict(list)
    for line in lines:
        pages[line.page].append(line)
    outer = {}
    for page in pages.values():
        top, bottom = max(x.height for x in page), min(x.height for x in page)
        for line in page:
            if min(top - line.height, line.height - bottom) < 2 and _stands_apart(line, page):
                outer[line] = regex.sub("[0-9]+", "0", line.text), round(line.height / 4), line.size
    counts = Counter(outer.values())
    least = max(2, min(_FEWEST_PAGES_OF_A_HEADER, len(pages)))
    dropped = {
        x for x, key in outer.items() if counts[key] >= least or _PAGE_NUMBER.fullmatch(x.text)
    }
    return [line for line in lines if line not in dropped] or lines


def _stands_apart(line: PageLine, page: list[PageLine]) -> bool:
    distances = [far for other in page if (far := abs(other.height - line.height)) >= 2]
    is_prose = _ENDS_SENTENCE.search(line.text) and len(line.text) > 30
    return bool(distances) and min(distances) > 1.6 * line.size and not is_prose


def _step(before: PageLine, line: PageLine) -> float:
    """How far down the next line is, in font sizes. Not above 0 for a new column or page."""
    return (before.height - line.height) / max(line.size, 1) if before.page == line.page else 0


def _starts_paragraph(before: PageLine, line: PageLine, usual_step: float) -> bool:
    if abs(before.size - line.size) > 0.08 * line.size or _BULLET.match(line.text):
        return True
    ended = bool(_ENDS_SENTENCE.search(before.text))
    if line.text[0].islower() and not ended:
        return False
    if before.bold != line.bold or _step(before, line) > 1.2 * usual_step:
        return True
    # The line stopped although the next word would have fitted.
    first_word = 2 if _WIDE.match(line.text) else 0.6 * len(line.text.split()[0])
    stopped = before.room_left > (first_word + (1 if ended else 8)) * line.size
    return stopped or (ended and line.indent > before.indent + 0.8 * line.size)


def _run_on(before: str, after: str, compounds: set[str]) -> str:
    """The earlier line, with what joins it to the next."""
    if broken := _BROKEN_WORD.search(before):
        rest = regex.match(r"\p{Ll}+", after)
        return before[:-1] if rest and (broken[0] + rest[0]).lower() not in compounds else before
    return before if _WIDE.match(before[-1]) or _WIDE.match(after) else f"{before} "
