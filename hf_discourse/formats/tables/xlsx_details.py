"""What calamine leaves out of an .xlsx sheet: number formats, and formulas with no result."""

import re
from dataclasses import dataclass, field
from typing import Any
from zipfile import ZipFile, is_zipfile

from openpyxl.utils.cell import coordinate_to_tuple

from hf_discourse.formats.office import attribute, read_part, related_part, stream_elements

# Such as 000, "S"000 and 0.00.
_DIGITS = re.compile(r'((?:"[^"]*"|\\.)*)(0+)(?:\.(0+))?((?:"[^"]*"|\\.)*)')
_BUILT_IN = {"2": "0.00"}


@dataclass
class Details:
    """A place is a row's number, from 1, and a column's index, from 0."""

    formats: dict[tuple[int, int], re.Match[str]] = field(default_factory=dict)
    uncomputed: list[tuple[int, int]] = field(default_factory=list)
    height: int = 0
    width: int = 0

    def shown(self, place: tuple[int, int], value: Any, is_name: bool) -> Any:
        """A number that is padded with zeros is a code, such as 007. So is the id 1.10."""
        if type(value) not in (int, float) or not (format := self.formats.get(place)):
            return value
        before, digits, decimals, after = (re.sub(r'["\\]', "", x) for x in format.groups(""))
        width = len(digits) + len(decimals) + bool(decimals)
        number = f"{value:0{width}.{len(decimals)}f}"
        is_code = is_name or (len(digits) > 1 and not decimals)
        return before + number + after if is_code and float(number) == value else value


def read_details(stream: Any, title: str) -> Details:
    """Other kinds of workbook have none."""
    details = Details()
    if not is_zipfile(stream):
        return details
    archive = ZipFile(stream)
    book = related_part(archive, "", "officeDocument")
    if not book or not book.endswith(".xml"):
        return details
    sheet = next(s for s in read_part(archive, book).iter("{*}sheet") if s.get("name") == title)
    formats, number = _formats(archive, related_part(archive, book, "styles")), 0
    part = str(related_part(archive, book, attribute(sheet, "id")))
    for row in stream_elements(archive, part, "row"):
        number, column = int(row.get("r", number + 1)), 0
        for cell in row:
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
            if not len(cell):
                continue
            details.height, details.width = max(details.height, number), max(details.width, column)
            if format := formats.get(cell.get("s", "0")):
                details.formats[number, column - 1] = format
            if cell[0].tag.endswith("}f") and cell.get("t") != "str" and not cell.findtext("{*}v"):
                details.uncomputed.append((number, column - 1))
    return details


def _formats(archive: ZipFile, part: str | None) -> dict[str, re.Match[str] | None]:
    """By a cell's style."""
    if part is None:
        return {}
    styles = read_part(archive, part)
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN | {format.get("numFmtId"): format.get("formatCode", "") for format in own}
    return {
        str(index): _DIGITS.fullmatch(codes.get(style.get("numFmtId"), ""))
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }
