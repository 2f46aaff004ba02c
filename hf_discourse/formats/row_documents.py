"""One document a row: a column of text, a column of ids, and the rest as `meta`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from hf_discourse.core.document import Document, check_length
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.tables.request import Rows

# Parsing a parsed record again replaces these.
_ANNOTATION = ("relations", "unattached", "layers", "uncertain", "convention", "checked")


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    id: str | None = None

    @property
    def required(self) -> tuple[str, ...]:
        return (self.text,) if self.id in (None, self.text) else (self.text, str(self.id))

    @property
    def hint(self) -> str:
        return "choose with --column" + " and --id-column" * bool(self.id)


def row_documents(
    rows: Rows,
    name: str,
    columns: Columns,
    reject: Callable[[DiscourseError], None],
    note: Callable[[str], None],
    from_sheet: bool = False,
) -> Iterator[Document]:
    """In a sheet, a number may be a text, and the column of ids may be `ID` or `Id`."""
    first_empty = empty = 0
    for number, row in rows:
        try:
            document = _document(row, f"{name}:{number}", columns, from_sheet)
        except DiscourseError as error:
            reject(error)
            continue
        if from_sheet and not document.text.strip():
            first_empty, empty = first_empty or number, empty + 1
        yield document
    if empty:  # such as a row of totals, or a column that is not the one that was meant
        more = f" and in {empty - 1} more" * (empty > 1)
        note(f"{name}:{first_empty}: {columns.text!r} is empty in this row{more}")


def _document(row: dict[str, Any], place: str, columns: Columns, from_sheet: bool) -> Document:
    spellings = ("id", "ID", "Id") if from_sheet else ("id",)
    id_column = columns.id or next((key for key in spellings if key in row), "id")
    text, id = row[columns.text], row.get(id_column)
    if not (from_sheet or isinstance(text, str | None)):
        raise DiscourseError(f"{place}: expected a string under {columns.text!r}")
    if isinstance(id, list | dict):
        raise DiscourseError(f"{place}: expected a string or a number under {id_column!r}")
    if isinstance(id, float) and id.is_integer():  # as pandas keeps whole numbers beside gaps
        id = int(id)
    used = (columns.text, id_column, *_ANNOTATION * _is_parsed(row))
    meta = {key: value for key, value in row.items() if key not in used}
    if isinstance(inner := meta.get("meta"), dict) and inner.keys().isdisjoint(meta):
        meta = {key: value for key, value in meta.items() if key != "meta"} | inner
    unnamed = id is None or (from_sheet and not str(id).strip())
    document = Document(place if unnamed else str(id), "" if text is None else str(text), meta=meta)
    check_length(document, place)
    return document


def _is_parsed(row: dict[str, Any]) -> bool:
    relations = row.get("relations")
    return isinstance(relations, list) and all(isinstance(each, dict) for each in relations)
