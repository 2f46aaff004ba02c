"""From the lines of printed pages back to paragraphs, which a PDF does not record."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

import regex

from hf_discourse.formats.documents.pdf.hyphens import Hyphens
from hf_discourse.formats.documents.pdf.lines import Line
from hf_discourse.formats.documents.turns import WIDE

ENDS_SENTENCE = regex.compile(r"(?r)[.!?:…。！？][\p{Pe}\p{Pf}\"'0-9*†]*$")
_BULLET = regex.compile(r"[•▪◦‣●■\uf0b7]|\ufffd ")
_CAPTION = regex.compile(r"(?:Figure|Fig\.|Table|Şekil|Tablo|[图圖表]) ?[0-9]+[.:：]")
_TIGHT_DASH = regex.compile(r"(?r)\S[-–—]$")
_NEARBY, _MOST_SET_ASIDE = 12, 80  # lines


@dataclass(frozen=True)
class _Placed:
    """A line among its neighbours. Lengths are in ems."""

    line: Line
    indent: float
    room: float
    """What is left of the column after it."""
    is_justified: bool
    step: float | None
    """From the line above. None at the top of a column, and where the type changes."""
    is_in_table: bool


def paragraphs_of(lines: list[Line]) -> list[str]:
    """A paragraph runs on over columns and pages. Footnotes that interrupt it come after it."""
    placed = _placed(lines)
    wraps = Counter(
        round(b.step, 1)
        for a, b in pairwise(placed)
        if b.step and not ENDS_SENTENCE.search(a.line.text) and not _stops_short(a, b)
    )
    widest_step = max((s for s, n in wraps.items() if 10 * n >= wraps.total()), default=1.2)
    paragraphs: list[list[_Placed]] = []
    for at, this in enumerate(placed):
        if at and not _starts_paragraph(placed, at, widest_step, len(paragraphs[-1]) == 1):
            paragraphs[-1].append(this)
        else:
            paragraphs.append([this])
    hyphens = Hyphens([line.text for line in lines])
    return [_text([x.line.text for x in paragraph], hyphens) for paragraph in _resumed(paragraphs)]


def _is_same_type(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.06 * one.size and one.is_turned == other.is_turned


def _placed(lines: list[Line]) -> list[_Placed]:
    """A block is a run of lines in one type that go down one column."""
    blocks, by_page = list[list[Line]](), defaultdict(list)
    for line in lines:
        by_page[line.page].append(line)
        above = blocks[-1][-1] if blocks else None
        if not (above and _is_below(above, line) and _is_same_type(above, line)):
            blocks.append([])
        blocks[-1].append(line)
    placed = []
    for block in blocks:
        celled = [False, *map(_has_cells, block), False]
        for at, line in enumerate(block):
            near = block[max(0, at - _NEARBY) : at + _NEARBY + 1]
            if len(block) < 4:  # too few to show the column's width
                others = (*by_page[line.page - 1][-_NEARBY:], *by_page[line.page][: 10 * _NEARBY])
                near += [
                    x
                    for x in others
                    if _is_same_type(line, x) and abs(x.start - line.start) < 3 * line.size
                ]
            ends = sorted(x.end for x in near)
            # An abstract or a quotation has an edge of its own, which its lines share.
            shared = [a for a, b in zip(ends, ends[2:], strict=False) if b - a < 0.05 * line.size]
            is_justified = 3 * len(shared) >= len(near)
            edge = next((e for e in shared if e > line.end - 0.1 * line.size), line.end)
            room = (edge if is_justified else ends[-1]) - line.end
            indent = line.start - min(x.start for x in near)
            step = (block[at - 1].height - line.height) / line.size if at else None
            in_table = sum(celled[at : at + 3]) > 1 or (at == 0 and sum(celled[2:4]) > 1)
            ems = indent / line.size, room / line.size
            placed.append(_Placed(line, *ems, is_justified, step, in_table))
    return placed


def _has_cells(line: Line) -> bool:
    """Loose lines of prose have wide gaps too, but even ones, and few numbers."""
    gaps = [(b.start - a.end) / line.size for a, b in pairwise(line.words)]
    numbers = sum(any(map(str.isdigit, word.text)) for word in line.words)
    if sum(gap > 0.9 for gap in gaps) < 2:
        return False
    return 3 * numbers >= len(line.words) or max(gaps) > max(3, 1.3 * min(gaps))


def _is_below(above: Line, line: Line) -> bool:
    is_beside = line.start > above.end + 4 * line.size or line.end < above.start - 4 * line.size
    return (
        above.page == line.page and above.height - line.height > 0.5 * line.size and not is_beside
    )


def _stops_short(before: _Placed, this: _Placed, slack: float = 1) -> bool:
    """Whether the next word would have fitted. Chinese may hold a character back for its comma."""
    word = this.line.words[0]
    width = 2.5 if WIDE.search(word.text) else (word.end - word.start) / this.line.size
    return before.room > slack + (0 if before.is_justified and slack <= 1 else width)


def _starts_paragraph(placed: list[_Placed], at: int, widest_step: float, is_second: bool) -> bool:
    """`is_second` says that the line before it started a paragraph."""
    before, this, after = placed[at - 1], placed[at], placed[min(at + 1, len(placed) - 1)]
    text, is_ended = this.line.text, bool(ENDS_SENTENCE.search(before.line.text))
    if not _is_same_type(before.line, this.line) or _BULLET.match(text):
        return True
    if before.is_in_table or this.is_in_table:
        return True
    if text[0].islower() and not is_ended:
        return False
    usual_step = min(step for step in (before.step, after.step, widest_step) if step)
    if this.step and this.step > usual_step + 0.25:
        return True
    if before.line.bold != this.line.bold or (this.step is None and _CAPTION.match(text)):
        return True
    if not is_ended:
        return _stops_short(before, this, slack=6)
    # Under a hanging indent, the lines after the first stay in.
    goes_back = after.indent < this.indent - 0.8
    is_first = goes_back or after is this or not after.step or bool(ENDS_SENTENCE.search(text))
    is_indented = this.indent > before.indent + 0.8 or (is_second and goes_back)
    return _stops_short(before, this) or (is_indented and is_first)


def _resumed(paragraphs: list[list[_Placed]]) -> list[list[_Placed]]:
    """Joins the halves of a paragraph that has other type, a table or a caption between them."""
    joined: list[list[_Placed]] = []
    long = [paragraph for paragraph in paragraphs if len(paragraph) > 2]
    are_indented = 2 * sum(paragraph[0].indent > 0.8 for paragraph in long) > len(long)
    sizes = Counter(placed.line.size for paragraph in paragraphs for placed in paragraph)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    for paragraph in paragraphs:
        first, between = paragraph[0], 0
        # Or the text between two headings would pass for a footnote.
        is_title = len(paragraph) < 3 and (first.line.size > 1.06 * body_size or first.line.bold)
        is_title &= not first.line.text[0].islower()
        for earlier in reversed([] if is_title else joined[-_MOST_SET_ASIDE:]):
            last = earlier[-1]
            is_float = last.is_in_table or _CAPTION.match(earlier[0].line.text)
            if _is_same_type(last.line, first.line) and not is_float:
                if between and _runs_on(last, first, are_indented):
                    earlier += paragraph
                    paragraph = []
                break
            is_heading = last.line.size > first.line.size and not last.line.is_turned
            if (between := between + len(earlier)) > _MOST_SET_ASIDE or is_heading:
                break
        if paragraph:
            joined.append(paragraph)
    return joined


def _runs_on(last: _Placed, first: _Placed, are_indented: bool) -> bool:
    is_float = first.is_in_table or _CAPTION.match(first.line.text)
    if is_float or (ENDS_SENTENCE.search(last.line.text) and not are_indented):
        return False
    is_new_column = first.line.page != last.line.page or first.line.height > last.line.height
    is_flush = first.indent < 0.8 and first.line.bold == last.line.bold
    return first.line.text[0].islower() or (
        is_new_column and is_flush and not _stops_short(last, first)
    )


def _text(lines: list[str], hyphens: Hyphens) -> str:
    parts = []
    for line, after in pairwise(lines):
        is_tight = WIDE.match(line[-1]) or WIDE.match(after) or _TIGHT_DASH.search(line)
        parts.append(hyphens.joined(line, after) or (line if is_tight else f"{line} "))
    return "".join([*parts, lines[-1]]).replace("\u00ad", "")
