"""Corpora in a folder of the user's. Each of its files is read, or is noted as left out."""

import hashlib
from collections import defaultdict
from pathlib import Path

import regex

from hf_discourse.core.document import Document
from hf_discourse.corpora.corpus import DESCRIPTION, Splits
from hf_discourse.corpora.pairs import SplitRule, annotation_folders, read_pairs
from hf_discourse.corpora.split_names import file_split, split_named
from hf_discourse.errors import DiscourseError
from hf_discourse.formats import disrpt, jsonl, pdtb
from hf_discourse.formats.notes import Note
from hf_discourse.formats.pdtb_writing import INDEX
from hf_discourse.storage.files import visible_files
from hf_discourse.storage.shard_folders import check_shards
from hf_discourse.storage.streams import format_suffix, is_packed_copy

_RECORD_SUFFIXES = (".jsonl", ".ndjson")
_DISRPT_SUFFIXES = (*disrpt.TOKEN_SUFFIXES, ".rels")
_MOST_FILES_LISTED = 20  # of one folder
PDTB_SECTIONS = {
    "pdtb": {"train": range(2, 22), "dev": range(22, 23), "test": range(23, 24)},
    "pdtb-ji": {"train": range(2, 21), "dev": range(2), "test": range(21, 23)},
}


def all_train(_id: str) -> str:
    return "train"


def by_section(scheme: str) -> SplitRule:
    def split_of(id: str) -> str | None:
        match = regex.search(r"wsj_([0-9]{2})", id)
        sections = PDTB_SECTIONS[scheme].items()
        return next((name for name, held in sections if match and int(match[1]) in held), None)

    return split_of


def by_name_hash(id: str) -> str:
    """80/10/10 by document, the same on every machine, for a corpus with no official split."""
    tenth = hashlib.sha256(Path(id).name.encode()).digest()[0] * 10 // 256
    return {8: "dev", 9: "test"}.get(tenth, "train")


def read_path(
    path: Path, notes: list[Note], encoding: str, split_of: SplitRule = all_train
) -> Splits:
    """`split_of` places the documents of raw and ann folders that have no split folders."""
    if path.is_file():
        return {file_split(path) or "train": _read_file(path, notes, encoding)}
    check_shards(path)
    splits: Splits = defaultdict(list)
    read: set[Path] = set()  # files, and folders that account for their own files
    if pair := annotation_folders(path):
        splits.update(read_pairs(*pair, notes, encoding, split_of))
        read.update(pair)
    for folder in sorted(path.glob("[!.]*/")):
        if split := split_named(folder.name):
            splits[split] += _read_split_folder(folder, notes, encoding, read)
    in_folders = {split for split, documents in splits.items() if documents}
    groups = _file_groups(path)
    some_named = any(file_split(group[0]) for group in groups)
    for group in groups:
        split = file_split(group[0])
        if in_folders and split in (None, *in_folders):
            why = "its split is read from a folder" if split else "its name has no split"
            notes += [Note(str(file), why) for file in group]
        else:
            if some_named and not split:
                why = "its name has no split, so it is in train"
                notes.append(Note(str(group[0]), why, left_out=False, whole=True))
            splits[split or "train"] += _read_file(group[0], notes, encoding)
        read.update(group)
    if not read:
        has_xml = any(file.suffix.lower() == ".xml" for file in visible_files(path))
        raise DiscourseError(
            f"{path}: holds no corpus; expected raw and ann folders, DISRPT files, .jsonl files "
            "or CoNLL's relations.json" + f"; what it holds {pdtb.NOT_XML}" * has_xml
        )
    notes += _unread(path, read)
    return splits


def _read_split_folder(
    folder: Path, notes: list[Note], encoding: str, read: set[Path]
) -> list[Document]:
    if pair := annotation_folders(folder):
        read.update(pair)
        return read_pairs(*pair, notes, encoding, all_train)["train"]
    groups = _file_groups(folder)
    read.update(file for group in groups for file in group)
    return [document for group in groups for document in _read_file(group[0], notes, encoding)]


def _file_groups(folder: Path) -> list[list[Path]]:
    """A DISRPT split is several files of one name, and is read once, through the first.

    Of records that lie there both plain and gzipped, the plain ones are read.
    """
    groups = defaultdict(list)
    for file in sorted(folder.glob("[!.]*")):
        if not file.is_file():
            continue
        if file.suffix.lower() in _DISRPT_SUFFIXES:
            groups[file.stem, True].append(file)
        elif format_suffix(file) in _RECORD_SUFFIXES and not is_packed_copy(file):
            groups[file.name, False].append(file)
    return [
        sorted(files, key=lambda file: is_disrpt and _DISRPT_SUFFIXES.index(file.suffix.lower()))
        for (_, is_disrpt), files in groups.items()
    ]


def _read_file(file: Path, notes: list[Note], encoding: str) -> list[Document]:
    if file.suffix.lower() in _DISRPT_SUFFIXES:
        return disrpt.read_documents(file, notes, encoding)
    if format_suffix(file) in (*_RECORD_SUFFIXES, ".json"):
        return jsonl.read_documents(file, encoding)
    kinds = ", ".join((".jsonl", *_DISRPT_SUFFIXES))
    raise DiscourseError(f"{file}: expected a folder or a {kinds} file")


def _unread(path: Path, read: set[Path]) -> list[Note]:
    """The account of every file that no reader has seen."""
    left = defaultdict(list)
    for file in visible_files(path):
        if file.name not in (DESCRIPTION, INDEX) and read.isdisjoint((file, *file.parents)):
            left[path / file.relative_to(path).parts[0]].append(file)
    notes = []
    for place, files in left.items():
        if place.is_dir() and not split_named(place.name):
            why = "its folder is not named for a split"
        else:
            why = "it is not among the corpus's files"
        listed = files if len(files) <= _MOST_FILES_LISTED else [f"{place} ({len(files)} files)"]
        notes += [Note(str(file), why) for file in listed]
    return notes
