"""How far two annotations of the same texts agree, a document at a time."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from hf_discourse.core.document import LAYERS, Relation, signal_type, text_order
from hf_discourse.core.senses import LEVEL2, level1
from hf_discourse.core.spans import Spans
from hf_discourse.evaluation.metrics import kappa, prf
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.sources import Entry

MATCHED = {
    "connectives": "Connectives",
    "altlex": "AltLex signals",
    "arguments": "Arguments, both exact",
    "relations": "Whole relations, to level 1",
    "relations_level2": "Whole relations, to level 2",
}
LABELLED = {
    "type": "Type",
    "level1": "Sense, level 1",
    "level2": "Sense, level 2",
    "level3": "Sense, level 3",
}


class Item(NamedTuple):
    """A relation as it is compared: its spans hold only their letters and digits."""

    connective: Spans
    arguments: tuple[Spans, Spans]
    type: str | None
    sense: str | None
    level3: str | None
    relation: Relation


Pair = tuple[Item | None, Item | None]


class Disagreement(NamedTuple):
    differs: str
    a: Relation | None
    b: Relation | None

    @property
    def place(self) -> tuple[Spans, Spans]:
        return min(text_order(relation) for relation in (self.a, self.b) if relation)


# From the surest sign that two relations are one to the weakest.
_LIKENESSES: tuple[Callable[[Item], Hashable], ...] = (
    lambda item: item[:4],
    lambda item: item.connective and (item.connective, item.arguments),
    lambda item: item.connective,
    lambda item: item.arguments[1] and item.arguments,
    lambda item: item.connective and item.connective[0][0] + 1,
    lambda item: item.connective and item.connective[-1][1],
    lambda item: item.arguments[1] and item.arguments[1][0][0] + 1,
    lambda item: item.arguments[1] and item.arguments[1][-1][1],
)


class Agreement:
    def __init__(self, filters: Filters) -> None:
        self._filters = filters
        self._matches: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
        self._paired: Counter[tuple[Any, ...]] = Counter()
        self.statuses: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
        self.documents = self.disagreements = 0

    def add(self, a: Entry, b: Entry) -> list[Disagreement]:
        """A layer that either side lacks is not compared."""
        layers = a.document.layers & b.document.layers
        filters, letters = self._filters, _Letters(a.document.text)
        first, second = (_items(letters, filters.confident(entry), layers) for entry in (a, b))
        pairs = list(_aligned(first, second))
        if filters.narrows_labels:
            first = [item for item in first if filters.takes(a, item.relation)]
            second = [item for item in second if filters.takes(b, item.relation)]
            taken = set(map(id, first + second))
            pairs = [(x, y) for x, y in pairs if id(x) in taken or id(y) in taken]
        self.documents += 1
        for counts, entry, items in zip(self.statuses, (a, b), (first, second), strict=True):
            counts.update(entry.status(item.relation) for item in items)
        self._match(first, second, layers)
        self._count_labels(pairs, layers)
        found = [each for x, y in pairs if (each := _judged(x, y, layers))]
        self.disagreements += len(found)
        return sorted(found, key=lambda each: each.place)

    def figures(self) -> dict[str, dict[str, Any]]:
        report, labels = {}, self._labels()
        for name in MATCHED:
            both, a, b = self._matches[name]
            if a or b:
                report[name] = {"f1": prf(both, b, a)["f1"], "a": a, "b": b, "both": both}
        for name in LABELLED:
            if pairs := labels[name]:
                same = sum(count for (x, y), count in pairs.items() if x == y)
                report[name] = {"kappa": kappa(pairs), "pairs": pairs.total(), "same": same}
        return report

    def _match(self, first: list[Item], second: list[Item], layers: frozenset[str]) -> None:
        for name, a, b in zip(MATCHED, _keys(first, layers), _keys(second, layers), strict=True):
            counts = self._matches[name]
            counts[0] += len(a) if a == b else _shared(a, b)
            counts[1] += len(a)
            counts[2] += len(b)

    def _count_labels(self, pairs: list[Pair], layers: frozenset[str]) -> None:
        has_types, has_senses = "types" in layers, "senses" in layers
        self._paired.update(
            (has_types, has_senses, x.type, y.type, x.sense, y.sense, x.level3, y.level3)
            for x, y in pairs
            if x and y
        )

    def _labels(self) -> dict[str, Counter[tuple[str, str]]]:
        """A pair counts at a level only if both sides have a label there."""
        labels: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for (has_types, has_senses, *types, a, b, way_a, way_b), count in self._paired.items():
            if has_types and all(types):
                labels["type"][types[0], types[1]] += count
            if has_senses and a and b:
                labels["level1"][level1(a), level1(b)] += count
                if a in LEVEL2 and b in LEVEL2:
                    labels["level2"][a, b] += count
                if way_a and way_b:
                    labels["level3"][f"{a}.{way_a}", f"{b}.{way_b}"] += count
        return labels


def _judged(x: Item | None, y: Item | None, layers: frozenset[str]) -> Disagreement | None:
    if not (x and y):
        relations = (x.relation if x else None, y.relation if y else None)
        return Disagreement(f"only in {'A' if x else 'B'}", *relations)
    a, b = x.relation, y.relation
    if x[:-1] == y[:-1] and a.senses == b.senses:
        return None
    other_way = x.level3 and y.level3 and x.level3 != y.level3
    parts = {
        "type": "types" in layers and x.type and y.type and x.type != y.type,
        "sense": "senses" in layers and (a.senses != b.senses or other_way),
        "connective": "connectives" in layers and x.connective != y.connective,
        "Arg1": x.arguments[0] != y.arguments[0],
        "Arg2": x.arguments[1] != y.arguments[1],
    }
    differs = ", ".join(part for part, holds in parts.items() if holds)
    return Disagreement(differs, a, b) if differs else None


def _items(
    letters: "_Letters", relations: Sequence[Relation], layers: frozenset[str]
) -> list[Item]:
    """Where one side marks only connectives, the other's remaining relations are no dispute."""
    has_arguments = "arguments" in layers
    if "connectives" in layers and "sites" not in layers:
        kinds = ("Explicit", "AltLex") if "types" in layers else ("Explicit",)
        relations = [r for r in relations if signal_type(r) in kinds or (has_arguments and r.arg2)]
    return [
        Item(
            r.connective,
            (letters[r.arg1], letters[r.arg2]) if has_arguments else ((), ()),
            r.type,
            r.senses[0] if r.senses else None,
            r.level3,
            r,
        )
        for r in relations
    ]


class _Letters(dict[Spans, Spans]):
    """Remembers each argument of a text, since the two sides share most."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __missing__(self, spans: Spans) -> Spans:
        return self.setdefault(spans, _letters(self._text, spans))


def _shared(a: list[Hashable], b: list[Hashable]) -> int:
    distinct = set(a)
    if len(distinct) == len(a):
        return len(distinct.intersection(b))
    return (Counter(a) & Counter(b)).total()


def _letters(text: str, spans: Spans) -> Spans:
    """Equal for spans that differ only in space and punctuation."""
    kept: list[tuple[int, int]] = []
    for start, end in spans:
        while start < end and not text[start].isalnum():
            start += 1
        while start < end and not text[end - 1].isalnum():
            end -= 1
        if start == end:
            continue
        if kept and not any(map(str.isalnum, text[kept[-1][1] : start])):
            start, last = kept.pop()
            end = max(end, last)
        kept.append((start, end))
    return tuple(kept)


def _keys(items: list[Item], layers: frozenset[str]) -> list[list[Hashable]]:
    """What is matched for each figure of `MATCHED`, as `evaluate` matches it."""
    parts: dict[str | None, set[Hashable]] = {"Explicit": set(), "AltLex": set()}
    if "connectives" in layers:
        for item in items:
            if item.connective and (kind := item.type or "Explicit") in parts:
                parts[kind].update(item.connective)
    wholes = items if layers == LAYERS else []
    return [
        list(parts["Explicit"]),
        list(parts["AltLex"]) if "types" in layers else [],
        [item.arguments for item in items] if "arguments" in layers else [],
        [(item.arguments, item.type, item.sense and level1(item.sense)) for item in wholes],
        [item[1:4] for item in wholes],
    ]


def _aligned(first: list[Item], second: list[Item]) -> Iterator[Pair]:
    spans = [item[:2] for item in first]
    if spans == [item[:2] for item in second] and len(set(spans)) == len(spans):
        yield from zip(first, second, strict=True)
        return
    for likeness in _LIKENESSES:
        if not (first and second):
            break
        waiting: dict[Hashable, deque[Item]] = defaultdict(deque)
        for item in second:
            waiting[likeness(item)].append(item)
        left = []
        for item in first:
            if (key := likeness(item)) and (partners := waiting.get(key)):
                yield item, partners.popleft()
            else:
                left.append(item)
        first, second = left, [item for items in waiting.values() for item in items]
    yield from ((item, None) for item in first)
    yield from ((None, item) for item in second)
