"""From a sheet's rows of cells to named fields: finding the header, and passing over gaps."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from hf_discourse.errors import error_at
from hf_discourse.formats.tables.request import Request, Rows

Line = tuple[int, list[Any]]
HEADER_WITHIN = 30  # rows that hold something


def is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.strip()


def labels(cells: Sequence[Any]) -> list[str]:
    return [str(cell).strip() for cell in cells]


def filled(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def likeliest_header(head: Sequence[Line]) -> Line:
    """The first row with two cells, as a title has one."""
    return next((line for line in head if filled(line[1]) > 1), head[0])


def find_header(head: Sequence[Line], request: Request) -> Line | None:
    """The first row that names the wanted columns, if only narrower rows lie above it."""
    if not request.columns:
        return likeliest_header(head) if head else None
    named = [line for line in head if not request.lacking(labels(line[1]))]
    if not named:
        return None
    # A title may be the very word that names the column.
    is_title = filled(named[0][1]) == 1 and len(named) > 1 and filled(named[1][1]) > 1
    number, cells = named[is_title]
    above = [filled(row) for line, row in head if line < number]
    as_wide = sum(count >= max(2, filled(cells)) for count in above)
    return None if above and as_wide == len(above) else (number, cells)


def note_title(head: Sequence[Line], header: Line, request: Request) -> None:
    if head[0][0] < header[0]:
        request.note(f"{request.name}:{header[0]}: is the header; what lies above it is not read")


def name_cells(header: Line, lines: Iterable[Line], request: Request) -> Rows:
    """A column with no name is called by its place, in the rows that have something in it."""
    given = labels(header[1])
    names, seen = [], Counter[str]()
    for name in request.respell(given):
        seen[name] += 1
        if name in request.columns and seen[name] > 1:
            raise error_at(request.name, header[0], f"two columns are named {name!r}; rename one")
        names.append(f"{name} ({seen[name]})" if name and seen[name] > 1 else name)
    for number, cells in lines:
        # Tables that were joined end to end repeat their header.
        if len(given) > 1 and cells[1:] == header[1][1:] and given[0] in str(cells[0]):
            continue
        row = dict.fromkeys(filter(None, names), "")
        for index, cell in enumerate(cells):
            if index < len(names) and names[index]:
                row[names[index]] = cell
            elif not is_blank(cell):
                row[f"column {index + 1}"] = cell
        yield number, row
