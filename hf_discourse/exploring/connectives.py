"""A connective's spellings as one item, and the larger groups that it can be counted under."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from hf_discourse.core.document import Relation
from hf_discourse.core.spans import overlap
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.exploring.converbs import converb_suffix
from hf_discourse.exploring.sources import NO_VALUE, Entry, field_text
from hf_discourse.formats.lexicon import Lexicon, fold, read_lexicon
from hf_discourse.formats.tables.reading import TABLE_SUFFIXES, read_table
from hf_discourse.storage.streams import format_suffix

GAP = " … "
UNLISTED = "(not listed)"
_GAP = re.compile(r"\.\.\.?|…")
_PARTICLE = re.compile(r"d[ae]$")
_SHORTEST_STEM = 2


@lru_cache(maxsize=1 << 16)
def key_of(phrase: str) -> str:
    """The same for every spelling that differs in case, spacing or punctuation."""
    halves = (fold(half).split() for half in _GAP.split(phrase))
    words = (" ".join(w for w in half if any(map(str.isalnum, w))) for half in halves)
    return GAP.join(filter(None, words)) or " ".join(phrase.split())


@lru_cache(maxsize=1 << 16)
def lower_case(phrase: str, is_turkish: bool) -> str:
    plain = unicodedata.normalize("NFC", phrase).replace("İ", "i")
    return " ".join((plain.replace("I", "ı") if is_turkish else plain).lower().split())


def suffix_of(entry: Entry, relation: Relation) -> str | None:
    """A short text may not show that it is Turkish, but a converb lies inside its Arg2."""
    if relation.type == "AltLex" or len(relation.connective) != 1:
        return None
    suffix = converb_suffix(key_of(relation.connective_text))
    is_converb = suffix and (entry.is_turkish or overlap(relation.connective, relation.arg2))
    return suffix if is_converb else None


def with_suffix(suffix: str, spelling: str) -> str:
    """*gelse de* is counted as `-sA dA`, apart from `-sA`."""
    rest = [] if " " in suffix else spelling.split()[1:]
    return " ".join([suffix, *("dA" if _PARTICLE.match(word) else word for word in rest)])


class Groups:
    """The user's lists. A connective goes to the first entry that takes it."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._phrases: dict[str, str | None] = {}  # None stands for the connective itself
        self._suffixes: dict[str, str] = {}
        self._halves = Lexicon()
        for path in paths:
            if format_suffix(path) in TABLE_SUFFIXES:
                self._add_table(path)
                continue
            lexicon = read_lexicon(path)
            self._halves |= Lexicon(frozenset(map(key_of, lexicon.phrases)))
            self._phrases = dict.fromkeys(self._halves.phrases) | self._phrases
            self._suffixes = dict.fromkeys(lexicon.suffixes, "") | self._suffixes

    def _add_table(self, path: Path) -> None:
        hint = "name two columns connective and group, or give a .txt list"
        rows = list(read_table(path, ("connective", "group"), hint=hint))
        if not rows:
            raise DiscourseError(f"{path}: lists no connective")
        for line, row in rows:
            phrase, group = (
                field_text(row["connective"]).removeprefix("'"),
                field_text(row["group"]),
            )
            if NO_VALUE in (phrase, group):
                raise error_at(path, line, "expected both a connective and its group")
            known = self._suffixes if phrase.startswith("-") else self._phrases
            if (first := known.setdefault(key_of(phrase), group)) and first != group:
                raise error_at(path, line, f"{phrase!r} is already in the group {first!r}")
            known[key_of(phrase)] = group

    def group_of(self, spelling: str, suffix: str | None) -> str | None:
        """None where the connective is an entry, and so its own group."""
        key = key_of(spelling)
        if key in self._phrases or self._halves.phrases.issuperset(key.split(GAP)):
            return self._phrases.get(key)
        if suffix and key_of(suffix) in self._suffixes:
            return self._suffixes[key_of(suffix)] or suffix
        for start in range(_SHORTEST_STEM, len(key.partition(" ")[0])):
            if key[start:] in self._suffixes:
                return self._suffixes[key[start:]] or f"-{spelling[start:]}"
        return UNLISTED
