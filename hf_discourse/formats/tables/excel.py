"""Writing Excel workbooks."""

import re
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from hf_discourse.errors import DiscourseError
from hf_discourse.formats.tables.cells import EXACT_DIGITS, sheet_text

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767
_NARROWEST, _WIDEST, _ROWS_MEASURED = 8, 60, 100
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def check_fits(target: Path, number: int, row: dict[str, Any]) -> None:
    """`number` counts the header."""
    fix = "write .csv or .parquet instead"
    if number > MOST_ROWS or len(row) > MOST_COLUMNS:
        limits = f"{MOST_ROWS:,} rows of {MOST_COLUMNS:,} columns"
        raise DiscourseError(f"{target}: an Excel sheet holds at most {limits}; {fix}")
    for name, value in row.items():
        # Excel counts UTF-16 units.
        if isinstance(value, str) and len(_stored(value).encode("utf-16-le")) > 2 * LONGEST_CELL:
            raise DiscourseError(
                f"{target}: {name[:40]!r} in row {number} is over Excel's limit of "
                f"{LONGEST_CELL:,} characters a cell; {fix}"
            )


def write_rows(header: Sequence[str], rows: Iterable[Sequence[Any]], path: Path) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(value: Any, font: Font | None = None) -> Any:
        if type(value) is int and abs(value) >= 10**EXACT_DIGITS:
            value = str(value)
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = WriteOnlyCell(sheet, _stored(value))
        text.data_type = "s"  # and so never a formula or an error
        if font:
            text.font = font
        return text

    rows = iter(rows)
    first = list(islice(rows, _ROWS_MEASURED))
    for index, column in enumerate(zip(header, *first, strict=True), start=1):
        width = max(_NARROWEST, *(len(str(value)) + 2 for value in column))
        sheet.column_dimensions[get_column_letter(index)].width = min(_WIDEST, width)
    sheet.freeze_panes = "A2"
    # `book.save` closes neither after a failed write, and each then fails again as it is deleted.
    with closing(sheet):
        sheet.append([cell(name, Font(bold=True)) for name in header])
        for row in chain(first, rows):
            sheet.append([cell(value) for value in row])
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(book, archive).write_data()


def _stored(text: str) -> str:
    return _LOOKS_ESCAPED.sub("_x005F_", sheet_text(text))
