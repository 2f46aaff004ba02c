"""A text's length, in the unit that suits its script."""

import re
import unicodedata
from typing import Literal

Unit = Literal["auto", "words", "characters"]
_WORD = re.compile(r"[^\W_]\S*")
_LETTER = re.compile(r"[^\W_]")
_NOT_LETTERS = re.compile(r"[\W_]+")
# Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U000323af]"
)


def length_of(text: str, unit: Unit) -> tuple[int, str]:
    """A word is a run between spaces that has a letter or digit. A character is one of those."""
    words = len(_WORD.findall(text))
    if unit == "words" or (unit == "auto" and not _is_unspaced(text)):
        return words, "words"
    return len(_NOT_LETTERS.sub("", unicodedata.normalize("NFC", text))), "characters"


def unit_starts(text: str, unit: str) -> list[int]:
    """Where each word, or each character, begins."""
    return [match.start() for match in (_WORD if unit == "words" else _LETTER).finditer(text)]


def _is_unspaced(text: str) -> bool:
    """Also where a tokeniser has put a space after every character."""
    if text.isascii() or not _UNSPACED.search(text):
        return False
    rest, characters = _UNSPACED.subn("", text)
    return characters > len(_WORD.findall(rest))
