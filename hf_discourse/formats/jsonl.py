"""The public record: one JSON object a document."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Any, TextIO

from hf_discourse.core.document import LAYERS, TYPES, Document, Relation
from hf_discourse.core.senses import LEVEL1, LEVEL3, to_level3, to_pdtb, to_pdtb_senses
from hf_discourse.core.spans import Spans
from hf_discourse.errors import error_at
from hf_discourse.formats.tables.cells import json_line
from hf_discourse.storage.files import BOM, parse_json
from hf_discourse.storage.streams import check_readable, numbered_lines, open_text, source_name

_TYPES, _NUMBERS = (*TYPES, None), (int, float)


def write_documents(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        stream.write(json_line(document.to_dict()))


def read_documents(path: Path, encoding: str = "utf-8") -> list[Document]:
    return list(stream_documents(path, encoding))


def stream_documents(path: Path, encoding: str = "utf-8") -> Iterator[Document]:
    """The records of a file of any size, plain or gzipped. A bad one stops the reading."""
    name = source_name(path)
    with open_text(path, encoding) as stream:
        for number, line in numbered_lines(stream, name):
            check_readable(line, name, number, encoding)
            if line := line.removeprefix(BOM).strip():
                record = parse_json(line, name, number, "expected one object a line")
                try:
                    yield from_record(_identified(record, f"{path.name}:{number}"))
                except ValueError as problem:
                    raise error_at(name, number, problem) from None


def _identified(record: Any, default_id: str) -> dict[str, Any]:
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise ValueError('expected an object with a string under "text"')
    id = default_id if record.get("id") is None else record["id"]
    if type(id) not in (str, int):
        raise ValueError('expected a string or a whole number under "id"')
    try:
        f"{id}{record['text']}".encode()
    except UnicodeEncodeError:
        raise ValueError("holds half of a surrogate pair, which is not a character") from None
    return {**record, "id": str(id)}


def from_record(record: dict[str, Any]) -> Document:
    if not _is_list_of(record.get("relations"), dict):
        raise ValueError('expected a list of objects under "relations"')
    layers = record.get("layers", LAYERS)
    if layers is not LAYERS and not (_is_list_of(layers, str) and LAYERS.issuperset(layers)):
        raise ValueError(f'expected "layers" to list some of {", ".join(sorted(LAYERS))}')
    relations = tuple(_relation(fields, record["text"]) for fields in record["relations"])
    uncertain = _spans(record.get("uncertain") or [], "uncertain", len(record["text"]))
    unattached, meta = record.get("unattached") or [], record.get("meta") or {}
    if not _is_list_of(unattached, dict) or any(fields.get("arg1") for fields in unattached):
        raise ValueError('expected a list of relations with no arg1 under "unattached"')
    if not isinstance(meta, dict):
        raise ValueError('expected an object under "meta"')
    if not isinstance(record.get("convention"), str | None):
        raise ValueError('expected a string under "convention"')
    # Other programs' records may use these two names for something else.
    model, sample = record.get("model"), record.get("sample")
    if sample := sample if isinstance(sample, dict) and "passage" in sample else None:
        _spans([sample["passage"]], "the sample's passage", len(record["text"]))
    return Document(
        record["id"],
        record["text"],
        relations,
        frozenset(layers),
        uncertain,
        tuple(_relation(fields, record["text"]) for fields in unattached),
        meta,
        record.get("convention"),
        _flag(record, "checked"),
        model if isinstance(model, str) else None,
        sample,
    )


def _relation(fields: dict[str, Any], text: str) -> Relation:
    get, length = fields.get, len(text)
    if get("type", "") not in _TYPES:
        raise ValueError(f"expected a type among {', '.join(TYPES)}, found {get('type')!r}")
    labels, level3 = get("senses") or [], get("level3") or None
    if type(labels) is not list:
        raise ValueError(f"expected a list of PDTB senses, found {labels!r}")
    try:
        senses, level3, uncut = _senses(level3, *labels)
    except TypeError:  # a list or an object, which the cache cannot take
        senses, level3, uncut = _senses.__wrapped__(level3, *labels)
    source_senses = get("source_senses") or ()
    if source_senses and not _is_list_of(source_senses, str):
        raise ValueError('expected a list of strings under "source_senses"')
    for key in ("score", "connective_score"):
        if (score := get(key)) is not None and (
            type(score) not in _NUMBERS or not -inf < score < inf
        ):
            raise ValueError(f"expected a number as the {key}, found {score!r}")
    return Relation(
        fields["type"],
        _spans(get("connective"), "connective", length),
        _spans(get("arg1"), "arg1", length),
        _spans(get("arg2"), "arg2", length),
        senses,
        get("score"),
        tuple(source_senses or uncut),
        level3,
        get("connective_score"),
        "edited" in fields and _flag(fields, "edited"),
        _text=text,
    )


@lru_cache(maxsize=4096)
def _senses(level3: Any, *labels: Any) -> tuple[tuple[str, ...], str | None, tuple[str, ...]]:
    """Cached, as a file of a million relations repeats a few dozen labels."""
    if not all(type(label) is str and to_pdtb(label) for label in labels):
        raise ValueError(f"expected a list of PDTB senses, found {list(labels)!r}")
    senses = to_pdtb_senses(labels)
    level3 = level3 or next(map(to_level3, labels), None)
    if level3 and level3 not in LEVEL3.get(senses[0] if senses else "", ()):
        raise ValueError(f"{level3!r} is not a level 3 of the first sense in {list(labels)!r}")
    # The labels themselves are kept where cutting one to level 1 would lose it.
    is_cut = any("." in label and to_pdtb(label) in LEVEL1 for label in labels)
    return senses, level3, labels if is_cut else ()


def _flag(fields: dict[str, Any], key: str) -> bool:
    if not isinstance(fields.get(key), bool | None):
        raise ValueError(f'expected true or false under "{key}", found {fields[key]!r}')
    return bool(fields.get(key))


def _spans(value: Any, key: str, text_length: int) -> Spans:
    if not value:
        return ()
    spans = []
    for span in value if type(value) is list else [None]:
        start, end = span if type(span) is list and len(span) == 2 else (None, None)
        if type(start) is not int or type(end) is not int or not 0 <= start < end:
            raise ValueError(f"expected {key} to be a list of [start, end] pairs, found {value!r}")
        if end > text_length:
            problem = f"runs past the end of the text ({text_length} characters)"
            raise ValueError(f"{key} {value} {problem}")
        spans.append((start, end))
    return tuple(spans if len(spans) == 1 else sorted(spans))


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and {kind}.issuperset(map(type, value))
