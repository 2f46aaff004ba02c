"""What calamine leaves out of an .ods sheet: its merged cells."""

from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile, is_zipfile

from hf_discourse.formats.office import attribute, stream_elements

Range = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell, each as its row and column from 0."""


def merged_ranges(stream: Any, title: str) -> Iterator[Range]:
    """Other kinds of workbook give none."""
    if not is_zipfile(stream) or "content.xml" not in (archive := ZipFile(stream)).namelist():
        return
    top = 0
    for row in stream_elements(archive, "content.xml", "table-row"):
        if attribute(next(row.iterancestors("{*}table"), None), "name") != title:
            continue
        left = 0
        for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
            height, width = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += _number(cell, "columns-repeated")
        top += _number(row, "rows-repeated")


def _number(element: Any, name: str) -> int:
    return int(attribute(element, f"number-{name}", "1"))
