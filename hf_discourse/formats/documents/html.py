"""The text of a web page, as a browser would show it."""

import re
from collections.abc import Mapping

from lxml import etree

from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.tables.request import Request
from hf_discourse.storage.files import BOM
from hf_discourse.storage.streams import LONGEST_LINE, check_readable, open_text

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
_LINE_BREAK = "\0"  # until the source's own line ends have become spaces


def read_paragraphs(request: Request) -> list[str]:
    with open_text(request.path, request.encoding) as stream:
        page = stream.read(LONGEST_LINE + 1)
    if len(page) > LONGEST_LINE:
        raise DiscourseError(
            f"{request.name}: is over the limit of {LONGEST_LINE:,} characters a page; split it"
        )
    check_readable(page, request.name, 1, request.encoding)
    reader = _Reader()
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True, no_network=True)
    # A browser also shows what follows the closing tags, where lxml would stop.
    page = re.sub(r"(?i)</(body|html)\s*>", "", page.removeprefix(BOM))
    etree.fromstring(f"{page} ".encode(), parser)
    for error in parser.error_log.filter_from_fatals():
        raise error_at(request.name, error.line, "cannot be read as HTML; save it as plain text")
    if not reader.paragraphs and "<script" in page.lower():
        raise DiscourseError(
            f"{request.name}: has no text until its scripts run; copy the text from a browser"
        )
    return reader.paragraphs


class _Reader:
    """Receives the parser's events."""

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self._parts: list[str] = []
        self._open: list[tuple[bool, bool]] = [(False, False)]  # hidden; preformatted

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        hidden, preformatted = self._open[-1]
        hidden |= tag in _UNSHOWN or "hidden" in attributes
        hidden |= bool(_HIDING_STYLE.search(attributes.get("style", "")))
        self._open.append((hidden, preformatted or tag == "pre"))
        if not hidden and tag in _BLOCKS:
            self.close()
        elif not hidden and tag == "br":
            self._parts.append(_LINE_BREAK)

    def end(self, tag: str) -> None:
        hidden, _ = self._open.pop()
        if not hidden and tag in _BLOCKS:
            self.close()

    def data(self, text: str) -> None:
        hidden, preformatted = self._open[-1]
        if not hidden:
            self._parts.append(text.replace("\n", _LINE_BREAK) if preformatted else text)

    def close(self) -> None:
        lines = _SPACES.sub(" ", "".join(self._parts)).split(_LINE_BREAK)
        if paragraph := "\n".join(line.strip() for line in lines).strip():
            self.paragraphs.append(paragraph)
        self._parts = []
