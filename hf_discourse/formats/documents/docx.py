"""The body of a Word document, with its tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from hf_discourse.errors import DiscourseError
from hf_discourse.formats.tables.request import Request
from hf_discourse.storage.streams import open_office

_PARAGRAPH, _RUN = qn("w:p"), qn("w:r")
# Deleted and moved text, a ruby gloss, and the second copy of a text box.
_UNSHOWN = (
    *map(qn, ("w:del", "w:moveFrom", "w:rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)


def read_paragraphs(request: Request) -> list[str]:
    """`Document.paragraphs` would miss tables, text boxes, fields and tracked insertions."""
    with open_office(request.path, "Word", ".docx") as stream:
        body = docx.Document(stream).element.body
        if body.xpath(".//w:altChunk"):
            raise DiscourseError(
                f"{request.name}: holds its text in another format; open it in Word, and save it"
            )
        paragraphs = [text for text in map(str.strip, _texts(body)) if text]
        if not paragraphs and body.xpath(".//w:drawing | .//w:pict"):
            raise DiscourseError(f"{request.name}: holds pictures and no text; run OCR on them")
        return paragraphs


def _texts(body: Any) -> Iterator[str]:
    carried = ""
    for paragraph in filter(_is_shown, body.iter(_PARAGRAPH)):
        runs = (run for run in paragraph.iter(_RUN) if _is_shown(run) and not _is_hidden(run))
        carried += "".join(r.text for r in runs if next(r.iterancestors(_PARAGRAPH)) is paragraph)
        # A deleted paragraph mark joins it to the next.
        if paragraph.find(f"{qn('w:pPr')}/{qn('w:rPr')}/{qn('w:del')}") is None:
            yield carried
            carried = ""
    yield carried


def _is_shown(element: Any) -> bool:
    return next(element.iterancestors(*_UNSHOWN), None) is None


def _is_hidden(run: Any) -> bool:
    return run.rPr is not None and run.rPr.vanish is not None and run.rPr.vanish.val
