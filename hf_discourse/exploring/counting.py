"""Counting relations in each document, as compactly as resampling the documents allows."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from hf_discourse.core.document import Relation, signal_type
from hf_discourse.core.senses import level1
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.connectives import Groups, key_of, lower_case, suffix_of, with_suffix
from hf_discourse.exploring.filters import Filters, check_fields
from hf_discourse.exploring.lengths import Unit, length_of
from hf_discourse.exploring.sources import NO_VALUE, Entry

Counted = Literal["connective", "type", "sense", "level1", "level2", "level3"]
TOTAL = "(all)"
_LAYERS = {"connective": "connectives", "type": "types"}


@dataclass(frozen=True)
class Question:
    of: Counted = "connective"
    by: Sequence[str] = ()
    unit: Unit = "auto"
    suffixes: bool = False
    lexicon: Groups | None = None

    def __post_init__(self) -> None:
        if (self.suffixes or self.lexicon) and self.of != "connective":
            raise DiscourseError("--suffixes and --lexicon group connectives; leave out --of")

    @property
    def layer(self) -> str:
        return _LAYERS.get(self.of, "senses")


class Tally:
    """Items, groups and documents are numbered, and item 0 is the total."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.groups: dict[tuple[str, ...], int] = {}
        self.items = {TOTAL: 0}
        # Rows end to end, at eight bytes a number, where tuples would take ten times that.
        self.documents = array("q")  # group, length, whether in characters, hash
        self.cells = array("q")  # document, item, count
        self.statuses: Counter[str] = Counter()
        self.lacking_layer = self.with_two_senses = self.altlexes = 0
        self._spellings: dict[str, Counter[tuple[bool, str]]] = defaultdict(Counter)

    def labels(self) -> list[str]:
        """A connective has its commonest spelling. One from a capital I is only a guess."""

        def label(key: str) -> str:
            seen = self._spellings.get(key)
            return max(seen, key=lambda each: (each[0], seen[each]))[1] if seen else key

        return list(map(label, self.items))

    def add(self, entry: Entry, relations: Sequence[Relation]) -> None:
        document, question = entry.document, self.question
        if question.layer not in document.layers:
            self.lacking_layer += 1
            return
        if question.of == "connective":  # two relations may share one connective
            relations = list({r.connective: r for r in relations if r.connective}.values())
        self.statuses.update(map(entry.status, relations))
        counts = Counter(item for relation in relations for item in self._items(entry, relation))
        number = len(self.documents) // 4
        for item, count in ((TOTAL, len(relations)), *counts.items()):
            self.cells.extend((number, self.items.setdefault(item, len(self.items)), count))
        key = tuple(entry.fields.get(name, NO_VALUE) for name in question.by)
        length, unit = length_of(document.text, question.unit)
        group = self.groups.setdefault(key, len(self.groups))
        self.documents.extend((group, length, unit != "words", hash((document.id, document.text))))

    def _items(self, entry: Entry, relation: Relation) -> Iterable[str]:
        of = self.question.of
        if of == "connective":
            self.altlexes += relation.type == "AltLex"
            return (self._connective(entry, relation),)
        if of == "type":
            return (relation.type or signal_type(relation) or "(no type)",)
        senses = relation.full_senses if of == "level3" else relation.senses
        found = dict.fromkeys(map(level1, senses) if of == "level1" else senses)
        self.with_two_senses += len(found) > 1
        return found or ("(no sense)",)

    def _connective(self, entry: Entry, relation: Relation) -> str:
        text, lexicon = relation.connective_text, self.question.lexicon
        spelling = lower_case(text, "I" in text and entry.is_turkish)
        suffix = suffix_of(entry, relation) if self.question.suffixes or lexicon else None
        if lexicon and (group := lexicon.group_of(spelling, suffix)):
            return group
        if suffix and self.question.suffixes:
            return with_suffix(suffix, spelling)
        self._spellings[key := key_of(text)]["I" not in text, spelling] += 1
        return key


def count_relations(entries: Iterable[Entry], filters: Filters, question: Question) -> Tally:
    tally = Tally(question)
    fields: dict[str, None] = {}
    for entry in filters.documents(entries):
        if question.by:
            fields |= dict.fromkeys(entry.fields)
        tally.add(entry, filters.relations(entry))
    check_fields(question.by, fields)
    if not tally.groups:
        raise DiscourseError(
            f"no document is annotated with {question.layer}; choose another --of, or parse "
            "without --only"
        )
    return tally
