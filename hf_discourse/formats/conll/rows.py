"""A file of relations, gold or a system's: one JSON object a line."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hf_discourse.core.spans import Spans
from hf_discourse.errors import error_at
from hf_discourse.storage.files import parse_json, read_lines

PARTS = ("Arg1", "Arg2", "Connective")
_ADDRESS_LENGTH, _INDEX_IN_DOCUMENT = 5, 2


@dataclass(frozen=True)
class Part:
    """An argument or a connective. A system gives only its tokens."""

    tokens: tuple[int, ...] = ()
    spans: Spans = ()
    words: str = ""


@dataclass(frozen=True)
class Row:
    document: str
    type: str
    senses: tuple[str, ...]
    arg1: Part
    arg2: Part
    connective: Part
    id: int | str | None = None
    line: int = 0

    @property
    def parts(self) -> dict[str, Part]:
        return dict(zip(PARTS, (self.arg1, self.arg2, self.connective), strict=True))


def read_rows(path: Path, encoding: str = "utf-8") -> list[Row]:
    rows = []
    for number, line in read_lines(path, encoding):
        if line.strip():
            record = parse_json(line, path, number, "expected one relation a line")
            try:
                rows.append(_row(record, number))
            except ValueError as problem:
                raise error_at(path, number, problem) from None
    return rows


def system_line(row: Row) -> str:
    record: dict[str, Any] = {"DocID": row.document} | ({} if row.id is None else {"ID": row.id})
    record |= {"Type": row.type, "Sense": row.senses}
    record |= {name: {"TokenList": part.tokens} for name, part in row.parts.items()}
    return json.dumps(record) + "\n"


def _row(record: Any, line: int) -> Row:
    if not isinstance(record, dict):
        raise ValueError("expected one relation a line, as a JSON object")
    for key in ("DocID", "Type"):
        if not isinstance(record.get(key), str):
            raise ValueError(f'expected a CoNLL relation, with a string under "{key}"')
    senses = record.get("Sense")
    if not isinstance(senses, list) or not all(isinstance(sense, str) for sense in senses):
        raise ValueError('expected a list of strings under "Sense"')
    if not isinstance(record.get("ID"), int | str | None):
        raise ValueError('expected a whole number under "ID"')
    arg1, arg2, connective = (_part(record.get(name), name) for name in PARTS)
    return Row(
        record["DocID"],
        record["Type"],
        tuple(senses),
        arg1,
        arg2,
        connective,
        record.get("ID"),
        line,
    )


def _part(fields: Any, name: str) -> Part:
    if not isinstance(fields, dict):
        raise ValueError(f'expected an object under "{name}"')
    # The 2015 files give an implicit connective no list of tokens.
    listed = fields.get("TokenList", [] if name == "Connective" else None)
    if not isinstance(listed, list) or not all(
        type(token) is int or _is_numbers(token, _ADDRESS_LENGTH) for token in listed
    ):
        raise ValueError(f"expected {name}'s TokenList to list token indices or gold addresses")
    spans = fields.get("CharacterSpanList") or []
    if not isinstance(spans, list) or not all(
        _is_numbers(span, 2) and 0 <= span[0] <= span[1] for span in spans
    ):
        raise ValueError(f"expected {name}'s CharacterSpanList to list [start, end] pairs")
    return Part(
        tuple(token if type(token) is int else token[_INDEX_IN_DOCUMENT] for token in listed),
        tuple((start, end) for start, end in spans if start < end),
        str(fields.get("RawText") or ""),
    )


def _is_numbers(value: Any, length: int) -> bool:
    return isinstance(value, list) and [type(item) for item in value] == [int] * length
