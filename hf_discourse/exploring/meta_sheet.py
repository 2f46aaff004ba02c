"""A sheet of fields, such as each speaker's age, joined to the documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.exploring.filters import some
from hf_discourse.exploring.pairing import Unpaired
from hf_discourse.exploring.sources import DOCUMENT, NO_VALUE, Entry, Sources, field_text
from hf_discourse.formats.tables.reading import read_table

_ID_COLUMNS = ("id", DOCUMENT, "file", "filename", "file name", "file_name")


def with_sheet(
    sources: Sources, path: Path | None, on: str | None
) -> tuple[Iterable[Entry], list[str]]:
    """The documents, and notes on what did not match, which are whole once all have been read."""
    if on and not path:
        raise DiscourseError("--meta-on names a column of --meta; give that too")
    sheet = MetaSheet(path, on, sources.encoding) if path else None
    return (sheet.joined(sources), sheet.notes) if sheet else (sources, [])


class MetaSheet:
    """`on` is a column, or COLUMN=FIELD. One that is no field holds ids or file names."""

    def __init__(self, path: Path, on: str | None = None, encoding: str | None = None) -> None:
        self._path = path
        column, _, field = (part.strip() for part in (on or "").partition("="))
        rows = list(read_table(path, [column] * bool(column), encoding=encoding or "utf-8"))
        if not rows:
            raise DiscourseError(f"{path}: has no rows")
        names = list(rows[0][1])
        self._column = column or next((n for n in names if n.lower() in _ID_COLUMNS), names[0])
        self._field = (field or self._column).casefold()
        self._rows: dict[str, tuple[int, dict[str, Any]]] = {}
        for line, row in rows:
            if (key := field_text(row.pop(self._column, None))) == NO_VALUE:
                raise error_at(path, line, f"has no {self._column}")
            if self._rows.setdefault(key, (line, row))[1] != row:
                raise error_at(
                    path, line, f"{key} is on line {self._rows[key][0]} too, and differs"
                )
        self.notes: list[str] = []

    def joined(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        used: dict[str, str] = {}
        lacking = Unpaired()
        for entry in entries:
            name, keys = self._keys(entry)
            if (key := next((key for key in keys if key in self._rows), None)) is None:
                lacking.add(PurePosixPath(name).name)
                yield entry
                continue
            line, row = self._rows[key]
            if used.setdefault(key, name) != name:
                problem = f"{key} fits both {used[key]} and {name}; give its folder too"
                raise error_at(self._path, line, problem)
            meta = self._merged(entry, line, row)
            yield replace(entry, document=replace(entry.document, meta=meta))
        unused = [key for key in self._rows if key not in used]
        if not used:
            raise DiscourseError(
                f"{self._path}: its column {self._column} ({some(unused, 3)}) matches no document "
                f"({lacking}); name the column and the field with --meta-on COLUMN=FIELD"
            )
        sheet = self._path.name
        if lacking.count:
            self.notes.append(f"Documents with no row in {sheet}: {lacking.count:,} ({lacking}).")
        if unused:
            self.notes.append(
                f"Rows of {sheet} with no document: {len(unused):,} ({some(unused, 3)})."
            )

    def _keys(self, entry: Entry) -> tuple[str, list[str]]:
        """What the document is known by, and every way in which the sheet may write that."""
        fields = (value for name, value in entry.fields.items() if name.casefold() == self._field)
        if self._field not in (DOCUMENT, "id") and (value := next(fields, None)):
            return value, [value]
        id = field_text(entry.document.id)
        parts = PurePosixPath(name := id.replace("\\", "/")).parts
        tails = ["/".join(parts[start:]) for start in range(len(parts))]
        suffix = PurePosixPath(name).suffix
        stems = [tail.removesuffix(suffix) for tail in tails if suffix[1:].isalpha()]
        return name, [id, *tails, *stems]

    def _merged(self, entry: Entry, line: int, row: Mapping[str, Any]) -> dict[str, Any]:
        meta = dict(entry.document.meta)
        for name, value in row.items():
            given, own = field_text(value), field_text(meta.get(name))
            if NO_VALUE not in (given, own) and given != own:
                problem = f"{name} is {given}, but {entry.document.id} has {own}; rename the column"
                raise error_at(self._path, line, problem)
            if own == NO_VALUE:
                meta[name] = value
        return meta
