"""Pairing two sources' documents by id, in whatever order they come."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import PurePath

from hf_discourse.core.document import Document, edit_document
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.sources import Entry
from hf_discourse.formats.jsonl import from_record

_NAMED = 3


@dataclass
class Unpaired:
    count: int = 0
    first_ids: list[str] = field(default_factory=list)

    def add(self, id: str) -> None:
        self.count += 1
        self.first_ids += [id] * (self.count <= _NAMED)

    def __str__(self) -> str:
        return ", ".join(self.first_ids) + ", …" * (self.count > _NAMED)


class Pairs:
    def __init__(self, first: Iterable[Entry], second: Iterable[Entry]) -> None:
        self._sides = (first, second)
        self.unpaired = (Unpaired(), Unpaired())

    def __iter__(self) -> Iterator[tuple[Entry, Entry]]:
        """Documents that come before their partners wait on disk."""
        try:
            with closing(sqlite3.connect("")) as store:
                store.executescript(
                    "CREATE TABLE waiting (side, id, likeness, entry);"
                    "CREATE INDEX by_id ON waiting (id, side);"
                    "CREATE INDEX by_likeness ON waiting (likeness, side)"
                )
                yield from self._by_id(store)
                yield from self._by_likeness(store)
        except sqlite3.OperationalError as error:
            raise DiscourseError(f"cannot pair in the temporary folder: {error}") from None

    def _by_id(self, store: sqlite3.Connection) -> Iterator[tuple[Entry, Entry]]:
        for a, b in zip_longest(*self._sides):
            if a and b and a.document.id == b.document.id:
                yield _same_texts(a, b)
                continue
            for side, entry in enumerate((a, b)):
                if entry and (other := _take(store, "id", entry.document.id, 1 - side)):
                    yield _same_texts(other, entry) if side else _same_texts(entry, other)
                elif entry:
                    row = (side, entry.document.id, _likeness(entry.document), _packed(entry))
                    store.execute("INSERT INTO waiting VALUES (?, ?, ?, ?)", row)

    def _by_likeness(self, store: sqlite3.Connection) -> Iterator[tuple[Entry, Entry]]:
        """A page and the PDTB Annotator's folders shorten an id that is a path."""
        query = "SELECT id, likeness, entry FROM waiting WHERE side = ? ORDER BY rowid"
        for id, likeness, entry in store.execute(query, (0,)):
            if other := _take(store, "likeness", likeness, 1):
                yield _same_texts(_unpacked(entry), other)
            else:
                self.unpaired[0].add(id)
        for id, _, _ in store.execute(query, (1,)):
            self.unpaired[1].add(id)


def _take(store: sqlite3.Connection, column: str, value: str, side: int) -> Entry | None:
    query = f"SELECT rowid, entry FROM waiting WHERE {column} = ? AND side = ? ORDER BY rowid"
    if not (row := store.execute(query, (value, side)).fetchone()):
        return None
    store.execute("DELETE FROM waiting WHERE rowid = ?", row[:1])
    return _unpacked(row[1])


def _packed(entry: Entry) -> str:
    about = (entry.source, entry.split, entry.language, entry.model_labelled)
    return json.dumps([entry.document.to_dict(), *about])


def _unpacked(packed: str) -> Entry:
    record, *about = json.loads(packed)
    return Entry(from_record(record), *about)


def _likeness(document: Document) -> str:
    name = PurePath(document.id.replace("\\", "/")).stem
    text = "".join(document.text.removeprefix("\ufeff").split())
    return hashlib.sha256(f"{name} {text}".encode()).hexdigest()


def _same_texts(a: Entry, b: Entry) -> tuple[Entry, Entry]:
    """Loading a corpus tidies line ends and spacing, which makes no other text of it."""
    if a.document.text != b.document.text:
        a, b = (replace(entry, document=_tidied(entry.document)) for entry in (a, b))
    first, second = a.document.text, b.document.text
    if first != second:
        pairs = enumerate(zip_longest(first, second))
        at = next(index for index, (x, y) in pairs if x != y)
        raise DiscourseError(
            f"{a.document.id}: its text differs between {a.source} and {b.source}, at "
            f"{first[at : at + 20]!r} and {second[at : at + 20]!r}; compare annotations of the "
            "same texts"
        )
    return a, b


def _tidied(document: Document) -> Document:
    from hf_discourse.corpora.conventions import normalise

    ends = ((*match.span(), "\n") for match in re.finditer("\r\n?", document.text))
    return normalise(edit_document(document, ends))
