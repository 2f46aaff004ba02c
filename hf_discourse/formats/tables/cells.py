"""The value of a cell, as JSON can hold it and as a spreadsheet can show it."""

import base64
import datetime
import json
import math
import re
from collections.abc import Mapping
from typing import Any

EXACT_DIGITS = 15  # that a spreadsheet keeps of a number
_COLOUR_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# Valid inside JSON strings, but many line readers break at them.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")


def plain(value: Any) -> Any:
    """Dates become ISO text, and a missing number becomes None."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else float(value) if math.isfinite(value) else str(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return base64.b64encode(value).decode()
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def flat(value: Any) -> Any:
    """A list or an object fills one cell, as JSON."""
    if value is None or type(value) is str:
        return value
    value = plain(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def sheet_text(text: str) -> str:
    """Colour codes are dropped. Other control characters, but tabs and line ends, are spelt out."""
    if not _CONTROLS.search(text):
        return text
    spelt = _COLOUR_CODE.sub("", text)
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), spelt)


def json_line(record: Mapping[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False, default=plain)
    return _LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"
