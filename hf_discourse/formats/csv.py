"""One relation a row, for spreadsheets."""

import csv
from collections.abc import Iterable
from itertools import chain
from typing import TextIO

from hf_discourse.core.document import Document
from hf_discourse.formats.pdtb import format_spans
from hf_discourse.storage.files import BOM

COLUMNS = (
    *("document", "type", "senses", "connective", "arg1", "arg2", "score"),
    *("connective_spans", "arg1_spans", "arg2_spans", "level3", "connective_score"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_documents(documents: Iterable[Document], stream: TextIO) -> None:
    rows = (
        (
            *(document.id, r.type or "", ";".join(r.senses)),
            *(r.connective_text, r.arg1_text, r.arg2_text, r.score),
            *map(format_spans, (r.connective, r.arg1, r.arg2)),
            *(r.level3 or "", r.connective_score),
        )
        for document in documents
        for r in document.all_relations
    )
    write_rows(COLUMNS, rows, stream)


def write_rows(header: Iterable[str], rows: Iterable[Iterable[object]], stream: TextIO) -> None:
    stream.write(BOM)  # without it, Excel does not read the file as UTF-8
    # Quoting every text keeps it in one cell where the spreadsheet also splits at semicolons.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([header], rows):
        writer.writerow(_inert(cell) if isinstance(cell, str) else cell for cell in row)


def _inert(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the text as a formula."""
    risky = text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r", "\n"))
    return f"'{text}" if risky else text
