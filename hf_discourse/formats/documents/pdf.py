"""The text layer of a PDF."""

import io
import logging
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTContainer, LTImage, LTTextBox, LTTextLine
from pdfminer.pdfdocument import PDFEncryptionError

from hf_discourse.errors import DiscourseError
from hf_discourse.formats.documents.page_lines import PageLine, paragraphs_of
from hf_discourse.formats.tables.request import Request, listed
from hf_discourse.storage.streams import (
    UNREADABLE,
    check_packing,
    check_whole_size,
    damage_reported,
    open_whole,
)

# Wide enough to keep double-spaced lines in one box, and so in their order.
_LAYOUT = LAParams(line_margin=1.6, all_texts=True)
_UNKNOWN_LETTER = re.compile(rf"\(cid:[0-9]+\)|{UNREADABLE.pattern}")
_PACKED_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_OCR = "run OCR on it first, as with ocrmypdf"
_CHUNK = 1 << 14


def read_paragraphs(request: Request) -> list[str]:
    logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every odd font and colour
    path = request.path
    with open_whole(path) as stream, damage_reported(path, "save or download it again"):
        check_whole_size(path, stream.seek(0, io.SEEK_END))
        stream.seek(0)
        data = stream.read()
        if b"%%EOF" not in data[-4096:]:
            raise ValueError("it does not end as a PDF does")
        for unpacked in _unpacked_sizes(data):
            check_packing(path, unpacked, len(data))
        lines, pictured = list[PageLine](), []
        try:
            for number, page in enumerate(extract_pages(io.BytesIO(data), laparams=_LAYOUT), 1):
                found = list(_lines(page, number))
                if sum(len(line.text) for line in found) < 40 and _has_picture(page):
                    pictured.append(number)
                lines += found
        except PDFEncryptionError:
            raise DiscourseError(f"{path}: is encrypted; save a copy with no password") from None
    if all(line.page in pictured for line in lines):
        raise DiscourseError(f"{path}: has no text layer, so it is probably scanned; {_OCR}")
    if 10 * sum(line.text.count("\ufffd") for line in lines) > sum(len(x.text) for x in lines):
        raise DiscourseError(f"{path}: its fonts do not say which letters they draw; {_OCR}")
    if pictured:
        pages = listed(list(map(str, pictured)))
        request.note(f"{path}: only a picture is on page {pages}; if that is scanned text, {_OCR}")
    return paragraphs_of(lines)


def _unpacked_sizes(data: bytes) -> Iterator[int]:
    """The running total, as pdfminer would unpack each stream whole."""
    total = 0
    for match in _PACKED_STREAM.finditer(data):
        unpacker = zlib.decompressobj()
        with suppress(zlib.error):
            for start in range(match.end(), len(data), _CHUNK):
                yield (total := total + len(unpacker.decompress(data[start : start + _CHUNK])))
                if unpacker.eof:
                    break


def _has_picture(item: Any) -> bool:
    nested = isinstance(item, LTContainer) and not isinstance(item, LTTextBox)
    return isinstance(item, LTImage) or (nested and any(map(_has_picture, item)))


def _lines(item: Any, page: int, box: Any = None) -> Iterator[PageLine]:
    if isinstance(item, LTTextLine):
        letters = [letter for letter in item if isinstance(letter, LTChar)]
        text = " ".join(_UNKNOWN_LETTER.sub("\ufffd", item.get_text()).split())
        if text and letters:
            size = Counter(round(letter.size, 1) for letter in letters).most_common(1)[0][0]
            bold = all("bold" in x.fontname.lower() for x in letters if x.get_text().strip())
            box = box or item
            yield PageLine(text, page, item.y0, item.x0 - box.x0, box.x1 - item.x1, size, bold)
    elif isinstance(item, LTContainer):
        for child in item:
            yield from _lines(child, page, item if isinstance(item, LTTextBox) else None)
