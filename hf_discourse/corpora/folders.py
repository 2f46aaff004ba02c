"""Corpora in a folder of the user's: DISRPT files, or raw and ann folders."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import regex

from hf_discourse.core.document import Document
from hf_discourse.corpora.corpus import Splits
from hf_discourse.errors import DiscourseError
from hf_discourse.formats import disrpt, jsonl, pdtb
from hf_discourse.formats.notes import Note, is_masked
from hf_discourse.storage.files import visible_files

SPLIT_NAMES = ("train", "dev", "test", "test2")
_FILE_SUFFIXES = (".jsonl", *disrpt.TOKEN_SUFFIXES, ".rels")
PDTB_SECTIONS = {
    "pdtb": {"train": range(2, 22), "dev": range(22, 23), "test": range(23, 24)},
    "pdtb-ji": {"train": range(2, 21), "dev": range(2), "test": range(21, 23)},
}

SplitRule = Callable[[str], str | None]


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
        return _read_files([path], notes, encoding)
    if pair := annotation_folders(path):
        return _read_pairs(*pair, notes, encoding, split_of)
    splits: Splits = {}
    for name in SPLIT_NAMES:
        if pair := annotation_folders(path / name):
            splits[name] = _read_pairs(*pair, notes, encoding, all_train)["train"]
    files = [file for file in visible_files(path) if file.parent == path] if not splits else []
    # A DISRPT split is several files of one name: read it once, through the best of them.
    best = {
        (file.stem, suffix == ".jsonl"): file
        for suffix in reversed(_FILE_SUFFIXES)
        for file in files
        if file.suffix == suffix
    }
    if not splits and not best:
        raise DiscourseError(
            f"{path}: holds no corpus; expected raw and ann folders, DISRPT files, .jsonl files "
            "or CoNLL's relations.json"
        )
    return splits or _read_files(sorted(best.values()), notes, encoding)


def annotation_folders(path: Path) -> tuple[Path, Path] | None:
    for parent in filter(Path.is_dir, (path, path / "data")):
        children = {child.name.lower(): child for child in parent.iterdir() if child.is_dir()}
        annotations = next(filter(None, map(children.get, ("ann", "gold", "pipe", "pdtb"))), None)
        if "raw" in children and annotations:
            return children["raw"], annotations
    return None


def read_pair(
    id: str, raw: Path, annotations: list[Path], notes: list[Note], encoding: str
) -> list[Document]:
    """The document, or none when its text is masked."""
    own_notes: list[Note] = []
    document = pdtb.read_document(id, raw, annotations, own_notes, encoding)
    if is_masked(document.text):
        notes.append(Note(str(raw), disrpt.MASKED))
        return []
    notes += own_notes
    return [document]


def _read_files(files: list[Path], notes: list[Note], encoding: str) -> Splits:
    splits: Splits = defaultdict(list)
    for file in files:
        if file.suffix not in _FILE_SUFFIXES:
            raise DiscourseError(f"{file}: expected a folder or a {', '.join(_FILE_SUFFIXES)} file")
        ending = regex.split(r"[_.-]", file.stem)[-1].replace("validation", "dev")
        splits[ending if ending in SPLIT_NAMES else "train"] += (
            jsonl.read_documents(file, encoding)
            if file.suffix == ".jsonl"
            else disrpt.read_documents(file, notes, encoding)
        )
    return splits


def _read_pairs(
    raw: Path, annotations: Path, notes: list[Note], encoding: str, split_of: SplitRule
) -> Splits:
    def by_id(folder: Path) -> dict[str, Path]:
        return {
            regex.sub(r"\.(txt|ann|pipe|raw)$", "", file.relative_to(folder).as_posix()): file
            for file in visible_files(folder)
        }

    texts, annotated = by_id(raw), by_id(annotations)
    notes += [Note(str(texts[id]), "no annotation file") for id in texts if id not in annotated]
    splits: Splits = defaultdict(list)
    for id, file in annotated.items():
        if id not in texts:
            raise DiscourseError(f"{file}: has no text of the same name in {raw}")
        if split := split_of(id):
            splits[split] += read_pair(id, texts[id], [file], notes, encoding)
        else:
            notes.append(Note(str(file), "its section is in no split"))
    return splits
