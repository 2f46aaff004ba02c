"""Drawing passages at random from each group, for a person to check."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from hf_discourse.core.document import Document
from hf_discourse.core.spans import Span
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.clusters import digest, identity
from hf_discourse.exploring.filters import check_fields
from hf_discourse.exploring.lengths import length_of
from hf_discourse.exploring.output import counted
from hf_discourse.exploring.passages import Passage, cut_passages, excerpt
from hf_discourse.exploring.sources import NO_VALUE, Entry
from hf_discourse.formats.jsonl import stream_documents
from hf_discourse.storage.streams import format_suffix

GroupKey = tuple[str, ...]
OTHER_PARSE = "was drawn from another parse; give the very files and options that `sample` had"


@dataclass(frozen=True)
class Design:
    """What the passages of one sample have in common, however far it is enlarged."""

    parse: str
    by: tuple[str, ...]
    seed: int
    groups: int


@dataclass(frozen=True)
class Draw:
    """A record's key `sample`."""

    document: str
    digest: str
    """Of that document's id and text."""
    offset: int
    """Where the record's text starts in the document."""
    passage: Span
    """In the record's text. The rest is context."""
    group: GroupKey
    rank: int
    """Its place in the order of drawing within its group, from 1."""
    out_of: int
    chance: float
    design: Design

    @property
    def span(self) -> Span:
        return self.offset + self.passage[0], self.offset + self.passage[1]


_DRAW = TypeAdapter(Draw)


def draw_of(document: Document) -> Draw:
    if document.sample is None:
        raise DiscourseError(
            f"{document.id} was not drawn by `sample`; documents that were picked by hand cannot "
            "correct a count, so draw them with `hf-discourse sample`"
        )
    try:
        return _DRAW.validate_python(document.sample)
    except ValidationError:
        raise DiscourseError(f'{document.id}: its key "sample" is damaged') from None


class ParseDigest:
    """The same for the same documents and relations, in any order."""

    def __init__(self) -> None:
        self._sum = 0

    def add(self, document: Document) -> None:
        labels = [(r.type, r.senses, r.connective, r.arg2) for r in document.all_relations]
        self._sum += digest(f"{identity(document)}{labels}")

    def __str__(self) -> str:
        return f"{self._sum % 2**64:016x}"


class _Ticket(NamedTuple):
    order: int
    """Negative, so that a heap gives up first what is drawn last."""
    arrival: int
    number: int
    passage: Passage
    document: Document


def draw_sample(
    entries: Iterable[Entry], words: int, by: Sequence[str] = (), seed: int = 0
) -> list[Document]:
    """Groups take turns until there are `words`. A larger sample begins with a smaller one."""
    urns: dict[GroupKey, list[_Ticket]] = defaultdict(list)
    held, out_of, parse = Counter[GroupKey](), Counter[GroupKey](), ParseDigest()
    fields: dict[str, object] = {}
    for entry in entries:
        document = entry.document
        if document.sample is not None:
            raise DiscourseError(f"{entry.source} is a sample; draw from the whole parse")
        fields |= entry.fields
        parse.add(document)
        key, name = tuple(entry.fields.get(field, NO_VALUE) for field in by), identity(document)
        passages = cut_passages(document.text, length_of(document.text, "auto")[1])
        for number, passage in enumerate(passages, start=1):
            out_of[key] += 1
            held[key] += passage.length
            order, urn = -digest(f"{seed} {name} {number}"), urns[key]
            heapq.heappush(urn, _Ticket(order, out_of[key], number, passage, document))
            while held[key] - urn[0].passage.length >= words:
                held[key] -= heapq.heappop(urn).passage.length
    check_fields(by, fields)
    drawn = _in_turn(urns, words)
    sizes, design = Counter(key for key, _, _ in drawn), Design(str(parse), (*by,), seed, len(urns))
    return [
        _record(ticket, key, rank, sizes[key], out_of[key], design) for key, rank, ticket in drawn
    ]


def _in_turn(
    urns: dict[GroupKey, list[_Ticket]], words: int
) -> list[tuple[GroupKey, int, _Ticket]]:
    """The group with the fewest words so far is next, so every beginning is balanced."""
    turns = []
    for key, urn in urns.items():
        before = 0
        for rank, ticket in enumerate(sorted(urn, reverse=True), start=1):
            turns.append((before, key, rank, ticket))
            before += ticket.passage.length
    drawn = []
    for _, key, rank, ticket in sorted(turns):
        if words > 0:
            drawn.append((key, rank, ticket))
            words -= ticket.passage.length
    if not drawn:
        raise DiscourseError("the documents have no words")
    if len(drawn) < len(urns):
        raise DiscourseError(f"--words does not reach all {len(urns):,} groups; raise it")
    return drawn


def _record(
    ticket: _Ticket, key: GroupKey, rank: int, drawn: int, out_of: int, design: Design
) -> Document:
    source, (start, end) = ticket.document, ticket.passage.span
    record, offset = excerpt(source, ticket.passage)
    name, own = f"{identity(source):016x}", (start - offset, end - offset)
    draw = Draw(source.id, name, offset, own, key, rank, out_of, drawn / out_of, design)
    id = source.id if end - start == len(source.text) else f"{source.id}#{ticket.number}"
    return replace(record, id=id, sample=asdict(draw))


def enlarged_sample(
    entries: Iterable[Entry],
    words: int,
    earlier: Sequence[Document],
    by: Sequence[str] | None = None,
    seed: int | None = None,
) -> list[Document]:
    """A larger sample of the same design, in which the earlier passages stay as they were left."""
    kept = {(draw.group, draw.rank): record for record, draw in draws_of(earlier)}
    design = draw_of(earlier[0]).design
    if (by and tuple(by) != design.by) or seed not in (None, design.seed):
        raise DiscourseError("--extend keeps the sample's own --by and --seed; leave them out")
    records = draw_sample(entries, words, design.by, design.seed)
    if draw_of(records[0]).design != design:
        raise DiscourseError(f"the earlier sample {OTHER_PARSE}")
    merged = [
        replace(kept.pop((draw.group, draw.rank), record), sample=record.sample)
        for record, draw in draws_of(records)
    ]
    if kept:
        raise DiscourseError(f"the earlier sample has more than {words:,} words; raise --words")
    return merged


def check_target(target: Path) -> None:
    """Hours of checking are never written over."""
    if format_suffix(target) != ".jsonl":
        raise DiscourseError(f"{target}: end the name in .jsonl")
    for record in stream_documents(target) if target.is_file() else ():
        if record.checked or any(relation.edited for relation in record.all_relations):
            raise DiscourseError(f"{target} holds corrections; write to another file")


def describe(records: Sequence[Document]) -> list[str]:
    """A line for each group."""
    groups: dict[GroupKey, list[Document]] = defaultdict(list)
    for record, draw in draws_of(records):
        groups[draw.group].append(record)
    lines = []
    for key, own in sorted(groups.items()):
        lengths = [Entry(record, "").length("auto") for record in own]
        line = f"{len(own):,} of {counted(draw_of(own[0]).out_of, 'passage')}, "
        line += f"{sum(length for length, _ in lengths):,} {lengths[0][1]}"
        if checked := sum(record.checked for record in own):
            line += f"; {checked:,} checked"
        lines.append(f"{', '.join(key)}: " * bool(key) + line + ".")
    return lines


def draws_of(records: Iterable[Document]) -> list[tuple[Document, Draw]]:
    found = [(record, draw_of(record)) for record in records]
    if not found:
        raise DiscourseError("the sample holds no passages")
    if len({draw.design for _, draw in found}) > 1:
        raise DiscourseError("the passages are of different samples; enlarge one with --extend")
    if len({(draw.group, draw.rank) for _, draw in found}) < len(found):
        raise DiscourseError("a passage is in the sample twice; give the newest file alone")
    return found
