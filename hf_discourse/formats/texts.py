"""The texts that a user gives the parser: documents, tables and standard input."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Literal

from hf_discourse.core.document import LONGEST_TEXT, Document, check_length
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.row_documents import Columns, row_documents
from hf_discourse.formats.sources import KINDS, Source, why_unread
from hf_discourse.formats.tables import json_rows
from hf_discourse.formats.tables.reading import read_rows
from hf_discourse.formats.tables.request import NoColumnError, NoProseError, Request, spelt
from hf_discourse.storage.files import BOM, STDIN
from hf_discourse.storage.streams import (
    UNREADABLE,
    check_encoding,
    check_readable,
    format_suffix,
    numbered_lines,
    open_text,
    read_line,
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
    "markdown",
    "tei",
    "chat",
    "subtitles",
    "conllu",
]
_SHEETS = ("csv", "tsv", "xlsx")
_ONE_DOCUMENT = ("docx", "pdf", "html")
_MANY_DOCUMENTS = ("markdown", "tei", "chat", "subtitles", "conllu")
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
    documents = faults = 0
    skipped = None

    def fault(error: DiscourseError) -> None:
        nonlocal faults
        faults += 1
        reject(error)

    for source in sources:
        path, columns, before = source.path, reading.columns, (documents, faults)
        request = Request(
            path, columns.required, reading.encoding, reading.sheet, fault, note, columns.hint
        )
        try:
            for document in _read(request, reading):
                documents += 1
                if source.subfolder:
                    meta = {"subfolder": spelt(source.subfolder), **document.meta}
                    document = replace(document, meta=meta)
                yield document
            if (documents, faults) == before:  # or an empty result would pass for success
                raise NoProseError(f"{request.name}: holds no rows or text to parse")
        except DiscourseError as error:
            if documents > before[0]:
                fault(DiscourseError(f"{error} (the rest of the file is not read)"))
            elif _may_be_skipped(source, error):
                note(f"{error} (skipped)")
                skipped = path
            else:
                fault(error)
    if skipped and not (documents or faults):
        reject(DiscourseError(f"{skipped.parent}: none of its files holds a text to parse"))


def _may_be_skipped(source: Source, error: DiscourseError) -> bool:
    """A folder of documents may also hold a table or an XML file that only describes them."""
    if isinstance(error, NoColumnError):
        return source.beside_documents and KINDS.get(format_suffix(source.path)) != "jsonl"
    return source.in_folder and isinstance(error, NoProseError)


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


def _read(request: Request, reading: Reading) -> Iterator[Document]:
    path = request.path
    kind: str = "jsonl" if reading.format == "json" else reading.format
    if kind == "auto" and (problem := why_unread(path)):
        raise DiscourseError(f"{path}: {problem}")
    if kind == "auto" and (suffix := format_suffix(path)):
        kind = KINDS.get(suffix, "text")
    label = request.label
    if kind in ("auto", "text"):
        yield from _read_plain(request, label, reading.columns, may_be_json=kind == "auto")
    elif kind in _ONE_DOCUMENT:
        text = "\n\n".join(_reader(kind).read_paragraphs(request))
        check_length(document := Document(label, text))
        if text:
            yield document
    elif kind in _MANY_DOCUMENTS:
        yield from _reader(kind).read_documents(request)
    else:
        rows = read_rows(request, kind)
        yield from row_documents(
            rows, label, reading.columns, request.reject, request.note, kind in _SHEETS
        )


def _reader(kind: str) -> ModuleType:
    """Each one's library takes a while to import."""
    return import_module(f"hf_discourse.formats.documents.{kind}")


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
    check_readable(text, request.name, 1, stream.encoding)
    check_length(document := Document(label, text))
    first_line = text[:1000].partition("\n")[0]
    if columns.text in map(str.strip, re.split(r'[\t,;"\ufeff]', first_line)) and (
        "\t" in first_line or columns != Columns()
    ):
        request.note(f"{label}: is read as one text; if it is a table, give --input-format csv")
    yield document
