"""Relations as spaCy's spans, whose place, label and `kb_id` are all that every copy keeps.

spaCy never frees a string, so a `kb_id` holds no offset, and only values that recur.
"""

import json
import struct
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup
from spacy.tokens._dict_proxies import SpanGroups

from hf_discourse.core.document import Relation

CONNECTIVES, RELATIONS = "connectives", "discourse_relations"
_PARTS = ("connective", "arg1", "arg2")
_STORED_SPAN = struct.Struct(">QQQllll")


class SpacyRelation(Relation, dict[str, Any]):
    """Also its own record, as `Doc.to_json` takes only what JSON can hold."""

    def __init__(self, *values: Any, **fields: Any) -> None:
        Relation.__init__(self, *values, **fields)
        self.update(self.to_dict())

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == (other.to_dict() if isinstance(other, Relation) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = Relation.__hash__  # type: ignore[assignment]


class _FollowingGroups(SpanGroups):
    """spaCy leaves a span group on its old token numbers when a `Doc` is retokenized."""

    def __getitem__(self, key: str) -> SpanGroup:
        doc = self._ensure_doc()
        if key in (CONNECTIVES, RELATIONS) and key in self and _has_moved(self.data[key]):
            set_relations(doc, relations_of(doc))
        return super().__getitem__(key)


def annotated(doc: Doc, relations: Iterable[Relation]) -> Doc:
    set_relations(doc, relations)
    doc.spans.__class__ = _FollowingGroups  # `doc.spans` cannot be set
    return doc


def set_relations(doc: Doc, relations: Iterable[Relation | Mapping[str, Any]]) -> None:
    """A relation is a span for each of its fields, from `type` on, and for each of its parts."""
    connectives, stored = list[Span](), list[Span]()
    for relation in relations:
        record = relation.to_dict() if isinstance(relation, Relation) else relation
        places = [(part, start, end) for part in _PARTS for start, end in record[part]]
        anchor = _covering(doc, *places[0])
        for field in ("type", *(key for key in record if key not in ("type", *_PARTS))):
            stored.append(
                Span(doc, anchor.start, anchor.end, field, kb_id=json.dumps(record[field]))
            )
        stored += (_covering(doc, *place) for place in places)
        label = next(iter(record["senses"]), record["type"] or "")
        connectives += (_covering(doc, label, *span) for span in record["connective"])
    doc.spans[CONNECTIVES] = sorted(connectives, key=offsets_of)
    doc.spans[RELATIONS] = stored


def relations_of(doc: Doc) -> tuple[Relation, ...]:
    groups, text = doc.spans.data, doc.text
    if RELATIONS in groups:
        records = _records(groups[RELATIONS])
    else:  # as earlier releases stored them
        records = groups[CONNECTIVES].attrs.get("relations", []) if CONNECTIVES in groups else []
    return tuple(
        SpacyRelation(**{key: _frozen(value) for key, value in record.items()}, _text=text)
        for record in records
    )


def offsets_of(span: Span) -> tuple[int, int]:
    """A connective's own characters, which may be only a part of its tokens."""
    start, dots, end = span.id_.partition("..")
    if dots and start.isdecimal() and end.isdecimal():  # as earlier releases stored them
        return int(start), int(end)
    return _trimmed(span.start_char, span.end_char, span.kb_id_)


def _covering(doc: Doc, label: str, start: int, end: int) -> Span:
    """Whole tokens. The `kb_id` says how many characters too many they have at each end."""
    span = doc.char_span(start, end, label, alignment_mode="expand")
    if span is None:
        raise ValueError(f"the characters {start} to {end} lie in no token of the Doc")
    if (span.start_char, span.end_char) != (start, end):
        span.kb_id_ = f"trim {start - span.start_char} {span.end_char - end}"
    return span


def _trimmed(start: int, end: int, kb_id: str) -> tuple[int, int]:
    left, right = map(int, kb_id.split()[1:]) if kb_id.startswith("trim ") else (0, 0)
    return start + left, end - right


def _records(group: SpanGroup) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = []
    strings = group.doc.vocab.strings
    for _, kb_id, label, _, _, start, end in _unpacked(group):
        field, value = strings[label], strings[kb_id]
        if field == "type":
            records.append({part: [] for part in _PARTS})
        if field in _PARTS:
            records[-1][field].append(_trimmed(start, end, value))
        else:
            records[-1][field] = json.loads(value)
    return records


def _has_moved(group: SpanGroup) -> bool:
    doc = group.doc
    return any(
        last > len(doc) or (doc[first].idx, doc[last - 1].idx + len(doc[last - 1])) != (start, end)
        for *_, first, last, start, end in _unpacked(group)
    )


def _unpacked(group: SpanGroup) -> Iterator[tuple[int, ...]]:
    """From the stored form, as a group fails on a span whose tokens were merged away."""
    return map(_STORED_SPAN.unpack, srsly.msgpack_loads(group.to_bytes())["spans"])


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
