"""The rows of a table file of any kind."""

from collections.abc import Callable, Sequence
from pathlib import Path

from hf_discourse.errors import DiscourseError, remark
from hf_discourse.extras import need_train
from hf_discourse.formats.tables import delimited, json_rows
from hf_discourse.formats.tables.request import Request, Rows, stop
from hf_discourse.storage.streams import format_suffix

READ_ONLY_SUFFIXES = (".xlsm", ".xlsb", ".xls", ".ods")
TABLE_SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    **dict.fromkeys(READ_ONLY_SUFFIXES, "xlsx"),
    ".parquet": "parquet",
    ".json": "jsonl",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}


def read_table(
    path: Path,
    columns: Sequence[str] = (),
    *,
    encoding: str = "utf-8",
    sheet: str | None = None,
    reject: Callable[[DiscourseError], None] = stop,
    hint: str = "",
) -> Rows:
    """Stream each row as its line number and a dictionary of values that JSON can hold.

    Every row has `columns`, which also tell the header from a title above it. If the table lacks
    one, the error lists those it has and ends with `hint`. A bad row goes to `reject`.
    """
    if (kind := TABLE_SUFFIXES.get(format_suffix(path))) is None:
        raise DiscourseError(
            f"{path}: expected a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file"
        )
    return read_rows(Request(path, columns, encoding, sheet, reject, remark, hint), kind)


def read_rows(request: Request, kind: str) -> Rows:
    if kind == "xlsx":
        from hf_discourse.formats.tables import workbooks

        return workbooks.read_rows(request)
    if kind == "parquet":
        need_train("Parquet", "pyarrow")
        from hf_discourse.formats.tables import parquet

        return parquet.read_rows(request)
    if kind == "jsonl":
        return json_rows.read_rows(request)
    return delimited.read_rows(request, "\t" if kind == "tsv" else ",")
