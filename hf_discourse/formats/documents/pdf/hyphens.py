"""Whether a hyphen at a line's end belongs to the word, as in long-term, or only breaks it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import regex
from spellchecker import SpellChecker

_BROKEN = regex.compile(r"(?r)(\p{L}+)[-\u00ad\u2010]$")
_REST = regex.compile(r"\p{L}+")
_WORD = regex.compile(r"\p{L}+")
_COMPOUND = regex.compile(r"\b\p{L}++-\p{L}++")
_COMMON_ENGLISH = ("the", "and", "of", "to", "that", "with", "was")
# The word list has some of these as words.
_ENDINGS = re.compile(r"ings?|ness|able|less|ships?|ments?|ions?|ally|ate|ant|ted|led|red")


class Hyphens:
    """The document's own spelling decides, then English's, then what its other hyphens are."""

    def __init__(self, lines: Sequence[str]) -> None:
        text = "\n".join(lines).lower().replace("\u2010", "-")
        self._words = Counter(_WORD.findall(text))
        self._compounds = set(_COMPOUND.findall(text, overlapped=True))
        english = sum(self._words[word] for word in _COMMON_ENGLISH)
        self._is_english = 25 * english > self._words.total()
        known = Counter(map(self._belongs, lines, lines[1:]))
        # Most word processors break no words, so that their few such hyphens were all typed.
        # Typed ones are commoner inside a line than at its end.
        at_ends = sum(line.endswith("-") for line in lines)
        are_few = 50 * at_ends <= len(lines) and 2 * at_ends <= len(self._compounds)
        self._breaks_words = known[False] >= known[True] + are_few

    def joined(self, line: str, after: str) -> str | None:
        """The line as it runs on into the next one. None if it does not end in a broken word."""
        if not _BROKEN.search(line):
            return None
        belongs = self._belongs(line, after)
        if belongs is None:
            belongs = not (self._breaks_words and _REST.match(after))
        if belongs and after.split()[0] in ("and", "or"):  # pre- and post-test
            return f"{line} "
        return line if belongs and line[-1] != "\u00ad" else line[:-1]

    def _belongs(self, line: str, after: str) -> bool | None:
        if not ((broken := _BROKEN.search(line)) and (rest := _REST.match(after))):
            return None
        first, second = broken[1].lower(), rest[0].lower()
        if f"{first}-{second}" in self._compounds:
            return True
        if first + second in self._words:
            return False
        if rest[0][0].isupper() and not broken[1].isupper():
            return True
        if not self._is_english:
            return None
        # TeX breaks no word that has a hyphen already, as state-of-the-art has.
        if line[: broken.start()].endswith("-") or after[rest.end() :].startswith("-"):
            return first + second not in _english() or None
        if first + second in _english():
            return False
        are_words = first in _english() and second in _english() and not _ENDINGS.fullmatch(second)
        return True if (are_words and len(first) > 2) or second in ("and", "or") else None


@cache
def _english() -> SpellChecker:
    return SpellChecker("en")
