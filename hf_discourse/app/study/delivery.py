"""The files of one drop. They are looked over before they become part of the study."""

import secrets
import shutil
import time
from collections import Counter
from pathlib import Path, PurePosixPath
from threading import Lock

from hf_discourse.app.study.folder import Study
from hf_discourse.app.study.records import key_of
from hf_discourse.app.study.sheet import join, likeliest_match, write_sheet
from hf_discourse.app.study.uploads import TableChoice, Upload
from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.output import counted
from hf_discourse.exploring.sources import DOCUMENT, Entry
from hf_discourse.storage.streams import check_encoding


class Delivery:
    def __init__(self, study: Study) -> None:
        self.id, self._study = secrets.token_hex(8), study
        self.folder = study.scratch / self.id
        self.uploads: list[Upload] = []
        self.failures: list[str] = []
        """Why some files never arrived."""
        self.lock = Lock()
        self.encoding = "utf-8"

    @property
    def documents(self) -> list[Document]:
        return [document for upload in self.uploads for document in upload.documents]

    @property
    def sheet(self) -> Upload | None:
        return next((each for each in self.uploads if each.role == "fields" and each.rows), None)

    def fields(self) -> list[str]:
        """Those that a sheet can be matched to."""
        names = (name for text in self._all_texts() for name in Entry(text, "").fields)
        return [name for name in dict.fromkeys([DOCUMENT, *names]) if name != "source"]

    def read_some(self, seconds: float = float("inf")) -> int:
        """Returns how many files are left to read."""
        self.uploads.sort(key=lambda upload: upload.name)
        beside_texts = bool(self._study.additions) or len(self.uploads) > 1
        waiting, end = (
            [each for each in self.uploads if not each.is_read],
            time.monotonic() + seconds,
        )
        while waiting and time.monotonic() < end:
            waiting.pop(0).read(beside_texts)
        if not waiting:
            self._keep_one_sheet(self.sheet)
        return len(waiting)

    def choose(self, upload: Upload, choice: TableChoice) -> None:
        """A choice of columns also holds for the other tables that have the same ones."""
        for other in self.uploads:
            is_alike = other.role == "texts" and other.rows and other.columns == upload.columns
            if other is upload or (is_alike and choice.role == "texts"):
                other.choice, other.is_read = choice.model_copy(), False
        if choice.role == "fields":
            self._keep_one_sheet(upload)
        self.read_some()

    def choose_encoding(self, encoding: str) -> None:
        """For the files that are not UTF-8."""
        check_encoding(encoding)
        self.encoding = encoding
        for upload in self.uploads:
            if upload.needs_encoding:
                upload.encoding, upload.is_read = encoding, False
        self.read_some()

    def new_texts(self) -> tuple[int, list[str]]:
        """How many the study lacks, and what to say of the others."""
        known, given = self._study.texts(), self.documents
        new = {key: text for text in given if (key := key_of(text)) not in known}
        names = Counter(text.id for text in (known | new).values())
        notes = []
        if repeats := len(given) - len(new):
            notes.append(f"Left out, as the study has the same name and words: {repeats:,}.")
        if shared := [text.id for text in new.values() if names[text.id] > 1]:
            notes.append(
                f"Added, though another text has the same name, such as {shared[0]}: "
                f"{len(shared):,}."
            )
        return len(new), notes

    def drafted_sheet(self, sheet: Upload) -> tuple[Path, list[str]]:
        """Its file, and what did not match."""
        draft, choice = self.folder / "sheet.jsonl", sheet.choice or TableChoice()
        try:
            rows = [row for _, row in sheet.all_rows()]
            write_sheet(draft, rows, choice.key_column, choice.key_field)
            if not (texts := self._all_texts()):
                raise DiscourseError("there are no texts to join it to; add those first")
            notes = join(draft, texts).notes
        except DiscourseError as error:
            # Its lines are those of the draft, which has no header.
            said = sheet.renamed(error).replace(f"{draft}:", f"{sheet.name}, row ")
            raise DiscourseError(said.replace(", row  ", ": ")) from None
        return draft, [note.replace(draft.name, sheet.name) for note in notes]

    def accept(self) -> None:
        draft = self.sheet and self.drafted_sheet(self.sheet)[0]
        self._study.add(self._title(), self.documents)
        if draft:
            self._study.replace_sheet(draft)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _all_texts(self) -> list[Document]:
        return list((self._study.texts() | {key_of(d): d for d in self.documents}).values())

    def _keep_one_sheet(self, sheet: Upload | None) -> None:
        for upload in self.uploads:
            if upload.choice and upload.role == "fields" and upload is not sheet:
                upload.choice.role = "unused"
        if sheet and (choice := sheet.choice) and not (choice.key_column and choice.key_field):
            choice.key_column, choice.key_field = likeliest_match(sheet.rows, self._all_texts())

    def _title(self) -> str:
        tops = [PurePosixPath(each.name).parts[0] for each in self.uploads if each.documents]
        first, *others = dict.fromkeys(tops) or [""]
        return f"{first} and {counted(len(others), 'other')}" if others else first
