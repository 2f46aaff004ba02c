"""A text and its relations: the type that every reader, model, scorer and writer shares."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from hf_discourse.core.spans import Edit, Span, Spans, apply_edits, format_spans, hull
from hf_discourse.errors import DiscourseError

LONGEST_TEXT = 10_000_000
TYPES = ("Explicit", "Implicit", "AltLex", "EntRel", "NoRel", "Hypophora")
SIGNALLED_TYPES = ("Explicit", "AltLex")
SENSELESS_TYPES = ("EntRel", "NoRel", "Hypophora")

# `sites` says that every relation without a connective is annotated, so silence means "none".
LAYERS = frozenset({"connectives", "sites", "arguments", "types", "senses"})

# Of a table of relations. Programs rely on the places of the first ten.
COLUMNS = (
    *("document", "type", "senses", "connective", "arg1", "arg2", "score"),
    *("connective_spans", "arg1_spans", "arg2_spans"),
    *("level1", "level2", "level3", "connective_score"),
)


@dataclass(frozen=True)
class Relation:
    """One relation. Each span is `(start, end)` in its document's text, end exclusive."""

    type: str | None
    connective: Spans = ()
    arg1: Spans = ()
    arg2: Spans = ()
    senses: tuple[str, ...] = ()
    score: float | None = None
    source_senses: tuple[str, ...] = ()
    level3: str | None = None
    """Which way the first sense runs, such as `Reason`. None where it is symmetric or unknown."""
    connective_score: float | None = None
    edited: bool = False
    """Whether it was added or changed in the page. It then has no score."""
    _text: str = field(default="", repr=False, compare=False, kw_only=True)

    @property
    def connective_text(self) -> str:
        return self._quote(self.connective)

    @property
    def arg1_text(self) -> str:
        return self._quote(self.arg1)

    @property
    def arg2_text(self) -> str:
        return self._quote(self.arg2)

    @property
    def full_senses(self) -> tuple[str, ...]:
        """The senses, the first with its level 3."""
        if not (self.senses and self.level3):
            return self.senses
        return (f"{self.senses[0]}.{self.level3}", *self.senses[1:])

    def to_dict(self) -> dict[str, Any]:
        """This relation's part of the JSON Lines record."""
        record = {
            "type": self.type,
            "connective": [list(span) for span in self.connective],
            "arg1": [list(span) for span in self.arg1],
            "arg2": [list(span) for span in self.arg2],
            "senses": list(self.senses),
            "score": self.score,
            "level3": self.level3,
            "connective_score": self.connective_score,
        }
        if self.source_senses:
            record["source_senses"] = list(self.source_senses)
        if self.edited:
            record["edited"] = True
        return record

    def _quote(self, spans: Spans) -> str:
        if len(spans) == 1:
            return self._text[spans[0][0] : spans[0][1]]
        return " … ".join(self._text[start:end] for start, end in spans)


@dataclass(frozen=True)
class Document:
    """A text, its relations, and the layers of annotation that it carries."""

    id: str
    text: str
    relations: tuple[Relation, ...] = ()
    layers: frozenset[str] = LAYERS
    uncertain: Spans = ()
    """Where a connective, or the start of an Arg2, may have gone unmarked."""
    unattached: tuple[Relation, ...] = ()
    """Relations whose connective has no Arg1 in the text or in reach."""
    meta: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """What else is known of the text, such as the other fields of its row."""
    convention: str | None = field(default=None, compare=False)
    """The annotation convention that its relations follow, where that is known."""
    checked: bool = False
    """Whether a reader has marked all its relations as right."""
    model: str | None = field(default=None, compare=False)
    """The model that parsed it, as its name and a digest of its files."""
    sample: Mapping[str, Any] | None = field(default=None, compare=False)
    """How it was drawn, if it is a passage of a random sample."""
    _repr_html_: ClassVar[Callable[["Document"], str]]
    """How a notebook draws it. The package's root supplies this, as pages are a higher layer."""

    def __post_init__(self) -> None:
        for name in ("relations", "unattached"):
            given, text = getattr(self, name), self.text
            bound = tuple(r if r._text is text else replace(r, _text=text) for r in given)
            object.__setattr__(self, name, bound)

    @property
    def all_relations(self) -> tuple[Relation, ...]:
        """`relations` and `unattached` together, in text order if there are any of the latter."""
        if not self.unattached:
            return self.relations
        return tuple(sorted(self.relations + self.unattached, key=text_order))

    @property
    def passage(self) -> Span:
        """All of the text, but in a sample's record, where the rest is context."""
        start, end = self.sample["passage"] if self.sample else (0, len(self.text))
        return start, end

    def to_dict(self) -> dict[str, Any]:
        """The JSON Lines record of this document, which `formats.jsonl` reads back."""
        record: dict[str, Any] = {
            "id": self.id,
            "text": self.text,
            "relations": [relation.to_dict() for relation in self.relations],
        }
        if self.unattached:
            record["unattached"] = [relation.to_dict() for relation in self.unattached]
        if self.meta:
            record["meta"] = dict(self.meta)
        if self.convention:
            record["convention"] = self.convention
        if self.checked:
            record["checked"] = True
        if self.layers != LAYERS:
            record["layers"] = sorted(self.layers)
        if self.uncertain:
            record["uncertain"] = [list(span) for span in self.uncertain]
        if self.model:
            record["model"] = self.model
        if self.sample:
            record["sample"] = json.loads(json.dumps(dict(self.sample)))  # with lists, not tuples
        return record

    def to_rows(self) -> list[dict[str, Any]]:
        """One flat dictionary a relation, unattached ones too: the rows of every table output.

        The fields of `meta` come last. One that has a column's name is called `meta.NAME`.
        """
        meta = {}
        for key, value in self.meta.items():
            name = key
            while name in COLUMNS or (name != key and name in self.meta):
                name = f"meta.{name}"
            nested = isinstance(value, dict | list | tuple)
            meta[name] = json.dumps(value, ensure_ascii=False, default=str) if nested else value
        rows = []
        for r in self.all_relations:
            level1, _, level2 = (r.senses[0] if r.senses else "").partition(".")
            cells = (
                *(self.id, r.type or "", ";".join(r.senses)),
                *(r.connective_text, r.arg1_text, r.arg2_text, r.score),
                *map(format_spans, (r.connective, r.arg1, r.arg2)),
                *(level1, level2, r.level3 or "", r.connective_score),
            )
            rows.append(dict(zip(COLUMNS, cells, strict=True)) | meta)
        return rows


def signal_type(relation: Relation) -> str | None:
    """`Explicit` or `AltLex` when words signal the relation. An untyped connective is Explicit."""
    if relation.type is None:
        return "Explicit" if relation.connective else None
    return relation.type if relation.type in SIGNALLED_TYPES else None


def move_spans(relation: Relation, move: Callable[[Spans], Spans]) -> Relation:
    return replace(
        relation,
        connective=move(relation.connective),
        arg1=move(relation.arg1),
        arg2=move(relation.arg2),
    )


def map_relations(document: Document, change: Callable[[Relation], Relation]) -> Document:
    return replace(
        document,
        relations=tuple(map(change, document.relations)),
        unattached=tuple(map(change, document.unattached)),
    )


def edit_document(document: Document, edits: Iterable[Edit]) -> Document:
    """Edit the text and move every span with it."""
    text, offsets = apply_edits(document.text, edits)
    moved = map_relations(document, lambda relation: move_spans(relation, offsets.move))
    passage = offsets.move((document.passage,)) if document.sample else ()
    sample = {**document.sample, "passage": hull(passage)} if document.sample and passage else None
    return replace(moved, text=text, uncertain=offsets.move(document.uncertain), sample=sample)


def text_order(relation: Relation) -> tuple[Spans, Spans]:
    """Sort key: where the connective is, or else where Arg2 starts."""
    return relation.connective or relation.arg2 or relation.arg1, relation.arg1


def lies_in(relation: Relation, span: Span) -> bool:
    """A relation belongs where its connective starts or, if it has none, where its Arg2 does."""
    anchor = text_order(relation)[0]
    return span[0] <= (anchor[0][0] if anchor else 0) < span[1]


def check_length(document: Document, place: str | None = None) -> None:
    if len(document.text) > LONGEST_TEXT:
        raise DiscourseError(
            f"{place or document.id}: is over the limit of {LONGEST_TEXT:,} characters; "
            "split it into several documents"
        )
