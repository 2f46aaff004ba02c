"""Connective lexicons: DiMLex XML, or a list with one phrase a line and `-ken` for a suffix."""

import csv
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import regex

from hf_discourse.core.spans import WORD
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.storage.files import read_lines

_GAP = regex.compile(r"\.\.\.?|…")  # between the halves of a paired connective
_COLUMN_NAMES = ("connective", "connectives", "phrase", "word", "form", "entry", "orth")
_SHORTEST_STEM = 2
_LONGEST_ENTRY = 8  # words
_LONGEST_LINE = 1000


def fold(phrase: str) -> str:
    """A phrase as it is looked up. Turkish pairs I with ı and İ with i, so all four become i."""
    plain = regex.sub("[Iİı]", "i", unicodedata.normalize("NFC", phrase)).lower()
    return " ".join(WORD.findall(plain))


@dataclass(frozen=True)
class Lexicon:
    """Folded entries. Each half of a paired connective is an entry."""

    phrases: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()

    @classmethod
    def of(cls, phrases: Iterable[str], suffixes: Iterable[str] = ()) -> "Lexicon":
        def entries(given: Iterable[str]) -> frozenset[str]:
            halves = (fold(half) for entry in given for half in _GAP.split(entry))
            return frozenset(half for half in halves if any(map(str.isalnum, half)))

        return cls(entries(phrases), entries(suffixes))

    def __or__(self, other: "Lexicon") -> "Lexicon":
        return Lexicon(self.phrases | other.phrases, self.suffixes | other.suffixes)

    def __contains__(self, phrase: str) -> bool:
        return self._has(fold(phrase))

    def find(self, words: Sequence[str]) -> list[range]:
        """The runs of words that are entries, the longest first."""
        folded = [fold(word) for word in words]
        runs = (
            range(start, start + size)
            for size in range(_LONGEST_ENTRY, 0, -1)
            for start in range(len(words) - size + 1)
        )
        return [run for run in runs if self._has(" ".join(folded[run.start : run.stop]))]

    def _has(self, folded: str) -> bool:
        endings = range(_SHORTEST_STEM, len(folded.partition(" ")[0]))
        return folded in self.phrases or any(folded[i:] in self.suffixes for i in endings)


def read_lexicon(path: Path, encoding: str = "utf-8") -> Lexicon:
    if path.suffix.lower() in (".xlsx", ".xls", ".docx", ".json"):
        raise DiscourseError(f"{path}: expected DiMLex XML, or a list; save it as CSV or text")
    lexicon = _read_dimlex(path) if path.suffix.lower() == ".xml" else _read_list(path, encoding)
    if not (lexicon.phrases or lexicon.suffixes):
        raise DiscourseError(f"{path}: lists no connective; expected DiMLex XML, or one a line")
    return lexicon


def _read_list(path: Path, encoding: str) -> Lexicon:
    """In a table, the entries are the first column, and a row that names the columns is skipped."""
    lines = [line.strip() for _, line in read_lines(path, encoding) if line.strip()]
    marks = ",;" if path.suffix.lower() == ".csv" else ""
    separator = next((mark for mark in marks if lines and mark in lines[0]), "\t")
    entries = [
        next(csv.reader([line[:_LONGEST_LINE]], delimiter=separator))[0].strip() for line in lines
    ]
    if entries and entries[0].lower() in _COLUMN_NAMES:
        del entries[0]
    phrases = [entry for entry in entries if not entry.startswith(("-", "#"))]
    return Lexicon.of(phrases, (entry[1:] for entry in entries if entry.startswith("-")))


def _read_dimlex(path: Path) -> Lexicon:
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise error_at(path, error.position[0], f"not valid XML ({error})") from None
    except (ValueError, LookupError):
        raise error_at(
            path, 1, "its declared encoding is not supported; save it as UTF-8"
        ) from None
    except OSError as error:
        raise DiscourseError(f"{path}: {error.strerror}") from None
    phrases: list[str] = []
    suffixes: list[str] = []
    for spelling in root.iter("orth"):
        parts = [(part.get("type"), part.text or "") for part in spelling.iter("part")]
        if parts and spelling.get("type") != "discont":
            parts = [(parts[0][0], " ".join(text for _, text in parts))]
        for kind, text in parts:
            (suffixes if kind == "suffixal" else phrases).append(text)
    return Lexicon.of(phrases, suffixes)
