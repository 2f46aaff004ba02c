"""JSON Lines and JSON arrays: one object a row."""

import json
import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import chain
from typing import Any, cast

from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.tables.cells import plain
from hf_discourse.formats.tables.request import Request, Rows
from hf_discourse.storage.files import BOM, parse_json
from hf_discourse.storage.streams import (
    check_readable,
    check_whole_size,
    format_suffix,
    numbered_lines,
    open_text,
)

Lines = Iterator[tuple[int, str]]
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_WITHOUT_COLUMN = 100  # rows at the start, before the column is taken to be misnamed


def read_rows(request: Request) -> Rows:
    with open_text(request.path, request.encoding) as stream:
        # An array is often one line, which only the limit on whole files should bound.
        start = cast(BufferedReader, stream.buffer).peek(1).removeprefix(BOM.encode())
        is_array = start.startswith(b"[")
        if is_array and request.path.suffix.lower() == ".json" and request.path.is_file():
            check_whole_size(request.path, request.path.stat().st_size)
            yield from from_lines(enumerate(stream, start=1), request)
        else:
            yield from from_lines(numbered_lines(stream, request.name), request)


def from_lines(lines: Lines, request: Request) -> Rows:
    """JSON Lines, or one array or object that is laid out over many lines."""
    head = []
    for number, line in lines:
        if line.strip():
            head.append((number, line))
        if len(head) == 2:
            break
    if not head:
        return
    first = head[0][1].removeprefix(BOM).strip()
    if "\0" in first[:4]:  # UTF-16 or binary, so every other line would fail as well
        check_readable(first, request.name, head[0][0], request.encoding)
    is_array = first.startswith("[") and (len(head) == 1 or not first.endswith("]"))
    is_array |= not first.startswith("{") and format_suffix(request.path) == ".json"
    goes_on = first.endswith(("{", "[", ",")) and not head[-1][1].startswith('{"')
    is_spread = first.startswith("{") and goes_on
    lines = chain(head, lines)
    values = _whole(lines, request) if is_array or is_spread else _each_line(lines, request)
    yield from _objects(values, request)


def _each_line(lines: Lines, request: Request) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        try:
            check_readable(line, request.name, number, request.encoding)
            if line := line.removeprefix(BOM).strip():
                yield number, parse_json(line, request.name, number, "expected one object a line")
        except DiscourseError as error:
            request.reject(error)


def _whole(lines: Lines, request: Request) -> Iterator[tuple[int, Any]]:
    """An array's items are numbered from 1."""
    if request.path.is_file():
        check_whole_size(request.path, request.path.stat().st_size)
    parts, size, reached = [], 0, 1
    for number, line in lines:
        check_readable(line, request.name, number, request.encoding)
        check_whole_size(request.path, size := size + len(line))
        parts.append("\n" * (number - reached) + line.removeprefix(BOM))
        reached = number + 1
    content = parse_json("".join(parts), request.name, 1, "expected an array of objects")
    return enumerate(content if isinstance(content, list) else [content], start=1)


def _objects(values: Iterable[tuple[int, Any]], request: Request) -> Rows:
    held: list[DiscourseError] | None = []
    for number, value in values:
        try:
            row = _checked(value, request)
        except ValueError as problem:
            request.reject(error_at(request.name, number, problem))
            continue
        if all(column in row for column in request.columns):
            for error in held or ():
                request.reject(error)
            held = None
            yield number, row
        elif held is None:
            request.reject(request.no_column(row, f"{request.name}:{number}"))
        else:
            held.append(request.no_column(row, f"{request.name}:{number}"))
            if len(held) == _MOST_WITHOUT_COLUMN:
                break
    if held:
        raise held[0]


def _checked(value: Any, request: Request) -> dict[str, Any]:
    """Half of an emoji, as a cut tweet has, is replaced in a field that is only carried along."""
    if not isinstance(value, dict):
        raise ValueError('expected an object, such as {"text": "..."}')
    try:
        row = dict(zip(request.respell(value), plain(value).values(), strict=True))
        if not _SURROGATE.search(written := json.dumps(row, ensure_ascii=False)):
            return row
    except RecursionError:
        raise ValueError("JSON is nested too deeply") from None
    mended = json.loads(_SURROGATE.sub("\ufffd", written))
    if any(mended.get(column) != row.get(column) for column in request.columns):
        raise ValueError("holds half of a surrogate pair, which is not a character")
    return mended
