"""Labelling a table of argument pairs, or the relations of a corpus."""

import io
import sys
from collections.abc import Iterator
from itertools import chain, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hf_discourse.core.document import SENSELESS_TYPES, Document
from hf_discourse.core.progress import progress_bar
from hf_discourse.corpora.catalogue import CATALOGUE, data_folder
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import DiscourseError, error_at, remark
from hf_discourse.formats.conll.folder import GOLD
from hf_discourse.formats.disrpt import companions
from hf_discourse.formats.output import Format, choose_format, write_documents
from hf_discourse.formats.tables.reading import TABLE_SUFFIXES, read_table
from hf_discourse.formats.tables.writing import stream_table, write_table
from hf_discourse.formats.terminal import console_on, print_table, sense_cell
from hf_discourse.parsing.labelling import Label, relabelled
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.storage.files import check_not_input
from hf_discourse.storage.streams import format_suffix
from hf_discourse.text.pairs import pair_document

if TYPE_CHECKING:
    from hf_discourse.parsing.engine import Engine

Row = dict[str, Any]
_ADDED = ("predicted_type", "predicted_sense", "predicted_level3", "predicted_score")
_WITHOUT_WORDS = {kind.lower() for kind in ("Implicit", *SENSELESS_TYPES)}


def is_table(source: str, encoding: str | None) -> bool:
    """JSON Lines may hold pairs or a corpus's records."""
    path = Path(source).expanduser()
    kind = None if path.is_dir() or path.name in GOLD else TABLE_SUFFIXES.get(format_suffix(path))
    if kind != "jsonl":
        return kind is not None
    _, first = next(read_table(path, encoding=encoding or "utf-8"), (0, {}))
    return "relations" not in first


def label_corpus(
    source: str,
    target: Path | None,
    format: Format | None,
    model: ModelChoice,
    *,
    split: str | None,
    keep_types: bool,
    data_dir: Path | None,
    encoding: str | None,
) -> None:
    format = choose_format(format, target)
    path = Path(source.partition("=")[2] or source).expanduser()
    places = [path.parent / "raw", path] if path.name in GOLD else [path, *companions(path)]
    places = [data_folder(data_dir)] if source in CATALOGUE else places
    check_not_input(target, [*places, *model.own_files])
    corpus = load_corpus(source, data_dir, encoding=encoding)
    documents = corpus[split] if split else list(chain(*corpus.splits.values()))
    if not any(r.arg2 for document in documents for r in document.all_relations):
        raise DiscourseError(f"{source}: has no relations with arguments; use parse for raw text")
    engine = model.load()

    def labelled(bar: Any) -> Iterator[Document]:
        for document, labels in engine.label(documents):
            if missing := labels.count(None):
                remark(f"{document.id}: {missing} of {len(labels)} lack an argument, and a label")
            bar.update()
            yield relabelled(document, labels, keep_types)

    with progress_bar("Labelling", "document", len(documents), _is_quiet(model, target)) as bar:
        write_documents(labelled(bar), format, target)


def label_table(
    path: Path,
    target: Path | None,
    format: Format | None,
    model: ModelChoice,
    *,
    encoding: str,
    sheet: str | None,
) -> None:
    """Each row keeps its columns, and gains the label and a probability for each sense."""
    if (format := choose_format(format, target)) in ("pipe", "html"):
        raise DiscourseError(f"a table of pairs has no text to write as {format}; choose csv")
    if format == "table" and target:
        raise DiscourseError("--format table is for the terminal; choose csv, or leave out -o")
    check_not_input(target, [path, *model.own_files])
    rows = read_table(path, ("arg1", "arg2"), encoding=encoding, sheet=sheet)
    if (first := next(rows, None)) is None:
        raise DiscourseError(f"{path}: has no rows")
    with progress_bar("Labelling", "row", None, _is_quiet(model, target)) as bar:
        labelled = _labelled_rows(model.load(), chain([first], rows), path, bar)
        if target:
            write_table(target, (), labelled, format)
        elif format == "table":
            _print(labelled)
        else:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", newline="")
            stream_table(sys.stdout, (), labelled, format)


def _is_quiet(model: ModelChoice, target: Path | None) -> bool:
    return model.quiet or (target is None and sys.stdout.isatty())


def _labelled_rows(
    engine: "Engine", rows: Iterator[tuple[int, Row]], path: Path, bar: Any
) -> Iterator[Row]:
    rows, ahead = tee(rows)
    labels = engine.label((_pair(row, path, line) for line, row in ahead), likeliest=True)
    for (line, row), (_, (label,)) in zip(rows, labels, strict=True):
        if label is None:
            remark(f"{path}:{line}: an argument has no words, so the row has no label")
        bar.update()
        yield row | _cells(label, engine.settings.senses)


def _cells(label: Label | None, senses: list[str]) -> Row:
    own = (label.type, label.sense, label.level3, label.score) if label else (None,) * len(_ADDED)
    shares = {f"p_{sense}": label and round(label.probabilities[sense], 4) for sense in senses}
    return dict(zip(_ADDED, own, strict=True)) | shares


def _pair(row: Row, path: Path, line: int) -> Document:
    cells = [row["arg1"], row["arg2"], _connective(row)]
    if any(isinstance(cell, list | dict) for cell in cells):
        raise error_at(path, line, "expected text under arg1, arg2 and connective")
    arg1, arg2, connective = ("" if cell is None else str(cell) for cell in cells)
    return pair_document(arg1, arg2, connective, f"{path}:{line}")


def _connective(row: Row) -> Any:
    """That of an Implicit row was inserted by an annotator, and would give the sense away."""
    named = {name.strip().lower(): value for name, value in row.items()}
    is_inserted = str(named.get("type")).strip().lower() in _WITHOUT_WORDS
    return None if is_inserted else named.get("connective")


def _print(rows: Iterator[Row]) -> None:
    lines = (
        [kind, sense_cell([sense], level3), *words, score]
        for row in rows
        for kind, sense, level3, score in [[row[name] or "" for name in _ADDED]]
        for words in [[_connective(row) or "", row["arg1"] or "", row["arg2"] or ""]]
    )
    header = ("Type", "Sense", "Connective", "Arg1", "Arg2", "Score")
    print_table(console_on(sys.stdout), header, lines)
