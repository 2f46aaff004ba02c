"""The filters that `count`, `search` and `compare` share."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice

from hf_discourse.core.document import TYPES, Relation, lies_in, signal_type
from hf_discourse.core.senses import LEVEL1, LEVEL2, LEVEL3
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.connectives import GAP, key_of, suffix_of
from hf_discourse.exploring.converbs import CONVERBS
from hf_discourse.exploring.sources import NO_VALUE, Entry, field_text
from hf_discourse.formats.pages.rendering import short_names

_SENSES = (*LEVEL1, *LEVEL2, *(f"{sense}.{way}" for sense, ways in LEVEL3.items() for way in ways))
_MOST_LISTED = 12


class Filters:
    """A filter that is repeated takes any of its values. Different filters must all hold."""

    def __init__(
        self,
        types: Sequence[str] | None = None,
        senses: Sequence[str] | None = None,
        connectives: Sequence[str] | None = None,
        min_score: float = 0.0,
        where: Sequence[str] | None = None,
    ) -> None:
        if math.isnan(min_score) or not 0 <= min_score <= 1:
            raise DiscourseError(f"--min-score is {min_score}; expected a number from 0 to 1")
        self.min_score = min_score
        self.types = {found for name in types or () for found in _named(name, TYPES, "type")}
        tops = {found for name in senses or () for found in _named(name, _SENSES, "sense")}
        self._senses = {sense for sense in _SENSES for top in tops if _lies_under(sense, top)}
        given = [phrase.strip() for phrase in connectives or ()]
        if "" in given:
            raise DiscourseError("--connective is empty; give a word or a phrase")
        self._phrases = {key_of(phrase) for phrase in given if not phrase.startswith("-")}
        self._suffixes = {_named(p, CONVERBS, "suffix")[0] for p in given if p.startswith("-")}
        self._where: dict[str, set[str]] = defaultdict(set)
        for condition in where or ():
            field, equals, value = condition.partition("=")
            if not (field.strip() and equals):
                raise DiscourseError(f"--where {condition}: expected FIELD=VALUE, such as level=B1")
            self._where[field.strip()].add(field_text(value))
        self.narrows_labels = bool(self.types or self._senses or given)
        named = {"type": sorted(self.types), "sense": sorted(tops), "connective": given}
        said = [
            f"{name} {' or '.join(short_names(sorted(values)).values())}"
            for name, values in (*named.items(), *self._where.items())
            if values
        ] + [f"score at least {min_score:g}"] * bool(min_score)
        self.said = "; ".join(said)

    @property
    def note(self) -> str:
        return f"Filters: {self.said}." if self.said else ""

    def choice(self) -> "Choice":
        return Choice(self._where)

    def documents(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        choice = self.choice()
        yield from (entry for entry in entries if not choice.wanted or choice.takes(entry.fields))
        choice.check()

    def relations(self, entry: Entry) -> Sequence[Relation]:
        confident = self.confident(entry)
        return [r for r in confident if self.takes(entry, r)] if self.narrows_labels else confident

    def confident(self, entry: Entry) -> Sequence[Relation]:
        """A relation that a person made or checked is never doubtful."""
        relations: Sequence[Relation] = entry.document.all_relations
        if entry.document.sample:
            relations = [r for r in relations if lies_in(r, entry.document.passage)]
        if not self.min_score or entry.document.checked:
            return relations
        return [r for r in relations if r.score is None or r.score >= self.min_score]

    def takes(self, entry: Entry, relation: Relation) -> bool:
        if self.types and (relation.type or signal_type(relation)) not in self.types:
            return False
        if self._senses and self._senses.isdisjoint(relation.full_senses):
            return False
        if not (self._phrases or self._suffixes):
            return True
        key = key_of(relation.connective_text)
        if not self._phrases.isdisjoint([key, *key.split(GAP)]):
            return True
        return bool(self._suffixes) and suffix_of(entry, relation) in self._suffixes


class Choice:
    """`--where`, over one pass through the documents."""

    def __init__(self, wanted: Mapping[str, set[str]]) -> None:
        self.wanted = wanted
        self._fields: dict[str, None] = {}
        self._seen: dict[str, set[str]] = {field: set() for field in wanted}
        self._found = not wanted

    def takes(self, fields: Mapping[str, str]) -> bool:
        taken = True
        for field, seen in self._seen.items():
            self._fields |= dict.fromkeys(fields)
            value = fields.get(field, NO_VALUE)
            if (wanted := value in self.wanted[field]) or len(seen) <= _MOST_LISTED:
                seen.add(value)
            taken &= wanted
        self._found |= taken
        return taken

    def check(self) -> None:
        """A field or value that no document had is a typing slip."""
        check_fields(self.wanted, self._fields)
        for field, seen in self._seen.items():
            if missing := self.wanted[field] - seen:
                raise DiscourseError(
                    f"no document has {field}={min(missing)}; its values are {some(sorted(seen))}"
                )
        if not self._found:
            raise DiscourseError("no document meets every --where")


def check_fields(wanted: Iterable[str], known: Collection[str]) -> None:
    for field in wanted:
        if field not in known:
            raise DiscourseError(f"no document has a field {field!r}; they have {some(known, 40)}")


def some(values: Collection[str], most: int = _MOST_LISTED) -> str:
    return ", ".join(islice(values, most)) + ", …" * (len(values) > most)


def _lies_under(sense: str, top: str) -> bool:
    """Cause takes in Cause+Belief and Cause+SpeechAct."""
    return any(f"{each}.".startswith(f"{top}.") for each in (sense, re.sub(r"\+\w+", "", sense)))


def _named(name: str, known: Sequence[str], what: str) -> list[str]:
    """A sense may be named by its last levels alone, and anything in any case."""

    def plain(text: str) -> str:
        return text.strip().replace("İ", "i").replace("ı", "i").lower()

    if found := [each for each in known if plain(f".{each}").endswith(f".{plain(name)}")]:
        return found
    lasts = {plain(last): last for each in known for last in each.split(".")[-1:]}
    close = get_close_matches(plain(name).rpartition(".")[2], lasts, n=1, cutoff=0.75)
    hint = f"did you mean {lasts[close[0]]}?" if close else f"expected {some(lasts.values(), 20)}"
    raise DiscourseError(f"unknown {what} {name!r}; {hint}")
