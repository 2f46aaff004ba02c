"""Parsed output or a corpus, read a document at a time."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hf_discourse.core.document import Document, Relation
from hf_discourse.corpora.split_names import file_split
from hf_discourse.errors import DiscourseError, remark
from hf_discourse.exploring.lengths import Unit, length_of
from hf_discourse.formats.jsonl import stream_documents
from hf_discourse.formats.tables.reading import TABLE_SUFFIXES
from hf_discourse.storage.shard_folders import check_shards
from hf_discourse.storage.streams import STDIN, format_suffix, is_packed_copy, source_name

DOCUMENT = "document"
NO_VALUE = "(none)"
PREDICTED, MODEL_LABELLED = "uncorrected prediction", "model-labelled"
_NOT_RECORDS = {*TABLE_SUFFIXES, ".html", ".htm", ".txt", ".md", ".docx", ".pdf"}
_OTHER_CORPORA = (".json", ".conllu", ".tok", ".rels")
_TURKISH_LETTER = re.compile("[ıİğĞşŞ]")
_HAN, _KANA = re.compile("[\u4e00-\u9fff]"), re.compile("[\u3041-\u30ff]")
_ENGLISH = re.compile(r"(?i)\b(?:the|and|of|that|it|with|you|they|are|this|have)\b")
_SAMPLED, _LETTERS_PER_TURKISH_ONE = 2000, 80  # Turkish prose has one in 15 characters


@dataclass(frozen=True)
class Entry:
    """A document, with what its source knows of it."""

    document: Document
    source: str
    split: str | None = None
    language: str | None = None
    model_labelled: bool = False

    @cached_property
    def fields(self) -> dict[str, str]:
        """What documents are grouped and chosen by."""
        meta = {
            f"meta.{key}" if key == DOCUMENT else key: field_text(value)
            for key, value in self.document.meta.items()
        }
        split = {"split": self.split} if self.split else {}
        return {DOCUMENT: self.document.id, "source": self.source, **split, **meta}

    @cached_property
    def is_turkish(self) -> bool:
        if self.language not in (None, "multilingual"):
            return self.language == "tr"
        start = unicodedata.normalize("NFC", self.document.text[:_SAMPLED])
        return _LETTERS_PER_TURKISH_ONE * len(_TURKISH_LETTER.findall(start)) > len(start)

    @property
    def likely_language(self) -> str | None:
        """As declared, or else as it looks. Only three languages are known by their looks."""
        if self.language not in (None, "multilingual"):
            return self.language
        start = self.document.text[:_SAMPLED]
        if self.is_turkish:
            return "tr"
        if len(_HAN.findall(start)) > len(start.split()) / 2 and not _KANA.search(start):
            return "zh"
        return "en" if 12 * len(_ENGLISH.findall(start)) > len(start.split()) else None

    def length(self, unit: Unit) -> tuple[int, str]:
        """A sample's context is not counted."""
        return length_of(self.document.text[slice(*self.document.passage)], unit)

    def status(self, relation: Relation) -> str:
        """Who answers for a relation. Only a parser gives scores."""
        if relation.edited:
            return "edited"
        if self.document.checked:
            return "checked"
        if relation.score is not None:
            return PREDICTED
        return MODEL_LABELLED if self.model_labelled else "annotated"


@dataclass(frozen=True)
class Sources:
    names: Sequence[str]
    split: str | None = None
    data_dir: Path | None = None
    encoding: str | None = None

    @property
    def paths(self) -> list[Path]:
        return [Path(name.partition("=")[2] or name).expanduser() for name in self.names]

    @property
    def title(self) -> str:
        return ", ".join(Path(name).name or name for name in self.names)

    def __iter__(self) -> Iterator[Entry]:
        for name in self.names:
            if files := _record_files(name):
                yield from self._streamed(name, files)
            else:
                yield from self._loaded(name)

    def _streamed(self, name: str, files: list[Path]) -> Iterator[Entry]:
        """Texts and offsets stay exactly as they were written."""
        splits = {file: file_split(file) for file in files}
        if not any(splits.values()):  # parsed output, as when it is compared with one split
            if self.split:
                remark(f"{name} has no splits, so all of it is read")
        else:
            splits = {file: split or "train" for file, split in splits.items()}
            splits = {f: split for f, split in splits.items() if self.split in (None, split)}
        if not splits:
            raise DiscourseError(f"{name} has no {self.split!r} split; leave out --split")
        empty, title = True, source_name(Path(name))
        for file, split in splits.items():
            for document in stream_documents(file, self.encoding or "utf-8"):
                empty = False
                yield Entry(document, title, split)
        if empty:
            raise DiscourseError(f"{title}: holds no documents")

    def _loaded(self, name: str) -> Iterator[Entry]:
        from hf_discourse.corpora.loading import load_corpus

        corpus = load_corpus(name, self.data_dir, encoding=self.encoding)
        if left_out := sum(note.left_out for note in corpus.notes):
            remark(f"{name}: {left_out:,} rows or files are left out; `data stats` lists them")
        origin = corpus.origin
        for split in [self.split] if self.split else corpus.splits:
            for document in corpus[split]:
                yield Entry(document, corpus.name, split, origin.language, origin.model_labelled)


def field_text(value: Any) -> str:
    """Values that look the same in a spreadsheet are the same, such as 2 and 2.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, str | None):
        value = json.dumps(value, ensure_ascii=False)
    return unicodedata.normalize("NFC", value or "").strip() or NO_VALUE


def _record_files(name: str) -> list[Path]:
    """The JSON Lines files that a name stands for. Any other corpus has none."""
    path = Path(name).expanduser()
    if path.is_dir():
        check_shards(path)
        files = sorted(file for file in path.iterdir() if not file.name.startswith((".", "~$")))
        if any(file.is_dir() or format_suffix(file) in _OTHER_CORPORA for file in files):
            return []
        return [file for file in files if _holds_records(file) and not is_packed_copy(file)]
    if path == STDIN or (path.exists() and not path.is_file()) or _holds_records(path):
        return [path]
    if path.is_file() and format_suffix(path) in _NOT_RECORDS:
        raise DiscourseError(
            f"{path}: expected JSON Lines or a corpus; make it with `parse ... -o parsed.jsonl`, "
            "or with Save in the page"
        )
    return []


def _holds_records(path: Path) -> bool:
    return TABLE_SUFFIXES.get(format_suffix(path)) == "jsonl"
