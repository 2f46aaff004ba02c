"""The independent units of a count: documents, or the people who wrote or spoke them."""

import re
from array import array
from collections import defaultdict
from functools import lru_cache

import numpy as np
import xxhash
from numpy.typing import NDArray

from hf_discourse.core.document import Document
from hf_discourse.exploring.sources import DOCUMENT, NO_VALUE, Entry

Integers = NDArray[np.int64]
_PERSON = re.compile(
    r"(speaker|author|writer|student|learner|participant|respondent|informant)"
    r"[ _.-]?(id|name|code|no|number)?",
    re.IGNORECASE,
)


def digest(text: str) -> int:
    """A number that stands for a text in every run. It is never 0."""
    return xxhash.xxh3_64_intdigest(text.encode(errors="surrogatepass")) >> 1 or 1


def identity(document: Document) -> int:
    return digest(f"{document.id}\0{document.text}")


class Clusters:
    """Which field names the units is known only once every document has been seen."""

    def __init__(self, asked: str | None) -> None:
        self._asked = asked
        self._documents = array("q")
        self._people: dict[str, array[int]] = defaultdict(lambda: array("q"))  # document, digest

    def add(self, entry: Entry) -> None:
        given = tuple(name for name, value in entry.fields.items() if value != NO_VALUE)
        for name in (self._asked,) if self._asked else _person_fields(given):
            if name in given and name != DOCUMENT:
                self._people[name].extend((len(self._documents), digest(entry.fields[name])))
        self._documents.append(identity(entry.document))

    @property
    def repeated_documents(self) -> int:
        return len(self._documents) - len(np.unique(self._documents))

    def lacking(self, field: str) -> int:
        """How many documents have no value for a field that names clusters."""
        return len(self._documents) - len(self._people[field]) // 2 if field in self._people else 0

    def chosen(self) -> tuple[str, Integers]:
        """The field, and each document's cluster. One that lacks the field is its own."""
        documents = np.asarray(self._documents)
        found = [] if self._asked in self._people else [(self._asked or DOCUMENT, documents)]
        for name, pairs in self._people.items():
            places, people = np.asarray(pairs).reshape(-1, 2).T
            clusters = documents.copy()
            clusters[places] = people
            found.append((name, clusters))
        return min(found, key=lambda each: len(np.unique(each[1])))


@lru_cache(maxsize=1024)
def _person_fields(fields: tuple[str, ...]) -> list[str]:
    """Several people can share a name, so a name gives way to the same person's id."""
    found = {
        field: (match[1].lower(), (match[2] or "name").lower())
        for field in fields
        if (match := _PERSON.fullmatch(field))
    }
    identified = {person for person, kind in found.values() if kind == "id"}
    return [
        field
        for field, (person, kind) in found.items()
        if kind != "name" or person not in identified
    ]
