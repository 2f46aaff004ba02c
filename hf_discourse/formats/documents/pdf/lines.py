"""A page's lines of words, in the order in which they were written."""

import ctypes
import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_high, median_low
from typing import Any, NamedTuple

from pypdfium2 import PdfPage, raw

from hf_discourse.formats.documents.pdf.letters import ACCENTS, LETTERS, TEX_TEXT, accented
from hf_discourse.formats.documents.turns import WIDE

_LINE_END_HYPHENS = (0x02, 0xFFFE)  # PDFium's marks
_VOWELS = frozenset(b"aeiou")
_BOLD_NAMES = (b"bold", b"cmbx", b"sfbx", b"-medi")
_ACCENT_REACH = 150  # glyphs, as PDFium may put the accent of a capital at the end of its line


class Word(NamedTuple):
    text: str
    start: float
    end: float
    size: float


@dataclass(frozen=True, eq=False)
class Line:
    """Lengths are in points, on a page that is turned so that most lines run to the right."""

    words: tuple[Word, ...]
    page: int
    height: float
    bold: bool
    is_turned: bool
    """Whether it runs another way than most, as a stamp in the margin does."""

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def size(self) -> float:
        return round(median_high(word.size for word in self.words for _ in word.text), 1) or 0.1

    @property
    def start(self) -> float:
        return self.words[0].start

    @property
    def end(self) -> float:
        return self.words[-1].end


@dataclass(slots=True)
class _Glyph:
    text: str
    index: int
    origin: complex
    corners: tuple[complex, complex]
    size: float
    turn: complex
    """Multiplying a point by it makes the glyph upright."""
    gap: str
    """What lies before it: a `typed` space, one that PDFium `inferred`, or nothing."""
    start: float = 0
    end: float = 0
    height: float = 0


def lines_of(page: PdfPage, number: int, is_tex: bool) -> list[Line]:
    text_page = page.get_textpage()
    if not (glyphs := list(_glyphs(text_page.raw, is_tex))):
        return []
    usual = _place(glyphs)
    _put_on_accents(glyphs)
    rows: list[list[_Glyph]] = []
    for glyph in _each_once(glyphs):
        if not rows or _starts_line(rows[-1][-1], glyph):
            rows.append([])
        rows[-1].append(glyph)
    return [
        Line(
            tuple(sorted(_words(row), key=lambda word: word.start)),
            number,
            median_low(glyph.height for glyph in row),
            all(_is_bold(text_page.raw, row[at].index) for at in (0, len(row) // 2, -1)),
            row[0].turn != usual,
        )
        for row in rows
    ]


def _glyphs(page: Any, is_tex: bool) -> Iterator[_Glyph]:
    x, y, box, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
    gap = ""
    for index, text in enumerate(_characters(page, is_tex)):
        if text.isspace():
            gap = gap or "inferred" if raw.FPDFText_IsGenerated(page, index) else "typed"
        elif text:
            raw.FPDFText_GetCharOrigin(page, index, x, y)
            raw.FPDFText_GetLooseCharBox(page, index, box)
            raw.FPDFText_GetMatrix(page, index, matrix)
            size = abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
            corners = complex(box.left, box.bottom), complex(box.right, box.top)
            turn = _upright(complex(matrix.a, matrix.b))
            yield _Glyph(text, index, complex(x.value, y.value), corners, size or 1, turn, gap)
            gap = ""


def _characters(page: Any, is_tex: bool) -> Iterator[str]:
    """Where a font names no letter, PDFium gives its code, which is often that of ASCII."""
    codes = [raw.FPDFText_GetUnicode(page, i) for i in range(raw.FPDFText_CountChars(page))]
    unnamed = {
        index: _font(page, index)
        for index in range(len(codes))
        if raw.FPDFText_HasUnicodeMapError(page, index) and not raw.FPDFText_IsHyphen(page, index)
    }
    text_fonts = {font for i, font in unnamed.items() if is_tex and codes[i] in _VOWELS}
    for index, code in enumerate(codes):
        if index not in unnamed:
            yield _character(code)
        elif unnamed[index] in text_fonts and code in TEX_TEXT:
            yield TEX_TEXT[code]
        else:
            yield chr(code) if 0x20 <= code < 0x7F else "\ufffd"


def _font(page: Any, index: int) -> int | None:
    font = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(page, index))
    return ctypes.cast(font, ctypes.c_void_p).value


def _character(code: int) -> str:
    if code > 0x10FFFF:
        return "\ufffd"
    if code in _LINE_END_HYPHENS:
        return "-"
    if code in (0, 0x200B, 0xFEFF):
        return ""
    text = chr(code).translate(LETTERS)
    return "\ufffd" if code < 0x20 and not text.isspace() else text


def _upright(direction: complex) -> complex:
    if abs(direction.real) >= 2 * abs(direction.imag):
        return 1 if direction.real >= 0 else -1
    if abs(direction.imag) >= 2 * abs(direction.real):
        return -1j if direction.imag > 0 else 1j
    slant = direction.conjugate() / abs(direction)
    return complex(round(slant.real, 2), round(slant.imag, 2))


def _place(glyphs: list[_Glyph]) -> complex:
    """Gives each glyph its place along its line, and returns the turn that most of them have."""
    wide = ((a, b) for a, b in pairwise(glyphs) if WIDE.match(a.text) and WIDE.match(b.text))
    steps = Counter(_upright((b.origin - a.origin) * a.turn) for a, b in wide)
    is_vertical = 2 * steps[1j] > max(steps.total(), len(glyphs) / 2)
    for glyph in glyphs:
        if is_vertical and glyph.turn == 1:  # upright characters in a line that runs down
            glyph.turn = 1j
        low, high = (corner * glyph.turn for corner in glyph.corners)
        glyph.start, glyph.end = sorted((low.real, high.real))
        glyph.height = (low + high).imag / 2 if is_vertical else (glyph.origin * glyph.turn).imag
    return Counter(glyph.turn for glyph in glyphs).most_common(1)[0][0]


def _put_on_accents(glyphs: list[_Glyph]) -> None:
    """TeX draws an accent apart from its letter."""
    for at, accent in enumerate(glyphs):
        if accent.text not in ACCENTS:
            continue
        for letter in glyphs[max(0, at - _ACCENT_REACH) : at + _ACCENT_REACH + 1]:
            if (
                letter.start < (accent.start + accent.end) / 2 < letter.end
                and abs(letter.height - accent.height) < 0.6 * letter.size
                and letter.text.isalpha()
                and letter.text not in ACCENTS
            ):
                letter.text, accent.text = accented(letter.text, accent.text), ""
                break


def _each_once(glyphs: list[_Glyph]) -> Iterator[_Glyph]:
    """Some programs make a letter bold by drawing it twice. The two of ff have the same origin."""
    before, is_after_gone = None, False
    for glyph in glyphs:
        shift = abs(glyph.origin - before.origin) if before and before.text == glyph.text else 0
        if not glyph.text or 0 < shift < 0.1 * glyph.size:
            is_after_gone = True
            continue
        if before and is_after_gone:
            glyph.gap = "inferred" if glyph.start - before.end > 0.15 * glyph.size else ""
        before, is_after_gone = glyph, False
        yield glyph


def _starts_line(before: _Glyph, glyph: _Glyph) -> bool:
    step = abs(before.height - glyph.height)
    return before.turn != glyph.turn or step > 0.7 * max(before.size, glyph.size)


def _words(row: list[_Glyph]) -> Iterator[Word]:
    first = 0
    for at in range(1, len(row) + 1):
        if at == len(row) or _is_spaced(row[at - 1], row[at]):
            text = "".join(glyph.text for glyph in row[first:at])
            # PDFium gives a rare character as two halves.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            size = median_high(glyph.size for glyph in row[first:at])
            yield Word(unicodedata.normalize("NFC", text), row[first].start, row[at - 1].end, size)
            first = at


def _is_spaced(before: _Glyph, glyph: _Glyph) -> bool:
    """Justified Chinese has gaps between its characters, which are no spaces."""
    width = (glyph.start - before.end) / glyph.size
    if glyph.gap == "typed" or width < -3:
        return True
    if WIDE.match(before.text) and WIDE.match(glyph.text):
        return width > 1.5
    return width > 0.7 or bool(glyph.gap and not WIDE.search(before.text + glyph.text))


def _is_bold(page: Any, index: int) -> bool:
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    return any(part in name.value.lower() for part in _BOLD_NAMES)
