"""From a sheet's rows of cells to named fields: finding the header, and passing over gaps."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.tables.request import Request, Rows

Line = tuple[int, list[Any]]
HEADER_WITHIN = 30  # rows that hold something
_FURTHER_HEADERS = 3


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


def whole_header(
    header: Line, lines: Iterator[Line], request: Request, merged_to: int = 0
) -> tuple[Line, Iterator[Line]]:
    """The header with its further rows folded in, and the rows below those.

    `merged_to` is the last row that one of the header's own cells is merged down to.
    """
    names, (below, lines) = labels(header[1]), _ahead(lines)
    wanted = [i for i, name in enumerate(request.respell(names)) if name in request.columns]
    last = max([merged_to, *(number for number, cells in below if _is_import_ids(cells))])
    if below and _is_subheader(names, labels(below[0][1]), wanted):
        last = max(last, below[0][0])
    further = [labels(cells) for number, cells in below if number <= last]
    for lower in further:
        names = names if _is_import_ids(lower) else _joined(names, lower, wanted)
    if further:
        request.note(f"{request.name}:{last}: is the header's last row, and so no document")
    return (header[0], names if further else header[1]), chain(below[len(further) :], lines)


def _ahead(lines: Iterator[Line]) -> tuple[list[Line], Iterator[Line]]:
    """The first few rows, and the rest. A fault among the first waits for its turn."""

    def failing(error: DiscourseError) -> Iterator[Line]:
        yield from ()
        raise error

    first: list[Line] = []
    try:
        for line in islice(lines, _FURTHER_HEADERS):
            first.append(line)
    except DiscourseError as error:
        return first, failing(error)
    return first, lines


def _is_import_ids(cells: Sequence[Any]) -> bool:
    """Qualtrics puts these under a row of the questions."""
    return str(cells[0]).startswith('{"ImportId":')


def _is_subheader(names: list[str], cells: list[str], wanted: list[int]) -> bool:
    pairs = list(zip_longest(names, cells, fillvalue=""))
    own = [pairs[index][1] for index in wanted]
    if "Open-Ended Response" in own or ("ResponseId", "Response ID") in pairs:
        return True  # as SurveyMonkey and Qualtrics write it
    parts_a_group = any(cell and not name for name, cell in pairs[1:])
    has_number = any(cell.replace(".", "").isdigit() for cell in cells)
    return bool(own) and not any(own) and parts_a_group and not has_number


def _joined(upper: list[str], lower: list[str], wanted: list[int]) -> list[str]:
    """A name over several columns gives way to theirs, or goes before those that repeat."""
    pairs, names, group = list(zip_longest(upper, lower, fillvalue="")), [], ""
    for index, (name, part) in enumerate(pairs):
        group = name or group
        is_group = not name or any(b and not a for a, b in pairs[index + 1 : index + 2])
        if part and is_group and index not in wanted:
            name = f"{group} {part}".strip() if lower.count(part) > 1 else part
        names.append(name)
    return names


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
