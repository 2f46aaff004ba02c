"""Packed streams that are broken, of which PDFium reads what it can and says nothing."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pypdfium2 import PdfDocument, raw

from hf_discourse.storage.streams import check_packing

_STREAM = re.compile(rb">>\s*stream\r?\n")
_PACKED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_CHUNK, _LONGEST_DICTIONARY = 1 << 14, 1 << 14


def damaged_pages(data: bytes, document: PdfDocument, path: Path) -> list[int]:
    """Those that are blank, or whose text changes when the broken streams are wiped."""
    is_encrypted = raw.FPDF_GetSecurityHandlerRevision(document) >= 0
    if is_encrypted or not (broken := list(_broken_streams(data, path))):
        return []
    wiped = bytearray(data)
    for start, end in broken:
        wiped[start:end] = bytes(end - start)
    with closing(PdfDocument(bytes(wiped))) as without:
        pairs = enumerate(zip(_texts(document), _texts(without), strict=True), start=1)
        return [number for number, (text, other) in pairs if text != other or not text]


def _texts(document: PdfDocument) -> Iterator[str]:
    for page in document:
        with closing(page):
            yield page.get_textpage().get_text_range()


def _broken_streams(data: bytes, path: Path) -> Iterator[tuple[int, int]]:
    """Also refuses a file that swells past the limit. Pictures are never unpacked."""
    total = end = 0
    while (found := _STREAM.search(data, end)) and (
        end := data.find(b"endstream", found.end())
    ) > 0:
        start = found.end()
        dictionary = data[max(0, start - _LONGEST_DICTIONARY) : start].rpartition(b" obj")[2]
        if not _PACKED.search(dictionary) or re.search(rb"/Subtype\s*/Image", dictionary):
            continue
        unpacker = zlib.decompressobj()
        try:
            for at in range(start, end, _CHUNK):
                total += len(unpacker.decompress(data[at : min(at + _CHUNK, end)]))
                check_packing(path, total, len(data))
        except zlib.error:
            yield start, end
