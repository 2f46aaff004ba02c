"""Writing documents in a format chosen by name or by suffix."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TextIO, cast

from hf_discourse.core.document import COLUMNS, Document
from hf_discourse.errors import DiscourseError
from hf_discourse.formats import html, jsonl, pdtb_writing, terminal
from hf_discourse.formats.tables.reading import TABLE_SUFFIXES
from hf_discourse.formats.tables.writing import BINARY_KINDS, stream_table, write_table
from hf_discourse.storage.files import check_new_folder, open_staged, staged_folder
from hf_discourse.storage.streams import format_suffix, is_gzipped

Format = Literal["table", "jsonl", "csv", "tsv", "xlsx", "parquet", "pipe", "html"]
_WRITERS = {"table": terminal, "jsonl": jsonl, "html": html}
_BY_SUFFIX = TABLE_SUFFIXES | {".html": "html", ".htm": "html"}
# Any other suffix, such as .out, names no format, and gets JSON Lines.
_OTHER_FORMATS = """
    7z ann arrow avro bz2 conll conllu db doc docx dta epub feather h5 hdf5 jpeg jpg md npy npz
    numbers ods odt orc pages pdf pickle pipe pkl png pptx rar rdata rds rels rtf sav sql sqlite
    svg tar tex tgz tok toml xhtml xls xlsb xlsm xml xz yaml yml zip zst
"""


def choose_format(asked: Format | None, target: Path | None) -> Format:
    """Also refuses a target that cannot take the format, before any work is done."""
    if target is None:
        if asked == "pipe":
            raise DiscourseError("--format pipe writes raw and ann folders; name a folder with -o")
        if asked in BINARY_KINDS:
            raise DiscourseError(f"--format {asked} writes a file; name one with -o")
        return asked or ("table" if sys.stdout.isatty() else "jsonl")
    if asked == "pipe":
        check_new_folder(target)
    elif target.is_dir():
        raise DiscourseError(f"{target} is a folder; name a file, or choose --format pipe")
    suffix = format_suffix(target)
    if not asked and suffix[1:] in _OTHER_FORMATS.split():
        raise DiscourseError(
            f"{target}: {suffix} files are not written; end the name in .jsonl, .jsonl.gz, .csv, "
            ".tsv, .xlsx, .parquet or .html, or give --format"
        )
    format = asked or cast(Format, _BY_SUFFIX.get(suffix, "jsonl"))
    if format in BINARY_KINDS and is_gzipped(target):
        raise DiscourseError(f"{target}: {format} is packed already; leave out .gz")
    return format


def write_documents(documents: Iterable[Document], format: Format, target: Path | None) -> None:
    """Write to `target` whole or not at all, or else to standard output."""
    if target is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="", line_buffering=True)
        _write_text(documents, format, sys.stdout)
    elif format == "pipe":
        with staged_folder(target) as folder:
            pdtb_writing.write_documents(documents, folder)
    elif format in BINARY_KINDS:
        write_table(target, COLUMNS, (row for d in documents for row in d.to_rows()), format)
    else:
        with open_staged(target) as stream:
            _write_text(documents, format, stream)


def _write_text(documents: Iterable[Document], format: Format, stream: TextIO) -> None:
    if format in _WRITERS:
        _WRITERS[format].write_documents(documents, stream)
    else:
        stream_table(stream, COLUMNS, (row for d in documents for row in d.to_rows()), format)
