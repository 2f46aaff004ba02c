"""The items that a relation is counted under."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from hf_discourse.core.document import Relation, signal_type
from hf_discourse.core.senses import level1
from hf_discourse.exploring.connectives import Groups, key_of, lower_case, suffix_of, with_suffix
from hf_discourse.exploring.sources import Entry

Item = tuple[str, ...]
Occurrences = list[tuple[Relation, list[Item]]]
"""What is counted once in the total, each with the items that it counts under."""


class Labeller:
    def __init__(
        self, of: Sequence[str], suffixes: bool, lexicon: Groups | None, with_altlex: bool
    ) -> None:
        self._of, self._suffixes, self._lexicon = of, suffixes, lexicon
        self._with_altlex = with_altlex
        self._spellings: dict[str, Counter[tuple[bool, str]]] = defaultdict(Counter)

    def spelling(self, label: str) -> str:
        """A connective has its commonest spelling. One from a capital I is only a guess."""
        seen = self._spellings.get(label)
        return max(seen, key=lambda each: (each[0], seen[each]))[1] if seen else label

    def occurrences(self, entry: Entry, relations: Sequence[Relation]) -> Occurrences:
        if "connective" not in self._of:
            return [(relation, self._items(entry, relation)) for relation in relations]
        shared: dict[object, tuple[Relation, list[Item]]] = {}  # by two relations' one connective
        for r in relations:
            if r.connective and (r.type != "AltLex" or self._with_altlex):
                items = shared.setdefault(r.connective, (r, []))[1]
                items += [item for item in self._items(entry, r) if item not in items]
        return list(shared.values())

    def _items(self, entry: Entry, relation: Relation) -> list[Item]:
        return list(product(*[self._labels(entry, relation, of) for of in self._of]))

    def _labels(self, entry: Entry, relation: Relation, of: str) -> Iterable[str]:
        if of == "connective":
            return (self._connective(entry, relation),)
        if of == "type":
            return (relation.type or signal_type(relation) or "(no type)",)
        senses = relation.full_senses if of == "level3" else relation.senses
        return dict.fromkeys(map(level1, senses) if of == "level1" else senses) or ("(no sense)",)

    def _connective(self, entry: Entry, relation: Relation) -> str:
        text, lexicon = relation.connective_text, self._lexicon
        spelling = lower_case(text, "I" in text and entry.is_turkish)
        suffix = suffix_of(entry, relation) if self._suffixes or lexicon else None
        if lexicon and (group := lexicon.group_of(spelling, suffix)):
            return group
        if suffix and self._suffixes:
            return with_suffix(suffix, spelling)
        self._spellings[key := key_of(text)]["I" not in text, spelling] += 1
        return key
