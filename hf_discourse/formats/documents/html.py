"""The text of a web page, as a browser would show it."""

import re
from collections.abc import Mapping, Set
from typing import NamedTuple

from lxml import etree

from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.documents.declared import read_declared, xml_encoding
from hf_discourse.formats.tables.request import Request

_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu
    nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
_UNSHOWN = frozenset(
    """annotation audio canvas datalist iframe noembed noframes noscript rp rt script select style
    svg template textarea title video""".split()  # noqa: SIM905
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")
_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE | re.ASCII)
_HEAD = 1 << 16  # bytes, in which the encoding is declared
_LINE_BREAK = "\0"  # until the source's own line ends have become spaces


class Block(NamedTuple):
    tag: str
    text: str

    @property
    def is_heading(self) -> bool:
        return self.tag in ("h1", "h2", "h3", "h4", "h5", "h6")


def read_paragraphs(request: Request) -> list[str]:
    page = read_declared(request, _charset)
    blocks = blocks_of(page, request)
    if not blocks and "<script" in page.lower():
        raise DiscourseError(
            f"{request.name}: has no text until its scripts run; copy the text from a browser"
        )
    return [block.text for block in blocks]


def blocks_of(page: str, request: Request, unshown: Set[str] = frozenset()) -> list[Block]:
    reader = _Reader(_UNSHOWN | unshown)
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True, no_network=True)
    # A browser also shows what follows the closing tags, where lxml would stop.
    page = re.sub(r"(?i)</(body|html)\s*>", "", page)
    etree.fromstring(f"{page} ".encode(), parser)
    for error in parser.error_log.filter_from_fatals():
        raise error_at(request.name, error.line, "cannot be read as HTML; save it as plain text")
    return reader.blocks


def _charset(data: bytes) -> bytes | None:
    head = etree.fromstring(data[:_HEAD] + b"<p>", etree.HTMLParser(encoding="iso-8859-1"))
    for meta in () if head is None else head.iter("meta"):
        is_type = meta.get("http-equiv", "").lower() == "content-type"
        stated = meta.get("content", "") if is_type else f"charset={meta.get('charset', '')}"
        if found := _CHARSET.search(stated):
            return found[1].encode()
    return xml_encoding(data)


class _Reader:
    """Receives the parser's events."""

    def __init__(self, unshown: Set[str]) -> None:
        self.blocks: list[Block] = []
        self._unshown = unshown
        self._parts: list[str] = []
        self._open: list[tuple[bool, bool]] = [(False, False)]  # hidden; preformatted

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        hidden, preformatted = self._open[-1]
        hidden |= tag in self._unshown or "hidden" in attributes
        hidden |= bool(_HIDING_STYLE.search(attributes.get("style", "")))
        self._open.append((hidden, preformatted or tag == "pre"))
        if tag in _BLOCKS and (not hidden or tag in self._unshown):
            self.close()
        elif not hidden and tag == "br":
            self._parts.append(_LINE_BREAK)

    def end(self, tag: str) -> None:
        hidden, _ = self._open.pop()
        if not hidden and tag in _BLOCKS:
            self.close(tag)

    def data(self, text: str) -> None:
        hidden, preformatted = self._open[-1]
        if not hidden:
            self._parts.append(text.replace("\n", _LINE_BREAK) if preformatted else text)

    def close(self, tag: str = "") -> None:
        lines = _SPACES.sub(" ", "".join(self._parts)).split(_LINE_BREAK)
        if paragraph := "\n".join(line.strip() for line in lines).strip():
            self.blocks.append(Block(tag, paragraph))
        self._parts = []
