"""One split's folder: raw texts, their tokens, and the gold relations."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from hf_discourse.core.document import SENSELESS_TYPES, Document, Relation
from hf_discourse.core.senses import to_pdtb_senses
from hf_discourse.core.spans import Spans
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.conll.rows import Row, read_rows
from hf_discourse.formats.notes import Note
from hf_discourse.formats.pdtb import relation_gaps, type_name
from hf_discourse.formats.quotations import misquotation
from hf_discourse.storage.files import BOM, read_json, read_text, visible_files

# Each under its name of 2016, then of 2015.
GOLD = ("relations.json", "pdtb-data.json")
PARSES = ("parses.json", "pdtb-parses.json")
NO_SENSES = ("relations-no-senses.json",)
_CHECK_THE_TEXT = "check that it is the annotated text, unedited, and check --encoding"


def find_file(folder: Path, names: Iterable[str]) -> Path | None:
    return next(filter(Path.is_file, (folder / name for name in names)), None)


def need_file(folder: Path, names: tuple[str, ...]) -> Path:
    if not (path := find_file(folder, names)):
        raise DiscourseError(f"{folder}: expected the CoNLL folder of one split, with {names[0]}")
    return path


def read_texts(folder: Path, encoding: str | None) -> dict[str, str]:
    """By document. Unless an encoding is named, the Wall Street Journal's files are Latin-1."""
    raw = folder / "raw"
    if not raw.is_dir():
        raise DiscourseError(f"{folder}: has no raw folder of texts")
    return {
        file.name: read_text(
            file, encoding or ("latin-1" if file.name.startswith("wsj_") else "utf-8")
        ).removeprefix(BOM)
        for file in visible_files(raw)
    }


def read_documents(folder: Path, notes: list[Note], encoding: str | None) -> list[Document]:
    path, texts = need_file(folder, GOLD), read_texts(folder, encoding)
    grouped = rows_by_document(path, texts, notes)
    documents = []
    for id, text in texts.items():
        relations = []
        for row in grouped[id]:
            try:
                relations.append(_relation(row))
            except ValueError as problem:
                raise error_at(path, row.line, problem) from None
            notes += [
                Note(f"{path}:{row.line}", gap, False) for gap in relation_gaps(relations[-1])
            ]
        if not relations:
            notes.append(Note(str(folder / "raw" / id), "no relations, so it teaches none", False))
        documents.append(Document(id, text, tuple(relations)))
    return documents


def rows_by_document(path: Path, texts: dict[str, str], notes: list[Note]) -> dict[str, list[Row]]:
    """The rows of a gold file, once their offsets are known to fit the texts."""
    grouped: dict[str, list[Row]] = defaultdict(list)
    for row in read_rows(path):
        if row.document not in texts:
            raise error_at(path, row.line, f"{row.document} has no text in {path.parent / 'raw'}")
        grouped[row.document].append(row)
    for id, rows in grouped.items():
        misquoted = {}
        for row in rows:
            for name, part in row.parts.items():
                if part.tokens and not part.spans:
                    raise error_at(path, row.line, f"{name} has no CharacterSpanList, as gold must")
                if any(end > len(texts[id]) for _, end in part.spans):
                    problem = f"{name} runs past the end of raw/{id}; {_CHECK_THE_TEXT}"
                    raise error_at(path, row.line, problem)
                if difference := misquotation(texts[id], part.spans, part.words):
                    misquoted[row.line] = f"{name} {difference}"
        # The task's own quotations are sometimes inexact, so a few do not condemn a text.
        if 2 * len(misquoted) > len(rows):
            line = min(misquoted)
            raise error_at(path, line, f"{misquoted[line]} in raw/{id}; {_CHECK_THE_TEXT}")
        notes += [Note(f"{path}:{line}", problem, False) for line, problem in misquoted.items()]
    return grouped


def read_tokens(path: Path, texts: dict[str, str]) -> dict[str, Spans]:
    """The offsets of each document's tokens. Nothing else is read, as `Linkers` are gold."""
    tokens = {}
    for id, parse in read_json(path).items():
        if id not in texts:
            raise DiscourseError(f"{path}: {id} has no text in {path.parent / 'raw'}")
        try:
            words = [
                (str(form), (int(about["CharacterOffsetBegin"]), int(about["CharacterOffsetEnd"])))
                for sentence in parse["sentences"]
                for form, about in sentence["words"]
            ]
        except (KeyError, TypeError, ValueError, OverflowError):
            raise DiscourseError(
                f"{path}: expected {id} to have sentences of words with character offsets"
            ) from None
        wrong = [found for form, span in words if (found := misquotation(texts[id], (span,), form))]
        if 4 * len(wrong) > len(words):
            raise DiscourseError(f"{path}: a word {wrong[0]} in raw/{id}; {_CHECK_THE_TEXT}")
        tokens[id] = tuple(span for _, span in words)
    return tokens


def _relation(row: Row) -> Relation:
    kind = type_name(row.type)
    is_senseless = kind in SENSELESS_TYPES
    return Relation(
        kind,
        tuple(sorted(row.connective.spans)) if kind in ("Explicit", "AltLex") else (),
        tuple(sorted(row.arg1.spans)),
        tuple(sorted(row.arg2.spans)),
        () if is_senseless else to_pdtb_senses(row.senses),
        source_senses=() if is_senseless else row.senses,
    )
