"""A whole file of marked-up text, in the encoding that it declares."""

import re
from collections.abc import Callable

import webencodings

from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.tables.request import Request
from hf_discourse.storage.files import BOM, decode
from hf_discourse.storage.streams import LONGEST_LINE, marked_encoding, open_bytes

_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")


def xml_encoding(data: bytes) -> bytes | None:
    return found[1] if (found := _XML_DECLARATION.match(data)) else None


def read_declared(
    request: Request, declaration: Callable[[bytes], bytes | None] = lambda _: None
) -> str:
    """A byte order mark comes first, then the declaration, then `--encoding`. Lines end in LF."""
    with open_bytes(request.path) as stream:
        data = stream.read(LONGEST_LINE + 1)
    if len(data) > LONGEST_LINE:
        limit = f"{LONGEST_LINE // 10**6} MB"
        raise DiscourseError(f"{request.name}: is over the limit of {limit} for its kind; split it")
    if encoding := marked_encoding(data) or _codec(declaration(data)):
        try:
            text = data.decode(encoding)
        except LookupError:
            problem = f"declares the encoding {encoding!r}, which is not known; correct that"
            raise DiscourseError(f"{request.name}: {problem}") from None
        except UnicodeDecodeError as error:
            problem = f"is not in {encoding}, which the file declares; correct one or the other"
            raise error_at(request.name, data.count(b"\n", 0, error.start) + 1, problem) from None
        data = text.encode(errors="replace")
    text = decode(data, request.name, "utf-8" if encoding else request.encoding)
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def _codec(label: bytes | None) -> str | None:
    """A label means what it does to a browser: latin-1 is cp1252, and gb2312 is gb18030."""
    if not label or not (known := webencodings.lookup(label.decode())):
        return label.decode() if label else None
    # A declaration that could be read as ASCII is not in UTF-16.
    wider = {"gbk": "gb18030", "utf-16le": "utf-8", "utf-16be": "utf-8"}
    return wider.get(known.name, known.codec_info.name)
