"""Writing rows as a table file of any kind."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from hf_discourse.errors import DiscourseError
from hf_discourse.extras import need_train
from hf_discourse.formats.tables import delimited
from hf_discourse.formats.tables.cells import flat, json_line, plain
from hf_discourse.formats.tables.reading import READ_ONLY_SUFFIXES, TABLE_SUFFIXES
from hf_discourse.storage.files import open_staged, staged_file
from hf_discourse.storage.streams import format_suffix, is_gzipped

Row = Mapping[str, Any] | Sequence[Any]
Kinds = dict[str, set[type]]
BINARY_KINDS = ("xlsx", "parquet")


def table_kind(target: Path) -> str:
    """The kind that the suffix names. Call it before long work, as it refuses any other."""
    suffix = format_suffix(target)
    kind = TABLE_SUFFIXES.get(suffix)
    if not kind or suffix in READ_ONLY_SUFFIXES or (kind in BINARY_KINDS and is_gzipped(target)):
        raise DiscourseError(f"{target}: expected a .csv, .tsv, .xlsx, .parquet or .jsonl file")
    return kind


def write_table(
    target: Path, header: Sequence[str], rows: Iterable[Row], kind: str | None = None
) -> None:
    """Write the file whole or not at all, in flat memory.

    A row is a sequence in the header's order, or a mapping, whose other keys become columns too.
    """
    kind = kind or table_kind(target)
    if kind == "xlsx":
        from hf_discourse.formats.tables import excel

        with (
            staged_file(target) as path,
            _gathered(header, rows, partial(excel.check_fits, target)) as (kinds, cells),
        ):
            excel.check_fits(target, 1, {name: name for name in kinds})
            excel.write_rows(list(kinds), cells, path)
    elif kind == "parquet":
        need_train("Parquet", "pyarrow")
        from hf_discourse.formats.tables import parquet

        with staged_file(target) as path, _gathered(header, rows) as (kinds, cells):
            parquet.write_rows(kinds, cells, path)
    else:
        with open_staged(target) as stream:
            stream_table(stream, header, rows, kind)


def stream_table(stream: TextIO, header: Sequence[str], rows: Iterable[Row], kind: str) -> None:
    """As `write_table`, for `csv`, `tsv` or `jsonl` on an open stream."""
    if kind == "jsonl":
        stream.writelines(json_line(plain(_named(header, row))) for row in rows)
        return
    with _gathered(header, rows) as (kinds, cells):
        delimited.write_rows(kinds, cells, stream, "\t" if kind == "tsv" else ",")


def _named(header: Sequence[str], row: Row) -> Mapping[str, Any]:
    return row if isinstance(row, Mapping) else dict(zip(header, row, strict=True))


@contextmanager
def _gathered(
    header: Sequence[str],
    rows: Iterable[Row],
    check: Callable[[int, dict[str, Any]], None] | None = None,
) -> Iterator[tuple[Kinds, Iterator[list[Any]]]]:
    """The rows wait on disk, since the last of them may bring a new column."""
    kinds: Kinds = {name: set() for name in header}
    if len(kinds) < len(header):
        twice = next(name for name in header if header.count(name) > 1)
        raise DiscourseError(f"the table would have two columns named {twice!r}")
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for number, row in enumerate(rows, start=2):
            cells = {str(name): flat(value) for name, value in _named(header, row).items()}
            if check:
                check(number, cells)
            for name, value in cells.items():
                found = kinds[name] if name in kinds else kinds.setdefault(name, set())
                if value is not None and value != "":
                    found.add(str if type(value) is int and abs(value) >= 2**63 else type(value))
            waiting.write(json.dumps(list(map(cells.get, kinds))) + "\n")
        waiting.seek(0)
        yield kinds, (row + [None] * (len(kinds) - len(row)) for row in map(json.loads, waiting))
