"""Parquet files."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import parquet

from hf_discourse.formats.tables.cells import flat, plain
from hf_discourse.formats.tables.request import Request, Rows
from hf_discourse.storage.streams import check_packing, damage_reported, open_whole

_ROWS_READ, _ROWS_WRITTEN = 32, 10_000  # few are read at once, as one cell may be long
_BUFFER = 1 << 20


def read_rows(request: Request) -> Rows:
    with open_whole(request.path) as stream, damage_reported(request.path, "write it again"):
        file = parquet.ParquetFile(stream, buffer_size=_BUFFER, pre_buffer=False)
        if request.lacking(file.schema_arrow.names):
            raise request.no_column(file.schema_arrow.names)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        unpacked = sum(group.total_byte_size for group in groups)
        check_packing(request.path, unpacked, stream.seek(0, 2))
        names = request.respell(file.schema_arrow.names)
        number = 0
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(_ROWS_READ, [group], use_threads=False):
                for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield number, dict(zip(names, map(plain, cells), strict=True))


def write_rows(kinds: Mapping[str, set[type]], rows: Iterable[Sequence[Any]], path: Path) -> None:
    """`kinds` has the types of each column's values. A column that mixes them holds text."""
    schema = pyarrow.schema([(name, _arrow_type(found)) for name, found in kinds.items()])
    rows = iter(rows)
    with parquet.ParquetWriter(path, schema) as writer:
        while batch := list(islice(rows, _ROWS_WRITTEN)):
            columns = [
                _array(cells, field.type)
                for cells, field in zip(zip(*batch, strict=True), schema, strict=True)
            ]
            writer.write_batch(pyarrow.record_batch(columns, schema=schema))


def _arrow_type(kinds: set[type]) -> Any:
    if kinds == {bool}:
        return pyarrow.bool_()
    if kinds == {int}:
        return pyarrow.int64()
    return pyarrow.float64() if kinds and kinds <= {int, float} else pyarrow.string()


def _array(cells: Sequence[Any], kind: Any) -> Any:
    if kind == pyarrow.string():
        return pyarrow.array([None if cell is None else str(flat(cell)) for cell in cells], kind)
    number = float if kind == pyarrow.float64() else lambda cell: cell
    return pyarrow.array([None if cell in (None, "") else number(cell) for cell in cells], kind)
