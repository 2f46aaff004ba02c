"""Finding relations, and putting them in order or drawing a sample, in flat memory."""

import json
import re
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import regex

from hf_discourse.core.document import Relation
from hf_discourse.core.excerpts import context_of
from hf_discourse.core.spans import UNSPACED, WIDE_PUNCTUATION, hull
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.connectives import key_of
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.sampling import reservoir
from hf_discourse.exploring.sources import Entry

Order = Literal["text", "before", "after", "connective", "type", "sense", "score"]
# Marks sort after every letter, so ç follows c, and ı is put between h and i.
_ALPHABETIC = str.maketrans({"ı": "h\uffff", "\u0307": None})
_WIDE = f"[{UNSPACED}{WIDE_PUNCTUATION}]"
_WIDE_GAP = regex.compile(rf"(?<={_WIDE})\s+|(?<!\s)\s++(?={_WIDE})")


class Hit(NamedTuple):
    """A line of the concordance. With no connective, the line parts where Arg2 starts.

    `after` starts at the end of the connective's first part, and so holds any others.
    """

    document: str
    before: str
    connective: str
    after: str
    type: str
    sense: str
    score: float | None
    arg1: str
    arg2: str
    start: int
    status: str
    meta: Mapping[str, Any]
    first_part: str
    later_parts: Sequence[Sequence[int]]
    """Where they start and end in `after`."""
    number: int = 0
    """Its place in text order, which breaks ties."""

    def after_parts(self) -> list[tuple[str, bool]]:
        """`after`, in stretches that are or are not part of the connective."""
        edges = [0, *(edge for part in self.later_parts for edge in part), len(self.after)]
        return [(self.after[a:b], bool(n % 2)) for n, (a, b) in enumerate(pairwise(edges))]


_SORT_KEYS: dict[str, Callable[[Hit], str | float]] = {
    "before": lambda hit: _alphabetic(" ".join(reversed(_words(hit.before)))),
    "after": lambda hit: _alphabetic(" ".join(_words(hit.after))),
    "connective": lambda hit: _alphabetic(key_of(hit.connective)),
    "type": lambda hit: hit.type,
    "sense": lambda hit: hit.sense,
    "score": lambda hit: 2.0 if hit.score is None else hit.score,
}


@dataclass
class Search:
    filters: Filters
    arg1: str | None = None
    arg2: str | None = None
    either: str | None = None
    regex: bool = False
    context: int = 60
    order: Order = "text"
    sample: int | None = None
    seed: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    """Of every match, sampled or not. It is whole once the hits have all been taken."""

    def hits(self, entries: Iterable[Entry]) -> Iterator[Hit]:
        matches = self._matches(entries)
        found = (
            iter(reservoir(matches, self.sample, self.seed, self._hit))
            if self.sample
            else map(self._hit, matches)
        )
        found = (hit._replace(number=number) for number, hit in enumerate(found))
        return found if self.order == "text" else _sorted(found, _SORT_KEYS[self.order])

    def _matches(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, Relation]]:
        arg1, arg2, either = map(self._finder, (self.arg1, self.arg2, self.either))
        for entry in self.filters.documents(entries):
            for r in self.filters.relations(entry):
                if (arg1 and not arg1(r.arg1_text)) or (arg2 and not arg2(r.arg2_text)):
                    continue
                if not either or either(r.arg1_text) or either(r.arg2_text):
                    self.statuses[entry.status(r)] += 1
                    yield entry, r

    def _finder(self, wanted: str | None) -> Callable[[str], object] | None:
        """Ignoring case, `re` takes I, İ, ı and i for one letter."""
        if wanted is None:
            return None
        wanted = unicodedata.normalize("NFC", wanted) if self.regex else _unspaced(wanted)
        try:
            source = wanted if self.regex else r"\s+".join(map(re.escape, wanted.split()))
            pattern = re.compile(source.replace("'", "['’]") if not self.regex else source, re.I)
        except (re.error, OverflowError, RecursionError) as error:
            raise DiscourseError(f"{wanted!r} is not a regular expression: {error}") from None
        if self.regex:  # which may be written for the spaces, or without them
            return lambda text: (
                pattern.search(unicodedata.normalize("NFC", text))
                or pattern.search(_unspaced(text))
            )
        return lambda text: pattern.search(_unspaced(text))

    def _hit(self, match: tuple[Entry, Relation]) -> Hit:
        entry, relation = match
        text = entry.document.text
        if relation.connective:
            start, end = hull(relation.connective)
        else:
            start = end = (relation.arg2 or relation.arg1 or ((0, 0),))[0][0]
        before, after = context_of(text, start, end, self.context)
        parted = relation.connective[0][1] if relation.connective else end
        return Hit(
            entry.document.id,
            before,
            relation.connective_text,
            text[parted:end] + after,
            relation.type or "",
            "; ".join(relation.full_senses),
            relation.score,
            relation.arg1_text,
            relation.arg2_text,
            start,
            entry.status(relation),
            entry.document.meta,
            text[start:parted],
            [(a - parted, b - parted) for a, b in relation.connective[1:]],
        )


def ranks_of(hits: Sequence[Hit]) -> list[dict[str, int]]:
    """Each hit's place in every order of `--sort`."""
    ranks: list[dict[str, int]] = [{} for _ in hits]
    for name, key in _SORT_KEYS.items():
        keyed = sorted((key(hit), hit.number, index) for index, hit in enumerate(hits))
        for rank, (*_, index) in enumerate(keyed):
            ranks[index][name] = rank
    return ranks


def _unspaced(text: str) -> str:
    """Without the spaces that a tokeniser or a line end leaves beside Chinese characters."""
    return text if text.isascii() else _WIDE_GAP.sub("", unicodedata.normalize("NFC", text))


def _words(text: str) -> list[str]:
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", unicodedata.normalize("NFC", text))


def _alphabetic(text: str) -> str:
    apart = unicodedata.normalize("NFD", text.lower())
    return apart if apart.isascii() else apart.translate(_ALPHABETIC)


def _sorted(hits: Iterable[Hit], key: Callable[[Hit], str | float]) -> Iterator[Hit]:
    """SQLite sorts on disk what does not fit in memory."""
    try:
        with closing(sqlite3.connect("")) as store:
            store.execute("CREATE TABLE hits (key, hit)")
            rows = ((key(hit), json.dumps(hit)) for hit in hits)
            store.executemany("INSERT INTO hits VALUES (?, ?)", rows)
            for (hit,) in store.execute("SELECT hit FROM hits ORDER BY key, rowid"):
                yield Hit(*json.loads(hit))
    except sqlite3.OperationalError as error:
        raise DiscourseError(f"cannot sort in the temporary folder: {error}") from None
