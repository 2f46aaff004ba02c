"""One relation a row, for spreadsheets."""

from collections.abc import Iterable
from typing import TextIO

from hf_discourse.core.document import COLUMNS, Document
from hf_discourse.formats.tables.delimited import write_rows
from hf_discourse.formats.tables.writing import stream_table

__all__ = ["write_documents", "write_rows"]


def write_documents(documents: Iterable[Document], stream: TextIO) -> None:
    rows = (row for document in documents for row in document.to_rows())
    stream_table(stream, COLUMNS, rows, "csv")
