"""Writing records so that they outlast a crash, and naming a document."""

import os
from collections.abc import Iterable
from pathlib import Path

from hf_discourse.core.document import Document
from hf_discourse.exploring.clusters import identity
from hf_discourse.formats.tables.cells import json_line
from hf_discourse.storage.files import open_staged


def key_of(document: Document) -> str:
    """The same whichever model has parsed it, and whoever has corrected it."""
    return f"{identity(document):016x}"


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Whole or not at all, and on the disk itself before it takes the old file's place."""
    with open_staged(path) as stream:
        stream.writelines(lines)
        stream.flush()
        os.fsync(stream.fileno())


def write_records(path: Path, documents: Iterable[Document]) -> None:
    write_lines(path, (json_line(document.to_dict()) for document in documents))
