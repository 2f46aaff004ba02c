"""A file of a person's work: a record a document, each with what the editor needs to go on."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any

from hf_discourse.app.study.records import write_lines
from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.clusters import digest
from hf_discourse.formats.jsonl import stream_documents
from hf_discourse.formats.tables.cells import json_line
from hf_discourse.formats.texts import stream_lines


class ConflictError(DiscourseError):
    """The record is no longer the one that the editor began from."""


@dataclass(frozen=True)
class Work:
    document: Document
    editor: dict[str, Any] = field(default_factory=dict)
    """Unfinished relations and the steps to undo. One write holds them and the record."""

    @cached_property
    def line(self) -> str:
        editor = (
            {"editor": self.editor | {"of": _fingerprint(self.document)}} if self.editor else {}
        )
        return json_line(self.document.to_dict() | editor)

    @cached_property
    def revision(self) -> str:
        return f"{digest(self.line):016x}"

    @property
    def is_undone(self) -> bool:
        """Whether every change was taken back, so that it is kept only to be redone."""
        return self.editor.get("changed") is False

    @property
    def status(self) -> str:
        """Empty if nobody has changed it."""
        if self.editor.get("unfinished"):
            return "unfinished"
        if self.document.checked:
            return "checked"
        is_edited = self.editor.get("changed") or any(r.edited for r in self.document.all_relations)
        return "edited" * bool(is_edited)


class WorkFile:
    def __init__(self, path: Path, key: Callable[[Document], str]) -> None:
        self.path, self._key = path, key
        self.lock = RLock()
        self._held: dict[str, Work] = {}
        self._stamp: tuple[int, int] | None = None
        self.all()

    def all(self) -> dict[str, Work]:
        """Read again if another program has changed the file. What is returned never changes."""
        with self.lock:
            if (stamp := self._stamp_on_disk()) != self._stamp:
                self._held = self._keyed(self._read() if stamp else ())
                self._stamp = stamp
            return self._held

    def save(self, work: Work, revision: str | None) -> None:
        """`revision` is the one that the editor began from."""
        with self.lock:
            key, held = self._key(work.document), self.all()
            earlier = held.get(key)
            # A tab whose last save was written, but never answered, knows an older revision.
            is_own = earlier and earlier.editor.get("tab") == work.editor["tab"]
            if revision != (earlier and earlier.revision) and not is_own:
                raise ConflictError("this text was changed in another tab or program")
            self._write(held | {key: work})

    def replace_all(self, works: Iterable[Work]) -> None:
        with self.lock:
            self._write(self._keyed(works))

    def _write(self, held: dict[str, Work]) -> None:
        if held:
            write_lines(self.path, (work.line for work in held.values()))
        else:
            self.path.unlink(missing_ok=True)
        self._held, self._stamp = held, self._stamp_on_disk()

    def _keyed(self, works: Iterable[Work]) -> dict[str, Work]:
        return {self._key(work.document): work for work in works}

    def _read(self) -> Iterable[Work]:
        lines = (line for _, line in stream_lines(self.path, "utf-8") if line)
        for document, line in zip(stream_documents(self.path), lines, strict=True):
            editor = json.loads(line).get("editor")
            # A record that was changed by hand overrules what the editor remembers of it.
            holds = isinstance(editor, dict) and editor.get("of") == _fingerprint(document)
            yield Work(document, editor if holds else {})

    def _stamp_on_disk(self) -> tuple[int, int] | None:
        if not self.path.exists():
            return None
        found = self.path.stat()
        return found.st_mtime_ns, found.st_size


def _fingerprint(document: Document) -> str:
    said = [relation.to_dict() for relation in document.all_relations], document.checked
    return f"{digest(json.dumps(said)):016x}"
