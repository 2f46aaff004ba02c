"""A study, on disk and in memory. Each change is one file, put in place whole."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Any

from filelock import FileLock, Timeout

from hf_discourse.app.study.additions import Addition, Part
from hf_discourse.app.study.records import key_of, write_records
from hf_discourse.app.study.sample import Sample
from hf_discourse.app.study.settings import check_folder, open_settings
from hf_discourse.app.study.sheet import Row, join
from hf_discourse.app.study.work_file import WorkFile
from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.sources import Entry
from hf_discourse.formats.jsonl import read_documents
from hf_discourse.storage.workspaces import clear_abandoned

TEXTS, PARSED, CORRECTED, SHEET = "texts", "parsed", "corrected.jsonl", "sheet.jsonl"


class Study:
    """Its dictionaries are replaced, and never changed, so that a reader needs no lock."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.sheet, self.scratch = folder, folder / SHEET, folder / ".scratch"
        self.lock = RLock()
        self.settings = open_settings(folder)
        self.corrections = WorkFile(folder / CORRECTED, key_of)
        self.sample = Sample(folder)
        self.additions: dict[str, Addition] = {}
        self.parsed: dict[str, Entry] = {}
        """The parser's own output, in the order of the texts, with the sheet's fields."""
        self.sheet_notes: list[str] = []
        self._metas: dict[str, Row] = {}
        parsed: dict[str, Document] = {}
        for path in sorted((folder / TEXTS).glob("[!.]*.jsonl")):
            title = self.settings.titles.get(path.stem, path.name)
            self.additions[path.stem] = Addition(path.stem, title, _keyed(read_documents(path)))
        for part in self.parts():
            with suppress(DiscourseError):  # a missing or damaged part is parsed again
                parsed |= _keyed(read_documents(self._path_of(part)))
        self._join(parsed)

    def texts(self) -> dict[str, Document]:
        return {key: text for each in self.additions.values() for key, text in each.texts.items()}

    def parts(self) -> list[Part]:
        return [part for addition in self.additions.values() for part in addition.parts]

    def to_parse(self, model: str) -> list[Part]:
        """Those that the model with this label has not parsed."""
        done = {key for key, entry in self.parsed.items() if entry.document.model == model}
        return [part for part in self.parts() if not done.issuperset(part.texts)]

    def corrected(self) -> dict[str, Entry]:
        """The parse, with each corrected document in the place of the parser's."""
        parsed, works = self.parsed, self.corrections.all()
        return parsed | {
            key: self._entry(key, work.document)
            for key, work in works.items()
            if key in parsed and not work.is_undone
        }

    def change_settings(self, **values: Any) -> None:
        with self.lock:
            settings = self.settings.model_copy(update=values)
            settings.write(self.folder)
            self.settings = settings

    def add(self, title: str, documents: Iterable[Document]) -> None:
        """One that is there already, with the same id and text, is left out."""
        with self.lock:
            known, given = self.texts(), _keyed(documents)
            texts = {k: replace(d, layers=frozenset()) for k, d in given.items() if k not in known}
            if not texts:
                return
            taken = self.settings.titles.keys() | self.additions.keys()
            name = next(name for number in count(1) if (name := f"{number:04d}") not in taken)
            self.change_settings(titles=self.settings.titles | {name: title})
            write_records(self.folder / TEXTS / f"{name}.jsonl", texts.values())
            self.additions = self.additions | {name: Addition(name, title, texts)}
            self._join()

    def remove(self, name: str) -> None:
        """Corrections stay, and hold again if the same texts are added again."""
        with self.lock:
            if addition := self.additions.get(name):
                for part in addition.parts:
                    self._path_of(part).unlink(missing_ok=True)
                (self.folder / TEXTS / f"{name}.jsonl").unlink()
                self.additions = {k: each for k, each in self.additions.items() if k != name}
                self._join()

    def replace_sheet(self, draft: Path | None) -> None:
        with self.lock:
            if draft:
                draft.replace(self.sheet)
            else:
                self.sheet.unlink(missing_ok=True)
            self._join()

    def keep_parsed(self, part: Part, documents: Sequence[Document]) -> None:
        with self.lock:
            if self._metas.keys() >= part.texts.keys():  # or it was removed while it was parsed
                write_records(self._path_of(part), documents)
                found = self.parsed | {k: self._entry(k, d) for k, d in _keyed(documents).items()}
                self.parsed = {key: found[key] for key in self._metas if key in found}

    def _join(self, parsed: dict[str, Document] | None = None) -> None:
        texts = self.texts()
        metas, self.sheet_notes = [text.meta for text in texts.values()], []
        if texts and self.sheet.exists():
            try:
                metas, self.sheet_notes = join(self.sheet, list(texts.values()))
            except DiscourseError as error:
                self.sheet_notes = [f"The sheet is not used: {error}"]
        self._metas = dict(zip(texts, metas, strict=True))
        parsed = parsed or {key: entry.document for key, entry in self.parsed.items()}
        self.parsed = {key: self._entry(key, parsed[key]) for key in texts if key in parsed}

    def _entry(self, key: str, document: Document) -> Entry:
        meta = self._metas.get(key, document.meta)
        return Entry(document if meta == document.meta else replace(document, meta=meta), PARSED)

    def _path_of(self, part: Part) -> Path:
        return self.folder / PARSED / f"{part.name}.jsonl"


@contextmanager
def opened(folder: Path) -> Iterator[Study]:
    """For one app at a time. The system lets go of the lock if that one is killed."""
    check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        problem = "is open in another `hf-discourse app`; use that one, or stop it first"
        raise DiscourseError(f"{folder} {problem}") from None
    with lock:
        study = Study(folder)
        for place in (folder, folder / TEXTS, folder / PARSED):
            clear_abandoned(place, "*")
        shutil.rmtree(study.scratch, ignore_errors=True)
        study.scratch.mkdir(exist_ok=True)
        try:
            yield study
        finally:
            shutil.rmtree(study.scratch, ignore_errors=True)


def _keyed(documents: Iterable[Document]) -> dict[str, Document]:
    keyed: dict[str, Document] = {}
    for document in documents:
        keyed.setdefault(key_of(document), document)
    return keyed
