"""Writing documents in a format chosen by name."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.formats import csv, html, jsonl, pdtb, terminal
from hf_discourse.storage.files import check_new_folder, open_staged, staged_folder

Format = Literal["table", "jsonl", "csv", "pipe", "html"]
_WRITERS = {"table": terminal, "jsonl": jsonl, "csv": csv, "html": html}
_BY_SUFFIX: dict[str, Format] = {".csv": "csv", ".html": "html", ".htm": "html"}


def choose_format(asked: Format | None, target: Path | None) -> Format:
    """Also refuses a target that cannot take the format, before any work is done."""
    if asked == "pipe":
        if target is None:
            raise DiscourseError("--format pipe writes raw and ann folders; name a folder with -o")
        check_new_folder(target)
    elif target and target.is_dir():
        raise DiscourseError(f"{target} is a folder; name a file, or choose --format pipe")
    if target is None:
        return asked or ("table" if sys.stdout.isatty() else "jsonl")
    return asked or _BY_SUFFIX.get(target.suffix.lower(), "jsonl")


def write_documents(documents: Iterable[Document], format: Format, target: Path | None) -> None:
    """Write to `target` whole or not at all, or else stream to standard output."""
    if target is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="", line_buffering=True)
        _WRITERS[format].write_documents(documents, sys.stdout)
    elif format == "pipe":
        with staged_folder(target) as folder:
            pdtb.write_documents(documents, folder)
    else:
        with open_staged(target) as stream:
            _WRITERS[format].write_documents(documents, stream)
