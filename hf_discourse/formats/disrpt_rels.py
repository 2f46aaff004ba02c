"""DISRPT `.rels` files: one relation a row, with token indices into the token file."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import regex

from hf_discourse.core.senses import means_hypophora
from hf_discourse.core.spans import Spans
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.pdtb import type_name
from hf_discourse.storage.files import read_lines

_REQUIRED = ("doc", "unit1_toks", "unit2_toks", "dir", "orig_label", "label")


@dataclass(frozen=True)
class RelsRow:
    """Arguments are token ranges, counted from 0 with the end exclusive."""

    line: int
    columns: dict[str, str]
    type: str | None
    arg1: Spans
    arg2: Spans
    labels: tuple[str, ...]
    overlaps: bool = False
    """Whether it lists a token twice."""


def read_rels(path: Path, encoding: str = "utf-8") -> list[RelsRow]:
    lines = [(number, line) for number, line in read_lines(path, encoding) if line.strip()]
    if not lines:
        raise DiscourseError(f"{path}: is empty")
    header = [name.strip() for name in lines[0][1].split("\t")]
    if missing := [name for name in _REQUIRED if name not in header]:
        problem = f"expected a header of tab-separated column names; it lacks {', '.join(missing)}"
        raise error_at(path, lines[0][0], problem)
    rows = []
    for number, line in lines[1:]:
        try:
            rows.append(_parse_row(number, header, line.split("\t")))
        except ValueError as problem:
            raise error_at(path, number, problem) from None
    return rows


def token_ranges(field: str) -> Spans:
    """None for `_`. Ranges may overlap."""
    if field in ("", "_"):
        return ()
    ranges = []
    for part in field.split(","):
        match = regex.fullmatch(r"\s*([0-9]+)(?:-([0-9]+))?\s*", part)
        if not match or not 0 < int(match[1]) <= int(match[2] or match[1]):
            raise ValueError(f"expected token numbers such as 3-9,12, found {field!r}")
        ranges.append((int(match[1]) - 1, int(match[2] or match[1])))
    return tuple(sorted(ranges))


def _parse_row(number: int, header: list[str], values: list[str]) -> RelsRow:
    if len(values) != len(header):
        raise ValueError(f"expected {len(header)} columns separated by tabs, found {len(values)}")
    columns = dict(zip(header, map(str.strip, values), strict=True))
    units = [token_ranges(columns["unit1_toks"]), token_ranges(columns["unit2_toks"])]
    overlaps = any(a[1] > b[0] for a, b in pairwise(sorted(units[0] + units[1])))
    order = {"1<2": units, "1>2": units[::-1], "_": sorted(units)}
    if columns["dir"] not in order:
        raise ValueError(f"expected dir to be 1<2, 1>2 or _, found {columns['dir']!r}")
    arg1, arg2 = map(_merged, order[columns["dir"]])
    labels = tuple(label for label in columns["orig_label"].split(";") if label not in ("", "_"))
    kind = None if columns.get("rel_type", "_") in ("", "_") else type_name(columns["rel_type"])
    if labels and means_hypophora(labels[0]):
        kind = "Hypophora"
    return RelsRow(number, columns, kind, arg1, arg2, labels, overlaps)


def _merged(ranges: Spans) -> Spans:
    merged = list(ranges[:1])
    for start, end in ranges[1:]:
        if start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)
