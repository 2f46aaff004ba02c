"""Excel workbooks."""

import datetime
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape

from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.tables import grid
from hf_discourse.formats.tables.cells import plain, sheet_text
from hf_discourse.formats.tables.grid import Line
from hf_discourse.formats.tables.request import Request, Rows, listed
from hf_discourse.storage.streams import open_office

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767
_EXACT_DIGITS = 15
_NARROWEST, _WIDEST, _ROWS_MEASURED = 8, 60, 100
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}[0-9]+:[A-Z]{1,3}[0-9]+)"')
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def read_rows(request: Request) -> Rows:
    """Without a sheet's name, the first visible sheet that has the wanted columns is read."""
    # openpyxl warns of each style or extension that it would not save again.
    warnings.filterwarnings("ignore", module=r"openpyxl\.")
    with open_office(request.path, "Excel", ".xlsx") as stream:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        formulas = cache(lambda: openpyxl.load_workbook(stream, read_only=True, keep_links=False))
        sheets = [_chosen(book, request)] if request.sheet else _visible(book)
        guess = None
        for sheet in sheets:
            lines = _lines(sheet, formulas, request)
            head = list(islice(lines, grid.HEADER_WITHIN))
            if header := grid.find_header(head, request):
                if others := [other.title for other in sheets if other is not sheet]:
                    request.note(
                        f"{request.name}: only the sheet {sheet.title!r} is read; "
                        f"--sheet chooses another: {listed(others)}"
                    )
                grid.note_title(head, header, request)
                body = chain((line for line in head if line[0] > header[0]), lines)
                yield from grid.name_cells(header, body, request)
                return
            guess = guess or (grid.likeliest_header(head) if head else None)
        if guess:
            raise request.no_column(grid.labels(guess[1]))


def _visible(book: Any) -> list[Any]:
    return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _chosen(book: Any, request: Request) -> Any:
    by_name = {str(number): sheet for number, sheet in enumerate(_visible(book), start=1)}
    by_name |= {sheet.title.strip().casefold(): sheet for sheet in book.worksheets}
    if (sheet := by_name.get(str(request.sheet).strip().casefold())) is None:
        raise DiscourseError(
            f"{request.name}: has no sheet {request.sheet!r}; its sheets are "
            f"{listed([sheet.title for sheet in book.worksheets])}"
        )
    return sheet


def _numbered(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would hide rows
    return enumerate(islice(sheet.iter_rows(), MOST_ROWS), start=1)


def _lines(sheet: Any, formulas: Callable[[], Any], request: Request) -> Iterator[Line]:
    """Rows that hold something. A cell merged down over several rows belongs to each."""
    merged = _merged_down(sheet)
    carried: dict[int, tuple[int, Any]] = {}
    written = cache(lambda: _numbered(formulas()[sheet.title]))
    for number, row in _numbered(sheet):
        # A cell that is in the file with no value is either only styled, or a formula never run.
        if any(c is not EMPTY_CELL and c.value is None and c.data_type == "n" for c in row):
            as_written = next(cells for line, cells in written() if line == number)
            if any(
                b.data_type == "f" and a.value is None and a.data_type == "n"
                for a, b in zip(row, as_written, strict=True)
            ):
                problem = "holds a formula with no result; open the file in Excel, and save it"
                raise error_at(request.name, number, problem)
        cells = list(map(_shown, row))
        for column, last in merged.get(number, ()):
            carried[column] = last, cells[column] if column < len(cells) else ""
        if grid.filled(cells):
            for column, (last, value) in carried.items():
                if number <= last:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = value
            yield number, cells


def _merged_down(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, each merged cell's column and last row. Streaming, openpyxl leaves them out."""
    ranges, tail = set(), b""
    with sheet._get_source() as source:
        while chunk := source.read(1 << 20):
            ranges.update(_MERGED.findall(tail + chunk))
            tail = chunk[-64:]
    merged: dict[int, list[tuple[int, int]]] = {}
    for cells in ranges:
        column, first, _, last = range_boundaries(cells.decode())
        if column and first and last and last > first:
            merged.setdefault(first, []).append((column - 1, last))
    return merged


def _shown(cell: Any) -> Any:
    """A number that is padded with zeros is a code, such as 007."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        text = unescape(value)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, float) and value.is_integer() and abs(value) < 10**_EXACT_DIGITS:
        value = int(value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return plain(value)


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
        if type(value) is int and abs(value) >= 10**_EXACT_DIGITS:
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
    sheet.append([cell(name, Font(bold=True)) for name in header])
    for row in chain(first, rows):
        sheet.append([cell(value) for value in row])
    book.save(path)


def _stored(text: str) -> str:
    return _LOOKS_ESCAPED.sub("_x005F_", sheet_text(text))
