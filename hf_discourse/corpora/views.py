"""A corpus as `datasets.Dataset`s: by document, by sentence of tokens, or by relation."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

import regex
from datasets import ClassLabel, Dataset, DatasetDict, Features, List, Value

from hf_discourse.core.document import TYPES, Document, Relation, signal_type
from hf_discourse.core.senses import LEVEL1, LEVEL2, level1, to_level3
from hf_discourse.core.spans import WORD, Span, Spans
from hf_discourse.errors import DiscourseError
from hf_discourse.storage.model_settings import BEGIN_TAG, TAGS
from hf_discourse.text.sentences import sentence_starts

Row = dict[str, Any]
HUB_SPLITS = {"train": "train", "dev": "validation", "test": "test", "test2": "test2"}

_STRING = Value("string")
_SPANS = List({"start": Value("int32"), "end": Value("int32")})
_TYPE = ClassLabel(names=list(TYPES))
_SENSES = List(ClassLabel(names=[*LEVEL1, *LEVEL2]))
_PARTS = ("connective", "arg1", "arg2")


def _relation_fields(r: Relation) -> Row:
    return {
        "type": r.type,
        **{part: [{"start": a, "end": b} for a, b in getattr(r, part)] for part in _PARTS},
        "senses": list(r.senses),
        "source_senses": list(r.source_senses),
        "score": r.score,
        "level3": r.level3,
        "connective_score": r.connective_score,
    }


def _document_rows(document: Document) -> Iterator[Row]:
    yield {
        "id": document.id,
        "text": document.text,
        "relations": list(map(_relation_fields, document.relations)),
        "unattached": list(map(_relation_fields, document.unattached)),
        "meta": json.dumps(dict(document.meta), ensure_ascii=False),
        "convention": document.convention,
        "layers": sorted(document.layers),
        "uncertain": [{"start": start, "end": end} for start, end in document.uncertain],
    }


def _connective_rows(document: Document) -> Iterator[Row]:
    if "connectives" not in document.layers:
        return
    text, tagged = document.text, _tagged_spans(document)
    tokens: list[tuple[int, str, int]] = []
    read = 0
    for start, end, begin in [*tagged, (len(text), len(text), 0)]:
        tokens += ((m.start(), m[0], 0) for m in WORD.finditer(text, read, start))
        inside = WORD.finditer(text, start, end)
        tokens += ((m.start(), m[0], begin + bool(i)) for i, m in enumerate(inside))
        read = end
    # Single line ends only wrap the text, and no sentence starts inside a connective.
    unwrapped = regex.sub(
        r"\n\s*", lambda m: " " + m[0][1:] if m[0].count("\n") == 1 else m[0], text
    )
    found = sentence_starts(unwrapped)
    within = {offset for start, end, _ in tagged for offset in range(start + 1, end)}
    starts = [start for start in found if start not in within]
    sentences = groupby(tokens, key=lambda token: bisect_right(starts, token[0]))
    for number, (_, sentence) in enumerate(sentences, start=1):
        _, words, tags = zip(*sentence, strict=True)
        id = f"{document.id}-{number}"
        yield {"id": id, "document": document.id, "tokens": list(words), "tags": list(tags)}


def _tagged_spans(document: Document) -> list[tuple[int, int, int]]:
    """Where spans overlap, a connective beats an AltLex, and a longer one a shorter one."""
    signals = ((signal_type(r), r.connective) for r in document.all_relations)
    parts = {(BEGIN_TAG[kind], *span) for kind, spans in signals if kind for span in spans}
    kept: list[tuple[int, int, int]] = []
    taken: set[int] = set()
    for begin, start, end in sorted(parts, key=lambda part: (part[0], part[1] - part[2], part[1])):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            kept.append((start, end, begin))
    return sorted(kept)


def _relation_rows(document: Document) -> Iterator[Row]:
    for r in document.relations:
        yield {
            "document": document.id,
            **{part: getattr(r, f"{part}_text") for part in _PARTS},
            "type": r.type,
            "sense": level1(r.senses[0]) if r.senses else None,
            "senses": list(r.senses),
            "source_senses": list(r.source_senses),
            "level3": r.level3,
        }


_LABELS = {"type": _TYPE, "senses": _SENSES, "source_senses": List(_STRING)}
_RELATIONS = List(
    _LABELS
    | dict.fromkeys(_PARTS, _SPANS)
    | {"score": Value("float64"), "level3": _STRING, "connective_score": Value("float64")}
)
VIEWS: dict[str, tuple[Callable[[Document], Iterator[Row]], Features]] = {
    "documents": (
        _document_rows,
        Features(
            id=_STRING,
            text=_STRING,
            relations=_RELATIONS,
            layers=List(_STRING),
            uncertain=_SPANS,
            unattached=_RELATIONS,
            meta=_STRING,
            convention=_STRING,
        ),
    ),
    "connectives": (
        _connective_rows,
        Features(
            id=_STRING,
            document=_STRING,
            tokens=List(_STRING),
            tags=List(ClassLabel(names=list(TAGS))),
        ),
    ),
    "relations": (
        _relation_rows,
        Features(
            document=_STRING,
            **dict.fromkeys(_PARTS, _STRING),
            sense=ClassLabel(names=list(LEVEL1)),
            **_LABELS,
            level3=_STRING,
        ),
    ),
}


def to_datasets(splits: dict[str, list[Document]], view: str) -> DatasetDict:
    """Splits under the Hub's names, less those for which the view has no rows."""
    if view not in VIEWS:
        raise DiscourseError(f"unknown view {view!r}; expected one of {', '.join(VIEWS)}")
    make_rows, features = VIEWS[view]
    datasets = DatasetDict()
    for split, documents in splits.items():
        if rows := [features.encode_example(row) for d in documents for row in make_rows(d)]:
            datasets[HUB_SPLITS[split]] = Dataset.from_list(rows, features=features)
    return datasets


def from_documents_view(dataset: Dataset) -> list[Document]:
    """Labels are read by the dataset's own names, so its numbering may differ from ours."""
    fields = dataset.features["relations"].feature
    types, senses = fields["type"].names, fields["senses"].feature.names

    def spans(parts: list[dict[str, int]]) -> Spans:
        pairs: Iterator[Span] = ((part["start"], part["end"]) for part in parts)
        return tuple(pairs)

    def relation(row: Row) -> Relation:
        return Relation(
            None if row["type"] in (None, -1) else types[row["type"]],
            spans(row["connective"]),
            spans(row["arg1"]),
            spans(row["arg2"]),
            tuple(senses[index] for index in row["senses"]),
            row["score"],
            tuple(row["source_senses"]),
            row.get("level3") or next(map(to_level3, row["source_senses"]), None),
            row.get("connective_score"),
        )

    return [
        Document(
            row["id"],
            row["text"],
            tuple(map(relation, row["relations"])),
            frozenset(row["layers"]),
            spans(row["uncertain"]),
            tuple(map(relation, row.get("unattached", ()))),
            json.loads(row.get("meta") or "{}"),
            row.get("convention"),
        )
        for row in dataset.to_list()
    ]
