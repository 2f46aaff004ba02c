"""A folder of texts, and a folder of their annotations in the PDTB Annotator format."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import regex

from hf_discourse.core.document import Document
from hf_discourse.corpora.corpus import Splits
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats import disrpt, pdtb
from hf_discourse.formats.notes import Note, is_masked
from hf_discourse.formats.pdtb_writing import INDEX
from hf_discourse.formats.tables.reading import read_rows
from hf_discourse.formats.tables.request import Request
from hf_discourse.storage.files import visible_files

SplitRule = Callable[[str], str | None]
_SUFFIX = regex.compile(r"(?i)\.(txt|ann|pipe|raw)$")
# What the PDTB Annotator and Windows write for themselves.
_HOUSEKEEPING = ("adjudication_groups.xml", "thumbs.db", "desktop.ini")
_BYPRODUCT = regex.compile(r"(?i)^readme|(~|\.bak|\.orig)$")
_FEW_OVERRUNS, _ROWS_AN_OVERRUN = 5, 100


def annotation_folders(path: Path) -> tuple[Path, Path] | None:
    for parent in filter(Path.is_dir, (path, path / "data")):
        children = {child.name.lower(): child for child in parent.iterdir() if child.is_dir()}
        annotations = next(filter(None, map(children.get, ("ann", "gold", "pipe", "pdtb"))), None)
        if "raw" in children and annotations:
            return children["raw"], annotations
    return None


def read_pair(
    id: str,
    raw: Path,
    annotations: list[Path],
    notes: list[Note],
    encoding: str,
    in_section: bool = False,
) -> list[Document]:
    """The document, or none when its text is masked."""
    own_notes: list[Note] = []
    document = pdtb.read_document(id, raw, annotations, own_notes, encoding, in_section)
    if is_masked(document.text):
        notes.append(Note(str(raw), disrpt.MASKED))
        return []
    notes += own_notes
    return [document]


def read_pairs(
    raw: Path, annotations: Path, notes: list[Note], encoding: str, split_of: SplitRule
) -> Splits:
    """Every file of both folders is read or noted."""
    texts = _by_id(raw, notes, lambda file: file.suffix.lower() == ".txt")
    annotated = _by_id(
        annotations, notes, lambda file: (raw / file.relative_to(annotations)).exists()
    )
    for id, file in annotated.items():
        if id not in texts and file.suffix.lower() == ".xml":
            raise DiscourseError(f"{file}: {pdtb.NOT_XML}")
        if id not in texts:
            raise DiscourseError(f"{file}: has no text of the same name in {raw}")
    notes += [Note(str(texts[id]), "no annotation file") for id in texts if id not in annotated]
    index, splits, first_note = _read_index(raw.parent / INDEX), defaultdict(list), len(notes)
    for id, file in annotated.items():
        if not (split := split_of(id)):
            notes.append(Note(str(file), "its section is in no split"))
            continue
        for document in read_pair(id, texts[id], [file], notes, encoding, "/" in id):
            splits[split].append(replace(document, **index.get(id, {})))
    _check_overruns(notes[first_note:], splits)
    return splits


def _by_id(folder: Path, notes: list[Note], is_better: Callable[[Path], bool]) -> dict[str, Path]:
    named = defaultdict(list)
    for file in visible_files(folder):
        if file.name.lower() in _HOUSEKEEPING:
            continue
        if _BYPRODUCT.search(file.name):
            notes.append(Note(str(file), "it is no text or annotation"))
        else:
            named[_SUFFIX.sub("", file.relative_to(folder).as_posix())].append(file)
    chosen = {id: max(reversed(files), key=is_better) for id, files in named.items()}
    notes += [
        Note(str(file), f"a {chosen[id].suffix or 'bare'} file of the same name is read instead")
        for id, files in named.items()
        for file in files
        if file != chosen[id]
    ]
    return chosen


def _read_index(path: Path) -> dict[str, dict[str, Any]]:
    """What `--format pipe` noted of each document that the Annotator's files cannot hold."""
    index = {}
    for number, row in read_rows(Request(path, ("file", "id")), "jsonl") if path.is_file() else ():
        meta, convention = row.get("meta") or {}, row.get("convention")
        if not (isinstance(meta, dict) and isinstance(convention, str | None)):
            raise error_at(path, number, 'expected an object under "meta"')
        about = {"id": str(row["id"]), "meta": meta, "convention": convention}
        index[_SUFFIX.sub("", str(row["file"]))] = about
    return index


def _check_overruns(notes: list[Note], splits: Splits) -> None:
    """One in each of many files is no accident either."""
    over = [note for note in notes if note.reason == pdtb.OVERRUN]
    rows = sum(len(d.all_relations) for documents in splits.values() for d in documents)
    if len(over) > max(_FEW_OVERRUNS, rows // _ROWS_AN_OVERRUN):
        raise DiscourseError(
            f"{over[0].place}: {pdtb.OVERRUN}, here and in {len(over) - 1} more rows; "
            "check the raw files and --encoding"
        )
