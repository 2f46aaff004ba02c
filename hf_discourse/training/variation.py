"""The same document as people type it: in capitals, in lower case, or with marks left out."""

import random
from collections.abc import Callable

import regex

from hf_discourse.core.document import Document, edit_document
from hf_discourse.core.spans import Edit

_SHORT = 300  # characters; people shout or skip punctuation only briefly
_PLAIN_TURKISH = str.maketrans("çğıöşüâîûÇĞİÖŞÜ", "cgiosuaiuCGIOSU")
_TURKISH = regex.compile("[ğış]")
_FINAL_STOP = regex.compile(r"[.。!！]\Z")
_PUNCTUATION = regex.compile(r"[,.!?;](?= )|[，。！？；]")


def vary(document: Document, share: float, rng: random.Random) -> Document:
    """Each change that suits the text is made with a chance of about `share`."""
    text = document.text
    is_short, is_turkish = len(text) < _SHORT, bool(_TURKISH.search(text))
    draw = rng.random() / share
    if draw < 0.7:
        text = _respelt(text.translate({73: "ı", 304: "i"}) if is_turkish else text, str.lower)
    elif draw < 1 and is_short:
        text = _respelt(text.replace("i", "İ") if is_turkish else text, str.upper)
    if is_turkish and rng.random() < share:
        text = text.translate(_PLAIN_TURKISH)
    edits: list[Edit] = [
        (index, index + 1, new)
        for index, (old, new) in enumerate(zip(document.text, text, strict=True))
        if old != new
    ]
    if is_short:
        marks = list(_PUNCTUATION.finditer(text)) if rng.random() < share / 2 else []
        marks += _FINAL_STOP.finditer(text) if rng.random() < 2 * share else ()
        edits += {(*mark.span(), "") for mark in marks}
    return edit_document(document, sorted(edits)) if edits else document


def _respelt(text: str, change: Callable[[str], str]) -> str:
    changed = map(change, text)
    return "".join(new if len(new) == 1 else old for old, new in zip(text, changed, strict=True))
