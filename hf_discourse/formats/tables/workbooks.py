"""Reading the workbooks of Excel and LibreOffice."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.tables import grid
from hf_discourse.formats.tables.cells import EXACT_DIGITS, plain
from hf_discourse.formats.tables.grid import Line
from hf_discourse.formats.tables.ods_details import Range, merged_ranges
from hf_discourse.formats.tables.request import Request, Rows, listed
from hf_discourse.formats.tables.xlsx_details import Details, read_details
from hf_discourse.storage.streams import open_office

MOST_CELLS = 50_000_000  # calamine also holds the empty ones, at 32 bytes each


def read_rows(request: Request) -> Rows:
    """Without a sheet's name, the first visible sheet that has the wanted columns is read."""
    with open_office(request.path, "Excel", ".xlsx", old=True) as stream:
        book = _opened(stream, request)
        titles, guess = _titles(book, request), None
        for title in titles:
            details = read_details(stream, title)
            if details.height * details.width > MOST_CELLS:
                raise DiscourseError(
                    f"{request.name}: the sheet {title!r} spans over the limit of {MOST_CELLS:,} "
                    f"cells, to row {details.height:,}; delete stray cells, or save it as CSV"
                )
            sheet = book.get_sheet_by_name(title)
            ranges = sheet.merged_cell_ranges or list(merged_ranges(stream, title))
            lines = _lines(sheet, ranges, details)
            head = list(islice(lines, grid.HEADER_WITHIN))
            if header := grid.find_header(head, request):
                if others := [other for other in titles if other != title]:
                    request.note(
                        f"{request.name}: only the sheet {title!r} is read; "
                        f"--sheet chooses another: {listed(others)}"
                    )
                grid.note_title(head, header, request)
                body = chain((line for line in head if line[0] > header[0]), lines)
                yield from _rows(header, body, ranges, details, request)
                return
            guess = guess or (grid.likeliest_header(head) if head else None)
        if guess:
            raise request.no_column(grid.labels(guess[1]))


def _opened(stream: Any, request: Request) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(stream)
    except PasswordError:
        raise DiscourseError(f"{request.name}: is encrypted; save it with no password") from None


def _titles(book: CalamineWorkbook, request: Request) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if not request.sheet:
        return visible
    by_name = {str(number): title for number, title in enumerate(visible, start=1)}
    by_name |= {sheet.name.strip().casefold(): sheet.name for sheet in sheets}
    if (title := by_name.get(request.sheet.strip().casefold())) is None:
        raise DiscourseError(
            f"{request.name}: has no sheet {request.sheet!r}; its sheets are "
            f"{listed([sheet.name for sheet in sheets])}"
        )
    return [title]


def _lines(sheet: Any, ranges: list[Range], details: Details) -> Iterator[Line]:
    """Rows that hold something. A cell merged down over several rows belongs to each."""
    if sheet.start is None:
        return
    merged, carried = defaultdict(list), dict[int, tuple[int, Any]]()
    for (first, column), (last, _) in ranges:
        merged[first].append((column, last))
    for index, row in enumerate(sheet.iter_rows()):
        cells = [""] * sheet.start[1] + list(map(_value, row))
        cells = [details.shown((index + 1, i), cell, False) for i, cell in enumerate(cells)]
        carried |= {i: (last, cells[i]) for i, last in merged.get(index, ()) if i < len(cells)}
        if grid.filled(cells):
            for column, (last, value) in carried.items():
                cells[column] = value if index <= last else cells[column]
            yield index + 1, cells


def _value(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 10**EXACT_DIGITS:
        return int(cell)
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        cell = cell.date()
    return plain(cell)


def _rows(
    header: Line, body: Iterator[Line], ranges: list[Range], details: Details, request: Request
) -> Rows:
    ends = (end[0] + 1 for start, end in ranges if start[0] < header[0])
    header, body = grid.whole_header(header, body, request, max(ends, default=0))
    names = request.respell(grid.labels(header[1]))
    wanted = {i for i, name in enumerate(names) if name in request.columns or name.lower() == "id"}
    for number, column in details.uncomputed:
        if number > header[0] and column in wanted:
            problem = "holds a formula with no result; open the file in Excel, and save it"
            raise error_at(request.name, number, problem)
    shown = (
        (number, [details.shown((number, i), cell, i in wanted) for i, cell in enumerate(cells)])
        for number, cells in body
    )
    yield from grid.name_cells(header, shown, request)
