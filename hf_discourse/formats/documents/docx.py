"""The body of a Word document, with its tracked changes accepted."""

from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from hf_discourse.errors import DiscourseError
from hf_discourse.formats.office import attribute, local_name, read_part, related_part
from hf_discourse.formats.tables.request import Request
from hf_discourse.storage.streams import open_office

# Deleted and moved text, a ruby gloss, the second copy of a text box, and formatting.
_UNSHOWN = frozenset(("del", "moveFrom", "rt", "Fallback", "pPr", "rPr"))
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_BEFORE_IN_A_FORMULA = {"den": "/", "sup": "^", "sub": "_", "rad": "√"}
_SYMBOL_FONT = str.maketrans(
    "ABCDEFGHIKLMNOPQRSTUWXYZabcdefghijklmnopqrstuwxyz-£³±´¹»®¥¢·",
    "ΑΒΧΔΕΦΓΗΙΚΛΜΝΟΠΘΡΣΤΥΩΞΨΖαβχδεφγηιϕκλμνοπθρστυωξψζ−≤≥±×≠≈→∞′•",
)


def read_paragraphs(request: Request) -> list[str]:
    with open_office(request.path, "Word", ".docx") as stream:
        archive = ZipFile(stream)
        part = related_part(archive, "", "officeDocument")
        if not part or (body := read_part(archive, part).find("{*}body")) is None:
            raise ValueError("it has no body of text")
        if body.find(".//{*}altChunk") is not None:
            raise DiscourseError(
                f"{request.name}: holds its text in another format; open it in Word, and save it"
            )
        styles = related_part(archive, part, "styles")
        hiding = _hiding_styles(read_part(archive, styles)) if styles else set()
        paragraphs = [text for text in map(str.strip, _paragraphs(body, hiding)) if text]
        if not paragraphs and list(body.iter("{*}drawing", "{*}pict")):
            raise DiscourseError(f"{request.name}: holds pictures and no text; run OCR on them")
        return paragraphs


def _paragraphs(body: Any, hiding: set[str]) -> Iterator[str]:
    carried = ""
    for paragraph in body.iter("{*}p"):
        if any(local_name(above) in _UNSHOWN for above in paragraph.iterancestors()):
            continue
        hidden = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val") in hiding
        carried += "".join(_texts(paragraph, hidden, hiding))
        # A drop cap is a paragraph of its own, and a deleted paragraph mark joins two.
        is_drop_cap = attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap", "none") != "none"
        if not is_drop_cap and paragraph.find("{*}pPr/{*}rPr/{*}del") is None:
            yield carried
            carried = ""
    yield carried


def _texts(parent: Any, hidden: bool, hiding: set[str]) -> Iterator[str]:
    """`hidden` is what the paragraph's style says. A text box's paragraphs come in their turn."""
    for element in parent:
        name = local_name(element)
        if name in _UNSHOWN or name == "p":
            continue
        if name == "r":
            styled = attribute(element.find("{*}rPr/{*}rStyle"), "val") in hiding
            if _vanishes(element, hidden or styled):
                continue
        if name == "t":
            yield element.text or ""
        elif name == "br" and attribute(element, "type") in ("page", "column"):
            yield " "
        elif name == "sym" and attribute(element, "font") == "Symbol":
            yield chr(int(attribute(element, "char"), 16) & 0xFF).translate(_SYMBOL_FONT)
        elif name == "d":  # brackets in a formula
            yield attribute(element.find("{*}dPr/{*}begChr"), "val", "(")
            yield from _texts(element, hidden, hiding)
            yield attribute(element.find("{*}dPr/{*}endChr"), "val", ")")
        elif inner := "".join(_texts(element, hidden, hiding)):
            yield _BEFORE_IN_A_FORMULA.get(name, "") + inner
        else:
            yield _CHARACTERS.get(name, "")


def _vanishes(element: Any, inherited: bool) -> bool:
    mark = element.find("{*}rPr/{*}vanish")
    return inherited if mark is None else attribute(mark, "val") not in ("0", "false", "off")


def _hiding_styles(root: Any) -> set[str]:
    styles = {attribute(style, "styleId"): style for style in root.iterfind("{*}style")}

    def hides(name: str, seen: frozenset[str]) -> bool:
        if name not in styles or name in seen:
            return False
        parent = attribute(styles[name].find("{*}basedOn"), "val")
        return _vanishes(styles[name], hides(parent, seen | {name}))

    return {name for name in styles if hides(name, frozenset())}
