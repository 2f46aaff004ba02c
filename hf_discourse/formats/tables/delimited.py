"""CSV and TSV, with whichever separator the header uses."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import TextIO

from hf_discourse.core.document import LONGEST_TEXT
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.tables import grid
from hf_discourse.formats.tables.cells import sheet_text
from hf_discourse.formats.tables.grid import Line
from hf_discourse.formats.tables.request import Request, Rows
from hf_discourse.storage.files import BOM
from hf_discourse.storage.streams import UNREADABLE, check_readable, numbered_lines, open_text

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\ud800"  # which no readable line holds
_HEAD_LINES, _HEAD_CHARACTERS = 200, 1_000_000
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_SIGNED_NUMBER = re.compile(r"[+-][0-9]+([.,][0-9]+)?")


def read_rows(request: Request, usual: str) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_TEXT))
    with open_text(request.path, request.encoding) as stream:
        lines = _readable(stream, request)
        head, size = [], 0
        try:
            for line in islice(lines, _HEAD_LINES):
                head.append(line)
                if (size := size + len(line[1])) > _HEAD_CHARACTERS:
                    break
        except DiscourseError as error:
            raise DiscourseError(f"{error} (none of the file is read)") from None
        if not (layout := _layout([text for _, text in head], request, usual)):
            return
        separator, header = layout
        body = chain(head[header[0] - 1 :], lines)
        rows = _records(body, separator, header[1], request)
        yield from grid.name_cells(
            *grid.whole_header((header[0], next(rows)[1]), rows, request), request
        )


def write_rows(
    header: Iterable[str], rows: Iterable[Iterable[object]], stream: TextIO, separator: str = ","
) -> None:
    stream.write(BOM)  # without it, Excel does not read the file as UTF-8
    # Quoting every text keeps it in one cell where the spreadsheet also splits at semicolons.
    is_csv = separator == ","
    writer = csv.writer(
        stream, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC if is_csv else csv.QUOTE_MINIMAL
    )
    for row in chain([header], rows):
        writer.writerow(_inert(cell) if isinstance(cell, str) else cell for cell in row)


def _inert(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the text as a formula."""
    if text[:1].isalnum() and text.isprintable():
        return text
    text = sheet_text(text)
    risky = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r", "\n"))
    return f"'{text}" if risky and not _SIGNED_NUMBER.fullmatch(text) else text


def _readable(stream: TextIO, request: Request) -> Iterator[tuple[int, str]]:
    lines = numbered_lines(stream, request.name)
    for number, line in lines:
        # A stray NUL spoils its own row only. UTF-16 has one in its very first line.
        checked = line if number == 1 else line.replace("\0", "")
        try:
            check_readable(checked, request.name, number, stream.encoding)
        except DiscourseError as error:
            # One such line is a slip to mend, and many are another encoding.
            later = Counter(bool(UNREADABLE.search(text)) for _, text in lines)
            share = f"{1 + later[True]:,} of its {number + later.total():,} lines"
            raise DiscourseError(f"{error}; the fault is in {share}") from None
        yield number, line


def _layout(lines: list[str], request: Request, usual: str) -> tuple[str, Line] | None:
    """The separator and the header. None for a file with nothing in it."""
    heads = {mark: _first_rows(lines, mark) for mark in dict.fromkeys(usual + _SEPARATORS)}
    if not heads[usual]:
        return None
    found = {
        mark: header for mark, head in heads.items() if (header := grid.find_header(head, request))
    }
    if not found:
        guesses = ((head, grid.likeliest_header(head)) for head in heads.values() if head)
        likely = [line for head, line in guesses if line is head[0] or _is_even(head, line)]
        # The earliest, since commas in the texts can make a later row look like a header.
        _, cells = max(likely or heads[usual][:1], key=lambda x: (len(x[1]) > 1, -x[0], len(x[1])))
        raise request.no_column(grid.labels(cells))
    if not request.columns:  # a comma in the text of a later row is no sign of a header
        found = {mark: line for mark, line in found.items() if _is_even(heads[mark], line)} or {
            usual: heads[usual][0]
        }
    separator = max(found, key=lambda mark: len(found[mark][1]))
    header = found[separator]
    grid.note_title(heads[separator], header, request)
    return (separator if len(header[1]) > 1 else _NO_SEPARATOR), header


def _is_even(head: list[Line], header: Line) -> bool:
    widths = [len(cells) for number, cells in head if number >= header[0]]
    return 2 * widths.count(len(header[1])) > len(widths)


def _first_rows(lines: list[str], separator: str) -> list[Line]:
    reader = csv.reader((line[:_HEAD_CHARACTERS] for line in lines), delimiter=separator)
    rows, start = [], 1
    with suppress(csv.Error):
        for cells in reader:
            if grid.filled(cells):
                rows.append((start, [_unquoted(cell) for cell in cells]))
            start = reader.line_num + 1
    return rows[: grid.HEADER_WITHIN]


def _unquoted(cell: str) -> str:
    """After a separator and a space, quotes are taken for a part of the cell."""
    return " " + cell.strip()[1:-1] if re.fullmatch(r' +".*"', cell) else cell


def _records(
    lines: Iterator[tuple[int, str]], separator: str, header: Sequence[str], request: Request
) -> Iterator[Line]:
    """The header, then each row that has as many cells."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()

    def next_line() -> str:
        taken.append(again.popleft() if again else next(lines))
        return taken[-1][1]

    spaced = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    named = max(index for index, name in enumerate(header) if name.strip()) + 1
    while True:
        taken.clear()
        feed = iter(next_line, None)
        reader = csv.reader(feed, delimiter=separator, strict=True, skipinitialspace=spaced)
        try:
            cells, problem = next(reader), None
        except StopIteration:
            return
        except csv.Error as error:
            cells, problem = [], _explain(error)
        number, line = taken[0]
        if separator in ("\t", _NO_SEPARATOR) and _is_unquoted(taken, problem, header):
            if not problem:
                request.note(f"{request.name}:{number}: its quote is taken for a part of the text")
            cells, problem = line.rstrip("\r\n").split(separator), None
            again.extendleft(reversed(taken[1:]))
        if problem and len(taken) > 1:  # where the next row starts is not known
            raise error_at(request.name, number, problem)
        if any("\0" in text for _, text in taken):
            problem = "holds a NUL character; take it out"
        # In a table of one column, `""` is an empty cell and not an empty row.
        if not (problem or grid.filled(cells) or (len(header) == 1 and line.strip() == '""')):
            continue
        if not problem and (len(cells) < named or grid.filled(cells[len(header) :])):
            problem = (
                f"has {len(cells)} cell{'s' * (len(cells) != 1)} where the header has {named}; "
                f"put double quotes around a cell that holds {separator!r} or a line end"
            )
        if problem:
            request.reject(error_at(request.name, number, problem))
        else:
            yield number, cells


def _is_unquoted(taken: list[tuple[int, str]], problem: str | None, header: Sequence[str]) -> bool:
    """Many programs write TSV with no quoting, so that a cell may open with a quote of its own."""
    if len(header) == 1:
        return bool(problem) and len(taken) == 1 and len(taken[0][1]) <= LONGEST_TEXT
    whole_rows = all(
        line.count("\t") == len(header) - 1 and len(line) <= LONGEST_TEXT
        for _, line in taken
        if line.strip()
    )
    if problem or not whole_rows:
        return whole_rows
    # Sound either way. A quoted cell's own tabs indent its lines, and its own quotes are doubled.
    lines = [line for _, line in taken]
    is_cell = any(line[0].isspace() or '""' in line for line in lines)
    return len(lines) > 1 and not is_cell and "".join(lines).count('"') == 2


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell is over the limit of {LONGEST_TEXT:,} characters, or a quote is not closed"
    return 'a quoted cell is not closed, or holds a bare quote; write a quote inside a cell as ""'
