"""Opening a PDF, and refusing one whose text cannot be read rightly."""

import io
from contextlib import closing

import regex
from pypdfium2 import PdfDocument, PdfiumError, PdfPage, raw

from hf_discourse.errors import DiscourseError
from hf_discourse.formats.documents.pdf.columns import by_column
from hf_discourse.formats.documents.pdf.damage import damaged_pages
from hf_discourse.formats.documents.pdf.lines import Line, lines_of
from hf_discourse.formats.documents.pdf.margins import without_margins
from hf_discourse.formats.documents.pdf.paragraphs import paragraphs_of
from hf_discourse.formats.tables.request import Request, listed
from hf_discourse.storage.streams import check_whole_size, damage_reported, open_whole

_OCR = "run OCR on it first, as with ocrmypdf"
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_TEX = regex.compile("TeX|dvips")
_UNKNOWN_IN_A_WORD = regex.compile(r"(?<=\p{L})\ufffd|\ufffd(?=\p{Ll})")
_UNKNOWN = regex.compile(r"[\ufffd\p{Co}]")
# A stamp or a caption has at most so many characters, beside pictures on this share of the page.
_STAMPS = ((40, 0), (120, 0.2), (400, 0.7))


def read_paragraphs(request: Request) -> list[str]:
    name = request.name
    with open_whole(request.path) as stream:
        check_whole_size(request.path, stream.seek(0, io.SEEK_END))
        stream.seek(0)
        data = stream.read()
    with damage_reported(request.path, "save or download it again"):
        pages, pictured = _pages(data, request)
    if not any(lines for number, lines in enumerate(pages, 1) if number not in pictured):
        raise DiscourseError(f"{name}: has no text layer, so it is probably scanned; {_OCR}")
    text = "".join(line.text for lines in pages for line in lines)
    unknown, reversed_ = len(_UNKNOWN.findall(text)), len(_RIGHT_TO_LEFT.findall(text))
    if max(10 * unknown, 100 * len(_UNKNOWN_IN_A_WORD.findall(text))) > len(text):
        raise DiscourseError(f"{name}: its fonts do not say which letters they draw; {_OCR}")
    if 10 * reversed_ > len(text):
        raise DiscourseError(
            f"{name}: right-to-left text cannot be read from this file, as a PDF does not keep "
            "its order; give the document as .docx, .html or plain text"
        )
    if pictured:
        numbers = listed(list(map(str, pictured)))
        request.note(f"{name}: only a picture is on page {numbers}; if it is scanned text, {_OCR}")
    if lost := text.count("\ufffd"):
        request.note(f"{name}: its fonts do not name {lost:,} characters, which are read as \ufffd")
    if reversed_:
        request.note(f"{name}: its right-to-left words may be in the wrong order")
    return paragraphs_of([line for page in without_margins(pages) for line in by_column(page)])


def _pages(data: bytes, request: Request) -> tuple[list[list[Line]], list[int]]:
    """Each page's lines, and the numbers of the pages that are pictures."""
    if b"%%EOF" not in data[-4096:]:
        raise ValueError("it does not end as a PDF does")
    try:
        document = PdfDocument(data)
    except PdfiumError as error:
        if error.err_code not in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise
        problem = "is encrypted; save a copy with no password"
        raise DiscourseError(f"{request.name}: {problem}") from None
    pages, pictured = [], []
    with closing(document):
        if damaged := damaged_pages(data, document, request.path):
            raise ValueError(f"the text of page {listed(list(map(str, damaged)))} is broken off")
        is_tex = any(map(_TEX.search, map(document.get_metadata_value, ("Creator", "Producer"))))
        for number in range(1, len(document) + 1):
            try:
                page = document[number - 1]
            except PdfiumError:
                raise ValueError(f"page {number} cannot be opened") from None
            with closing(page):
                pages.append(lines_of(page, number, is_tex))
                if _is_picture(page, sum(len(line.text) for line in pages[-1])):
                    pictured.append(number)
    return pages, pictured


def _is_picture(page: PdfPage, characters: int) -> bool:
    if characters > _STAMPS[-1][0]:
        return False
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    if raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes:  # as OCR leaves it
        return False
    area = 0.0
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        while picture.container:  # only the outermost has its bounds on the page
            picture = picture.container
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    whole = page.get_width() * page.get_height()
    return any(characters <= most and area > share * whole for most, share in _STAMPS)
