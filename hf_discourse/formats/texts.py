"""The texts that a user gives the parser: documents, tables and standard input."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Literal

from hf_discourse.core.document import LONGEST_TEXT, Document, check_length
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.row_documents import Columns, row_documents
from hf_discourse.formats.sources import KINDS, Source, why_unread
from hf_discourse.formats.tables import json_rows
from hf_discourse.formats.tables.reading import read_rows
from hf_discourse.formats.tables.request import NoColumnError, Request
from hf_discourse.storage.files import BOM, STDIN
from hf_discourse.storage.streams import (
    UNREADABLE,
    check_encoding,
    check_readable,
    format_suffix,
    numbered_lines,
    open_text,
    read_line,
    source_name,
)

InputFormat = Literal[
    "auto",
    "text",
    "jsonl",
    "json",
    "csv",
    "tsv",
    "xlsx",
    "parquet",
    "docx",
    "pdf",
    "html",
    "conllu",
]
_SHEETS, _DOCUMENTS = ("csv", "tsv", "xlsx"), ("docx", "pdf", "html")
_OPENS_RECORD = re.compile(r'\ufeff?\s*+(\[\s*+)?\{\s*+"')
_MAY_OPEN_RECORD = re.compile(r"\ufeff?[\s\[{]*+")
_LONGEST_OPENING = 1000  # lines


@dataclass(frozen=True)
class Reading:
    """What the user says of the files."""

    encoding: str = "utf-8"
    format: InputFormat = "auto"
    columns: Columns = field(default_factory=Columns)
    sheet: str | None = None


def read_texts(
    sources: Iterable[Source],
    reading: Reading,
    reject: Callable[[DiscourseError], None],
    note: Callable[[str], None],
) -> Iterator[Document]:
    """Stream documents. A bad file or row goes to `reject`, and reading goes on."""
    check_encoding(reading.encoding)
    for source in sources:
        yield from _read_source(source, reading, reject, note)


def _read_source(
    source: Source,
    reading: Reading,
    reject: Callable[[DiscourseError], None],
    note: Callable[[str], None],
) -> Iterator[Document]:
    """A file that gives no document is an error too, or an empty result would pass for success."""
    begun = refused = False

    def reject_part(error: DiscourseError) -> None:
        nonlocal refused
        refused = True
        reject(error)

    path, columns = source.path, reading.columns
    request = Request(
        path, columns.required, reading.encoding, reading.sheet, reject_part, note, columns.hint
    )
    try:
        for document in _read(request, reading):
            begun = True
            if source.subfolder:
                meta = {"subfolder": _spelt(source.subfolder), **document.meta}
                document = replace(document, meta=meta)
            yield document
        if not (begun or refused):
            raise DiscourseError(f"{request.name}: holds no rows or text to parse")
    except NoColumnError as error:
        if source.beside_documents and KINDS.get(format_suffix(path)) != "jsonl":
            note(f"{error} (skipped)")
        else:
            reject(error)
    except DiscourseError as error:
        reject(DiscourseError(f"{error} (the rest of the file is not read)") if begun else error)


def stream_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Numbered lines without the space around them, from a file of any size."""
    with open_text(path, encoding) as stream:
        for number, line in numbered_lines(stream, str(path)):
            check_readable(line, str(path), number, encoding)
            yield number, line.removeprefix(BOM).strip()


def given_text(text: str, id: str) -> Document:
    if UNREADABLE.search(text):
        raise DiscourseError("--text is not valid UTF-8; put it in a file, and give --encoding")
    return Document(id, text)


def _spelt(name: str) -> str:
    """A file's name need not be UTF-8, but a record must."""
    return name.encode(errors="backslashreplace").decode()


def _read(request: Request, reading: Reading) -> Iterator[Document]:
    path = request.path
    kind: str = "jsonl" if reading.format == "json" else reading.format
    if kind == "auto" and (problem := why_unread(path)):
        raise DiscourseError(f"{path}: {problem}")
    if kind == "auto" and (suffix := format_suffix(path)):
        kind = KINDS.get(suffix, "text")
    label = _spelt(source_name(path))
    if kind in ("auto", "text"):
        yield from _read_plain(request, label, reading.columns, may_be_json=kind == "auto")
    elif kind in _DOCUMENTS:
        # Each of these libraries takes a while to import.
        reader = import_module(f"hf_discourse.formats.documents.{kind}")
        check_length(document := Document(label, "\n\n".join(reader.read_paragraphs(request))))
        yield document
    elif kind == "conllu":
        from hf_discourse.formats.documents.conllu import read_documents

        yield from read_documents(request, label)
    else:
        rows = read_rows(request, kind)
        yield from row_documents(
            rows, label, reading.columns, request.reject, request.note, kind in _SHEETS
        )


def _read_plain(
    request: Request, label: str, columns: Columns, may_be_json: bool
) -> Iterator[Document]:
    with open_text(request.path, request.encoding) as stream:
        head: list[str] = []
        while may_be_json and len(head) < _LONGEST_OPENING:
            head.append(read_line(stream, request.name, len(head) + 1))
            if not head[-1] or not _MAY_OPEN_RECORD.fullmatch(head[-1]):
                break
        if _OPENS_RECORD.match(opening := "".join(head)):
            rest = numbered_lines(stream, request.name, len(head) + 1)
            lines = chain(enumerate((line.removeprefix(BOM) for line in head), start=1), rest)
            rows = json_rows.from_lines(lines, request)
            yield from row_documents(rows, label, columns, request.reject, request.note)
            return
        text = opening + stream.read(LONGEST_TEXT + 1)
    if not text and request.path == STDIN:  # the program that feeds it has probably failed
        return
    check_readable(text, request.name, 1, request.encoding)
    check_length(document := Document(label, text))
    first_line = text[:1000].partition("\n")[0]
    if columns.text in map(str.strip, re.split(r'[\t,;"\ufeff]', first_line)) and (
        "\t" in first_line or columns != Columns()
    ):
        request.note(f"{label}: is read as one text; if it is a table, give --input-format csv")
    yield document
