"""Counting relations in each document, in little memory."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from hf_discourse.core.document import Relation, signal_type
from hf_discourse.core.senses import level1
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.clusters import Clusters
from hf_discourse.exploring.connectives import Groups, key_of, lower_case, suffix_of, with_suffix
from hf_discourse.exploring.filters import Filters, check_fields
from hf_discourse.exploring.lengths import Unit, length_of
from hf_discourse.exploring.sources import NO_VALUE, Entry

Item = tuple[str, ...]
TOTAL = "(all)"
_LAYERS = {"connective": "connectives", "type": "types"}


@dataclass(frozen=True)
class Question:
    of: Sequence[str] = ("connective",)
    """`connective`, `type`, `sense` or `level1` to `level3`. Several are crossed."""
    by: Sequence[str] = ()
    unit: Unit = "auto"
    suffixes: bool = False
    lexicon: Groups | None = None
    cluster: str | None = None

    def __post_init__(self) -> None:
        if (self.suffixes or self.lexicon) and "connective" not in self.of:
            raise DiscourseError("--suffixes and --lexicon group connectives; add --of connective")

    @property
    def layers(self) -> frozenset[str]:
        return frozenset(_LAYERS.get(name, "senses") for name in self.of)


class Tally:
    """Items, groups and documents are numbered, and item 0 is the total."""

    def __init__(self, question: Question, filters: Filters) -> None:
        self.question, self.filters, self._layers = question, filters, question.layers
        self.groups: dict[tuple[str, ...], int] = {}
        self.items: dict[Item, int] = {(TOTAL,) * len(question.of): 0}
        self.clusters = Clusters(question.cluster)
        # Rows end to end, at eight bytes a number, where tuples would take ten times that.
        self.documents = array("q")  # group, length, whether in characters
        self.cells = array("q")  # document, item, count
        self.statuses: Counter[str] = Counter()
        self.lacking_layer = self.with_two_senses = self.altlexes_left_out = 0
        self._spellings: dict[str, Counter[tuple[bool, str]]] = defaultdict(Counter)

    def labels(self) -> list[Item]:
        """A connective has its commonest spelling. One from a capital I is only a guess."""

        def label(key: str) -> str:
            seen = self._spellings.get(key)
            return max(seen, key=lambda each: (each[0], seen[each]))[1] if seen else key

        return [tuple(map(label, item)) for item in self.items]

    def add(self, entry: Entry) -> None:
        document, question = entry.document, self.question
        if not self._layers <= document.layers:
            self.lacking_layer += 1
            return
        found = self.filters.relations(entry)
        if "connective" in question.of and "AltLex" not in self.filters.types:
            self.altlexes_left_out += sum(relation.type == "AltLex" for relation in found)
        occurrences = self._occurrences(entry, found)
        self.statuses.update(entry.status(relation) for relation, _ in occurrences)
        self.with_two_senses += sum(len(items) > 1 for _, items in occurrences)
        number = len(self.documents) // 3
        for item, count in self._numbered(occurrences).items():
            self.cells.extend((number, item, count))
        key = tuple(entry.fields.get(name, NO_VALUE) for name in question.by)
        length, unit = length_of(document.text, question.unit)
        group = self.groups.setdefault(key, len(self.groups))
        self.documents.extend((group, length, unit != "words"))
        self.clusters.add(entry)

    def _numbered(self, occurrences: list[tuple[Relation, list[Item]]]) -> dict[int, int]:
        counts = Counter(item for _, items in occurrences for item in items)
        numbered = {self.items.setdefault(item, len(self.items)): n for item, n in counts.items()}
        return numbered | {0: len(occurrences)} if occurrences else {}

    def _occurrences(
        self, entry: Entry, relations: Sequence[Relation]
    ) -> list[tuple[Relation, list[Item]]]:
        """What is counted once in the total, each with the items that it counts under."""
        if "connective" not in self.question.of:
            return [(relation, self._items(entry, relation)) for relation in relations]
        shared: dict[object, tuple[Relation, list[Item]]] = {}  # by two relations' one connective
        for r in relations:
            if r.connective and (r.type != "AltLex" or "AltLex" in self.filters.types):
                items = shared.setdefault(r.connective, (r, []))[1]
                items += [item for item in self._items(entry, r) if item not in items]
        return list(shared.values())

    def _items(self, entry: Entry, relation: Relation) -> list[Item]:
        return list(product(*[self._labels(entry, relation, of) for of in self.question.of]))

    def _labels(self, entry: Entry, relation: Relation, of: str) -> Iterable[str]:
        if of == "connective":
            return (self._connective(entry, relation),)
        if of == "type":
            return (relation.type or signal_type(relation) or "(no type)",)
        senses = relation.full_senses if of == "level3" else relation.senses
        return dict.fromkeys(map(level1, senses) if of == "level1" else senses) or ("(no sense)",)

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
    tally = Tally(question, filters)
    fields: dict[str, object] = {}
    for entry in filters.documents(entries):
        fields |= entry.fields
        tally.add(entry)
    check_fields([*question.by, *filter(None, [question.cluster])], fields)
    if not tally.groups:
        raise DiscourseError(
            f"no document is annotated with {' and '.join(sorted(question.layers))}; choose "
            "another --of, or parse without --only"
        )
    return tally
