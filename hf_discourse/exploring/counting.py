"""Counting relations in each document, in little memory."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from hf_discourse.core.document import lies_in
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.checked_sample import Checked, CheckedSample
from hf_discourse.exploring.clusters import Clusters
from hf_discourse.exploring.connectives import Groups
from hf_discourse.exploring.filters import Filters, check_fields
from hf_discourse.exploring.labelling import Item, Labeller, Occurrences
from hf_discourse.exploring.lengths import Unit
from hf_discourse.exploring.sources import DOCUMENT, NO_VALUE, PREDICTED, Entry

TOTAL = "(all)"
_LAYERS = {"connective": "connectives", "type": "types"}
_LOOKED_AT_FOR_LANGUAGE = 200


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


class CheckedCounts(NamedTuple):
    """A checked passage's count of each item, as it was parsed and as it was corrected."""

    document: int
    group: tuple[str, ...]
    weight: float
    length: int
    parsed: dict[int, int]
    gold: dict[int, int]


class Tally:
    """Items, groups and documents are numbered, and item 0 is the total."""

    def __init__(self, question: Question, filters: Filters, sample: CheckedSample | None) -> None:
        self.question, self.filters, self.sample = question, filters, sample
        self._layers, with_altlex = question.layers, "AltLex" in filters.types
        self._labeller = Labeller(question.of, question.suffixes, question.lexicon, with_altlex)
        self._leaves_altlex = "connective" in question.of and not with_altlex
        self.groups: dict[tuple[str, ...], int] = {}
        self.items: dict[Item, int] = {(TOTAL,) * len(question.of): 0}
        self.clusters = Clusters(question.cluster)
        # Rows end to end, at eight bytes a number, where tuples would take ten times that.
        self.documents = array("q")  # group, length, whether in characters
        self.cells = array("q")  # document, item, count
        self.checked: list[CheckedCounts] = []
        self.statuses: Counter[str] = Counter()
        self.models: Counter[str] = Counter()
        self.languages: Counter[str] = Counter()
        self.lacking_layer = self.with_two_senses = self.altlexes_left_out = 0
        self.source_notes: list[str] = []

    @property
    def model(self) -> str:
        return ", ".join(self.models) or "not recorded" * bool(self.statuses[PREDICTED])

    def labels(self) -> list[Item]:
        return [tuple(map(self._labeller.spelling, item)) for item in self.items]

    def add(self, entry: Entry, passages: Sequence[Checked] = ()) -> None:
        document, question = entry.document, self.question
        if not self._layers <= document.layers:
            self.lacking_layer += 1
            return
        found = self.filters.relations(entry)
        if self._leaves_altlex:
            self.altlexes_left_out += sum(relation.type == "AltLex" for relation in found)
        occurrences = self._labeller.occurrences(entry, found)
        self.statuses.update(entry.status(relation) for relation, _ in occurrences)
        self.with_two_senses += sum(len(items) > 1 for _, items in occurrences)
        number = len(self.documents) // 3
        for item, count in self._numbered(occurrences).items():
            self.cells.extend((number, item, count))
        key = tuple(entry.fields.get(name, NO_VALUE) for name in question.by)
        length, unit = entry.length(question.unit)
        group = self.groups.setdefault(key, len(self.groups))
        self.documents.extend((group, length, unit != "words"))
        self.clusters.add(entry)
        if document.model:
            self.models[document.model] += 1
        if number < _LOOKED_AT_FOR_LANGUAGE and (language := entry.likely_language):
            self.languages[language] += 1
        for record, draw, weight in passages:
            own = replace(entry, document=record, language="tr" if entry.is_turkish else "other")
            gold = self._numbered(self._labeller.occurrences(own, self.filters.relations(own)))
            parsed = self._numbered([each for each in occurrences if lies_in(each[0], draw.span)])
            length, _ = own.length("words" if unit == "words" else "characters")
            self.checked.append(CheckedCounts(number, key, weight, length, parsed, gold))

    def _numbered(self, occurrences: Occurrences) -> dict[int, int]:
        counts = Counter(item for _, items in occurrences for item in items)
        numbered = {self.items.setdefault(item, len(self.items)): n for item, n in counts.items()}
        return numbered | {0: len(occurrences)} if occurrences else {}


def count_relations(
    entries: Iterable[Entry],
    filters: Filters,
    question: Question,
    sample: CheckedSample | None = None,
) -> Tally:
    if sample and DOCUMENT in question.by:
        raise DiscourseError("a sample corrects groups, and not single documents; change --by")
    tally, choice = Tally(question, filters, sample), filters.choice()
    fields: dict[str, object] = {}
    for entry, passages in sample.paired(entries) if sample else ((e, []) for e in entries):
        if choice.takes(entry.fields):
            fields |= entry.fields
            tally.add(entry, passages)
    choice.check()
    check_fields([*question.by, *filter(None, [question.cluster])], fields)
    if not tally.groups:
        raise DiscourseError(
            f"no document is annotated with {' and '.join(sorted(question.layers))}; choose "
            "another --of, or parse without --only"
        )
    return tally
