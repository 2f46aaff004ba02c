"""The study's sheet of fields, such as each speaker's age. Its first column is the one to match."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from hf_discourse.app.study.records import write_lines
from hf_discourse.core.document import Document
from hf_discourse.exploring.meta_sheet import MetaSheet
from hf_discourse.exploring.sources import DOCUMENT, Entry, field_text
from hf_discourse.formats.tables.cells import json_line
from hf_discourse.formats.tables.reading import read_table

Row = Mapping[str, Any]


class Joined(NamedTuple):
    metas: list[Row]
    notes: list[str]


def write_sheet(path: Path, rows: Iterable[Row], column: str, field: str) -> None:
    """`column` takes the name of the texts' `field` that it matches."""
    moved = (
        {field: row.get(column)} | {k: v for k, v in row.items() if k not in (column, field)}
        for row in rows
    )
    write_lines(path, map(json_line, moved))


def likeliest_match(rows: Sequence[Row], documents: Iterable[Document]) -> tuple[str, str]:
    """The column and the field of the texts that have the most values in common."""
    known: dict[str, set[str]] = defaultdict(set, {DOCUMENT: set()})
    for document in documents:
        file = PurePosixPath(document.id)
        known[DOCUMENT] |= {document.id, file.name, file.stem}
        for name, value in document.meta.items():
            known[name].add(field_text(value))
    cells = {column: {field_text(row.get(column)) for row in rows} for column in rows[0]}

    def fit(match: tuple[str, str]) -> tuple[int, bool]:
        column, field = match
        return len(cells[column] & known[field]), column.casefold() == field.casefold()

    return max(product(cells, known), key=fit)


def columns_of(path: Path) -> list[str]:
    return list(next(read_table(path), (0, {}))[1])


def join(path: Path, documents: Sequence[Document]) -> Joined:
    sheet = MetaSheet(path, next(iter(columns_of(path)), None))
    entries = sheet.joined(Entry(document, "") for document in documents)
    return Joined([entry.document.meta for entry in entries], sheet.notes)
