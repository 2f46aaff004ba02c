"""One uploaded file, as the readers see it under the choices that have been made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import Literal

from pydantic import BaseModel
from python_calamine import CalamineWorkbook

from hf_discourse.app.study.sheet import Row
from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.row_documents import Columns
from hf_discourse.formats.sources import KINDS, Source, why_unread
from hf_discourse.formats.tables.reading import TABLE_SUFFIXES, read_rows
from hf_discourse.formats.tables.request import Request, Rows
from hf_discourse.formats.texts import Reading, read_texts
from hf_discourse.storage.streams import format_suffix, open_whole

_READING = Lock()  # PDFium takes one thread at a time
_ROWS_LOOKED_AT = 50
_SHORTEST_PROSE = 25  # characters a cell, on average


class TableChoice(BaseModel):
    role: Literal["texts", "fields", "unused"] = "texts"
    column: str = ""
    """That of the texts."""
    id_column: str = ""
    sheet: str = ""
    key_column: str = ""
    key_field: str = ""
    """A sheet of fields is joined where its `key_column` equals this field of the texts."""


@dataclass
class Upload:
    name: str
    path: Path
    encoding: str = "utf-8"
    choice: TableChoice | None = None
    is_read: bool = False
    rows: Sequence[Row] = ()
    """The first of a table."""
    sheets: list[str] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def table_kind(self) -> str | None:
        return TABLE_SUFFIXES.get(format_suffix(self.path))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row))

    @property
    def role(self) -> str:
        return self.choice.role if self.choice else "texts"

    @property
    def needs_encoding(self) -> bool:
        return self.encoding != "utf-8" or any("--encoding" in each for each in self.problems)

    def read(self, beside_texts: bool) -> None:
        """Beside other texts, a table with no prose is taken for a sheet of their fields."""
        self.documents, self.problems, self.notes = [], [], []
        try:
            if format_suffix(self.path) not in ("", *KINDS):
                problem = why_unread(self.path) or "is not a kind of file that holds text"
                raise DiscourseError(f"{self.name}: {problem}")
            if self.table_kind:
                self._look_at_table(beside_texts)
            if self.role == "texts":
                with _READING:
                    self._read_texts()
        except DiscourseError as error:
            self._reject(error)
        self.is_read = True

    def all_rows(self) -> Rows:
        sheet = self.choice.sheet if self.choice else ""
        ignored: list[object] = []  # they are reported when the table is read for its texts
        request = Request(self.path, (), self.encoding, sheet or None, note=ignored.append)
        request = request if self.role == "fields" else replace(request, reject=ignored.append)
        return read_rows(request, str(self.table_kind))

    def renamed(self, said: object) -> str:
        """Readers name a file by its path."""
        return str(said).replace(str(self.path), self.name)

    def _look_at_table(self, beside_texts: bool) -> None:
        """If it fails, the earlier rows stay, and with them the form for another choice."""
        if not (rows := [row for _, row in islice(self.all_rows(), _ROWS_LOOKED_AT)]):
            raise DiscourseError(f"{self.name}: holds no rows")
        self.rows = rows
        if self.table_kind == "xlsx":
            with open_whole(self.path) as stream:
                self.sheets = CalamineWorkbook.from_filelike(stream).sheet_names
        lengths = {
            name: sum(len(cell) for row in self.rows if isinstance(cell := row.get(name), str))
            for name in self.columns
        }
        longest = max(lengths, key=lambda name: (name.lower() == "text", lengths[name]))
        has_prose = longest.lower() == "text" or lengths[longest] >= _SHORTEST_PROSE * len(
            self.rows
        )
        self.choice = self.choice or TableChoice(
            role="fields" if beside_texts and not has_prose else "texts"
        )
        for name, usual in {"column": longest, "id_column": "", "key_column": ""}.items():
            if getattr(self.choice, name) not in lengths:
                setattr(self.choice, name, usual)
        if "relations" in lengths:
            self.notes.append(f"{self.name}: only its texts are taken, and not their relations")

    def _read_texts(self) -> None:
        choice, subfolder = (
            self.choice or TableChoice(),
            "/".join(PurePosixPath(self.name).parts[:-1]),
        )
        columns = Columns(choice.column or "text", choice.id_column or None)
        reading = Reading(self.encoding, "auto", columns, choice.sheet or None)
        found = read_texts(
            [Source(self.path, subfolder)],
            reading,
            self._reject,
            lambda note: self.notes.append(self.renamed(note)),
        )
        self.documents = [replace(each, id=self.renamed(each.id)) for each in found]
        if not (self.problems or any(each.text.strip() for each in self.documents)):
            self.documents = []
            raise DiscourseError(f"{self.name}: holds no text")

    def _reject(self, error: DiscourseError) -> None:
        self.problems.append(self.renamed(error))
