"""Where an answer goes: the terminal, a table file or a page."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from hf_discourse.errors import DiscourseError, printable, remark
from hf_discourse.formats.pages.rendering import render_page
from hf_discourse.formats.tables.writing import table_kind
from hf_discourse.storage.files import check_not_input, write_text

MOST_PAGE_ROWS = 5000
_MEASURED_ROWS, _WIDEST_COLUMN = 1000, 40
_NOT_ONE_CELL = re.compile("[^ -\u02ff\u2010-\u2027]")
_cell_len = cache(cell_len)


def output_kind(target: Path | None, inputs: Iterable[Path], also: Sequence[str] = ()) -> str:
    """Refuses a target that cannot be written, before any reading."""
    check_not_input(target, inputs)
    if target is None:
        return "terminal"
    if target.is_dir():
        raise DiscourseError(f"{target} is a folder; name a file")
    kind = target.suffix.lower()[1:]
    if kind in ("html", "htm", *also):
        return "html" if kind == "htm" else kind
    try:
        return table_kind(target)
    except DiscourseError:
        suffixes = ", ".join(f".{s}" for s in ("xlsx", "csv", "tsv", "parquet", "jsonl", *also))
        raise DiscourseError(f"{target}: end the name in {suffixes} or .html") from None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1 and not noun.endswith('s'))}"


def one_line(text: str) -> str:
    return text if text.isprintable() else printable(" ".join(text.split()))


def width_of(text: str) -> int:
    """In a terminal's cells. Latin text, which is most, needs no look-up."""
    odd = [] if text.isascii() else _NOT_ONE_CELL.findall(text)
    return len(text) - len(odd) + sum(map(_cell_len, odd))


def print_rows(header: Sequence[str], rows: Iterable[Sequence[str]], names: int) -> None:
    """Streams a table, whose columns after the first `names` are figures. No cell is ever cut."""
    cleaned = ([one_line(cell) for cell in row] for row in chain([header], rows))
    first = list(islice(cleaned, _MEASURED_ROWS))
    widths = [min(_WIDEST_COLUMN, max(map(width_of, c))) for c in zip(*first, strict=True)]
    for row in chain(first[:1], [["-" * width for width in widths]], first[1:], cleaned):
        pads = (" " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (
            c + p if i < names else p + c for i, (c, p) in enumerate(zip(row, pads, strict=True))
        )
        print("  ".join(cells).rstrip())


def write_page(target: Path, template: str, **values: Any) -> None:
    path = Path(__file__).parent / "templates" / f"{template}.html.jinja"
    write_text(target, render_page(path, **values))


def tell(target: Path, notes: Iterable[str]) -> None:
    for note in filter(None, (*notes, f"Wrote {target}")):
        remark(note)
