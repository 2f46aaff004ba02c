"""Loading the bank: its labels, on text that is written out or taken from a checked source."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

import regex

from hf_discourse.core.document import Document, Relation, map_relations
from hf_discourse.core.edges import tidy_arguments
from hf_discourse.corpora.bank.extraction import EXTRACTORS, NTREX_IDS, Parts, join
from hf_discourse.corpora.bank.origins import CONVENTION, IN_ONE_SCRIPT, LANGUAGES, UNLABELLED
from hf_discourse.corpora.bank.records import (
    LABELS,
    WRITTEN,
    Record,
    checksum,
    read_records,
    to_document,
)
from hf_discourse.corpora.bank.splits import split_of
from hf_discourse.corpora.corpus import Splits
from hf_discourse.corpora.sources import SourceFile, source_files, source_folder
from hf_discourse.errors import DiscourseError
from hf_discourse.extras import need_train
from hf_discourse.formats.notes import Note

_BLOCKS_A_DOCUMENT = 8


def read_bank(name: str, data_dir: Path, _notes: list[Note], _encoding: str) -> Splits:
    _check_sources(name, data_dir)
    records = read_records(LABELS / name)
    splits: Splits = {}
    for record, document in zip(records, documents_of(records, data_dir), strict=True):
        splits.setdefault(record["split"], []).append(document)
    return splits


def read_unlabelled(data_dir: Path, _notes: list[Note], _encoding: str) -> Splits:
    """All the training text in the bank's sources, a few paragraphs a document."""
    _check_sources(UNLABELLED, data_dir)
    documents = []
    for file in (file for file in source_files(UNLABELLED) if file.path != NTREX_IDS):
        for part, blocks in EXTRACTORS[file.folder](file.under(data_dir)).items():
            if split_of(file.folder, file.path, part) != "train":
                continue
            prose = [block for block in blocks if block.text]
            for start in range(0, len(prose), _BLOCKS_A_DOCUMENT):
                name = f"{file.folder}/{file.path}:{part}:{start}"
                text = join(prose[start : start + _BLOCKS_A_DOCUMENT])
                meta = {"language": _language(file, text)}
                documents.append(Document(name, text, layers=frozenset(), meta=meta))
    return {"train": documents}


def read_in_one_script(name: str, data_dir: Path, notes: list[Note], encoding: str) -> Splits:
    """The bank's Chinese speech is all Traditional, and most of its writing is Simplified."""
    need_train(name, "opencc")
    from opencc import OpenCC

    convert = OpenCC(IN_ONE_SCRIPT[name][1]).convert
    texts = read_unlabelled(data_dir, notes, encoding)["train"]
    return {
        "train": [replace(d, text=convert(d.text)) for d in texts if d.meta["language"] == "zh"]
    }


def _language(file: SourceFile, text: str) -> str:
    if file.folder == "ntrex":
        return next(code for code in LANGUAGES if file in source_files(f"bank-{code}"))
    folders, _, name = f"{file.folder}/{file.path}".rpartition("/")
    words = regex.split(r"[-/.]", name if file.folder == "xquad" else folders)
    unnamed = "zh" if len(regex.findall(r"\p{Han}", text)) > len(text) / 4 else "en"
    return next((word for word in words if word in LANGUAGES), unnamed)


def _check_sources(name: str, data_dir: Path) -> None:
    for file in source_files(name):
        path = file.under(data_dir)
        if not path.is_file():
            raise DiscourseError(f"{path}: is missing; run `hf-discourse data download {name}`")
        if hashlib.sha256(path.read_bytes()).hexdigest() != file.sha256:
            raise DiscourseError(
                f"{path}: is not the file that {name} was labelled on; "
                f"run `hf-discourse data download {name}` to restore it"
            )


def written_documents() -> list[Document]:
    """The training texts that were written for the bank, which need no download."""
    records = read_records(LABELS, f"bank-*/*{WRITTEN}*")
    documents = documents_of((r for r in records if r["split"] == "train"), Path())
    return [replace(document, convention=CONVENTION) for document in documents]


def source_names(name: str) -> list[str]:
    """The files that a corpus's text is taken from, each after its repository's folder."""
    real = (record for record in read_records(LABELS / name) if "text" not in record)
    names = {f"{record['source']}/{record['file']}" for record in real}
    return sorted(names | {f"ntrex/{NTREX_IDS}" for name in names if name.startswith("ntrex/")})


def documents_of(records: Iterable[Record], data_dir: Path) -> list[Document]:
    @cache
    def parts(source: str, file: str) -> Parts:
        return EXTRACTORS[source](source_folder(data_dir, source) / file)

    def text(record: Record) -> str:
        if "text" in record:
            return record["text"]
        blocks = parts(record["source"], record["file"])[record["part"]]
        extracted = join(blocks[slice(*record["blocks"])])
        if checksum(extracted) != record["checksum"]:
            raise DiscourseError(
                f"{record['source']}/{record['file']}: gives other text than {record['id']} was "
                "labelled on; install the markdown-it-py version in scripts/constraints.txt"
            )
        return extracted

    return [_tidied(to_document(record, text(record))) for record in records]


def _tidied(document: Document) -> Document:
    def tidied(relation: Relation) -> Relation:
        arg1, arg2 = tidy_arguments(document.text, relation.arg1, relation.arg2)
        return replace(relation, arg1=arg1, arg2=arg2)

    return map_relations(document, tidied)
