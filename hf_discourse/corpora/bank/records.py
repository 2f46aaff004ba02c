"""The bank's stored form: one line a document, with offsets into a text that is named or given."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hf_discourse.core.document import Document, Relation
from hf_discourse.core.senses import to_level3, to_pdtb_senses
from hf_discourse.core.spans import Spans
from hf_discourse.storage.files import read_lines, write_text

LABELS = Path(__file__).with_name("labels")
WRITTEN = "written"

Record = dict[str, Any]
"""`id`, `split`, `source`, `genre`, `language` and `relations`. Written text is under `text`. Real
text is named by `file`, `part` and `blocks`, and `checksum` is that of the extracted text."""


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_records(folder: Path, pattern: str = "*") -> list[Record]:
    files = sorted(folder.glob(f"{pattern}.jsonl"))
    return [json.loads(line) for file in files for _, line in read_lines(file) if line]


def write_records(path: Path, records: Iterable[Record]) -> None:
    lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) for record in records)
    write_text(path, "".join(f"{line}\n" for line in lines))


def to_row(relation: Relation) -> str:
    """`type|connective|Arg1|Arg2|sense`, with spans as in the PDTB Annotator's files."""
    spans = (relation.connective, relation.arg1, relation.arg2)
    fields = (";".join(f"{start}..{end}" for start, end in parts) for parts in spans)
    sense = ".".join(filter(None, (*relation.senses, relation.level3)))
    return "|".join((str(relation.type), *fields, sense))


def _from_row(row: str) -> Relation:
    kind, connective, arg1, arg2, sense = row.split("|")
    spans = _spans(connective), _spans(arg1), _spans(arg2)
    return Relation(kind, *spans, to_pdtb_senses([sense]), level3=to_level3(sense))


def _spans(field: str) -> Spans:
    parts = (part.partition("..") for part in field.split(";") if part)
    return tuple((int(start), int(end)) for start, _, end in parts)


def to_document(record: Record, text: str) -> Document:
    relations = [_from_row(row) for row in record["relations"]]
    return Document(
        record["id"],
        text,
        tuple(relation for relation in relations if relation.arg1),
        unattached=tuple(relation for relation in relations if not relation.arg1),
        meta={key: record[key] for key in ("language", "source", "genre", "kind") if key in record},
    )
