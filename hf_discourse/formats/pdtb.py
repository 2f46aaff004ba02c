"""The PDTB Annotator format: a raw text file, and a file of `|`-separated rows beside it.

PDTB 2.0's pipe files, and the Annotator's older and shorter rows, are read too.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import regex

from hf_discourse.core.document import SENSELESS_TYPES, TYPES, Document, Relation, edit_document
from hf_discourse.core.senses import means_hypophora, to_pdtb_senses
from hf_discourse.core.spans import UNSPACED, Spans, format_spans
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.notes import Note
from hf_discourse.formats.quotations import misquotation
from hf_discourse.storage.files import read_lines, read_text

FIELD_COUNT = 34
TYPE, CONNECTIVE, ARG1, ARG2, ADJUDICATION, OFFSET, PROVENANCE = 0, 1, 14, 20, 27, 31, 32
SENSES = (8, 9, 11, 12)
_OLDER_FIELD_COUNT, _PDTB2_FIELD_COUNT = 27, 48
_PDTB2_PLACES = {TYPE: 0, CONNECTIVE: 3, ARG1: 22, ARG2: 32, 8: 11, 9: 12, 11: 13, 12: 14}
_PDTB2_QUOTATIONS = {"the connective": (3, 5), "Arg1": (22, 24), "Arg2": (32, 34)}

_TYPE_NAMES = {name.lower(): name for name in TYPES} | {"altlexc": "AltLex"}
_SPAN = regex.compile(r"\s*([0-9]+)\.\.([0-9]+)\s*")
_INSIDE_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{N}}]--[{UNSPACED}]]{{2}}")
_INSIDE_SPACED_WORD = regex.compile(r"[\p{L}\p{N}]{2}")
_FEWEST_SPANS_TO_JUDGE = 3


def read_document(
    id: str, raw: Path, annotations: Sequence[Path], notes: list[Note], encoding: str = "utf-8"
) -> Document:
    """Read one text with the rows of all its annotation files."""
    # Offsets count a byte order mark as one character, and CRLF as one.
    text = read_text(raw, encoding)
    relations: list[Relation] = []
    for path in annotations:
        rows = {}
        for number, line in read_lines(path, encoding):
            if not line.strip():
                continue
            try:
                relation = _parse_row(_annotator_fields(line, text), len(text))
            except ValueError as problem:
                raise error_at(path, number, problem) from None
            if relation is None:
                notes.append(Note(f"{path}:{number}", "rejected by the annotators"))
            else:
                rows[number] = relation
                notes += [Note(f"{path}:{number}", gap, False) for gap in relation_gaps(relation)]
        if not rows:
            notes.append(Note(str(path), "no relations, so its text teaches none", left_out=False))
        _check_alignment(text, rows, path, raw)
        relations += rows.values()
    return Document(id, text, tuple(relations))


def type_name(label: str) -> str:
    if label.strip().lower() not in _TYPE_NAMES:
        raise ValueError(f"unknown relation type {label!r}; expected one of {', '.join(TYPES)}")
    return _TYPE_NAMES[label.strip().lower()]


def _annotator_fields(line: str, text: str) -> list[str]:
    """A row of any layout, with its fields where today's Annotator has them."""
    fields = line.split("|")
    if len(fields) == _OLDER_FIELD_COUNT:  # CDTB's documentation puts values in angle brackets
        return [field.strip().strip("<>") for field in fields] + [""] * (FIELD_COUNT - len(fields))
    if len(fields) == _PDTB2_FIELD_COUNT:
        for name, (spans, words) in _PDTB2_QUOTATIONS.items():
            if problem := misquotation(text, _parse_spans(fields[spans], len(text)), fields[words]):
                raise ValueError(f"{name} {problem}; check the raw file and --encoding")
        return [fields[_PDTB2_PLACES[i]] if i in _PDTB2_PLACES else "" for i in range(FIELD_COUNT)]
    if regex.match(r"\w+\|[0-9]+\|[0-9]+\|", line):  # a section and a file number
        raise ValueError(f"expected PDTB 2.0's {_PDTB2_FIELD_COUNT} fields, found {len(fields)}")
    if regex.fullmatch("_{20,}", line.strip()):
        raise ValueError(
            "is in PDTB 2.0's block format; convert it to pipe files with LDC's script"
        )
    return fields


def _parse_row(fields: list[str], text_length: int) -> Relation | None:
    if len(fields) < FIELD_COUNT:
        raise ValueError(f"expected {FIELD_COUNT} fields separated by '|', found {len(fields)}")
    if fields[ADJUDICATION].strip().lower() == "rejected":
        return None
    labels = tuple(label for index in SENSES if (label := fields[index].strip()))
    kind = type_name(fields[TYPE])
    if labels and means_hypophora(labels[0]):
        kind = "Hypophora"
    has_words = kind not in ("Implicit", "EntRel", "NoRel")
    return Relation(
        type=kind,
        connective=_parse_spans(fields[CONNECTIVE], text_length) if has_words else (),
        arg1=_parse_spans(fields[ARG1], text_length),
        arg2=_parse_spans(fields[ARG2], text_length),
        senses=() if kind in SENSELESS_TYPES else to_pdtb_senses(labels),
        source_senses=labels,
    )


def _parse_spans(field: str, text_length: int) -> Spans:
    spans = []
    for part in filter(str.strip, field.split(";")):
        match = _SPAN.fullmatch(part)
        if not match or int(match[1]) > int(match[2]):
            raise ValueError(f"expected a span such as 10..25, found {part!r}")
        if int(match[2]) > text_length:
            raise ValueError(
                f"span {part} runs past the end of the text ({text_length} characters); "
                "check the raw file and --encoding"
            )
        spans.append((int(match[1]), int(match[2])))
    return tuple(sorted(span for span in spans if span[0] < span[1]))


def relation_gaps(relation: Relation) -> Iterable[str]:
    if relation.type in ("Explicit", "AltLex") and not relation.connective:
        yield "no connective span"
    if not (relation.arg1 and relation.arg2):
        yield "an argument is missing"
    elif relation.arg1 == relation.arg2:
        yield "Arg1 equals Arg2"
    if relation.type not in SENSELESS_TYPES and not relation.senses:
        yield f"no PDTB sense in {';'.join(relation.source_senses)!r}"


def _check_alignment(text: str, rows: dict[int, Relation], path: Path, raw: Path) -> None:
    """Refuse offsets made for another text. Suffix connectives split a word, and are let be."""
    han = len(regex.findall(r"\p{Han}", text))
    segmented = 4 * len(regex.findall(r"\p{Han} (?=\p{Han})", text)) > han
    inside_word = _INSIDE_SPACED_WORD if segmented else _INSIDE_WORD
    lines = []
    for number, relation in rows.items():
        connective_edges = {edge for span in relation.connective for edge in span}
        for span in relation.arg1 + relation.arg2:
            edges = set(span) - connective_edges - {0}
            lines.append((number, any(inside_word.match(text, edge - 1) for edge in edges)))
    missed = [number for number, splits_word in lines if splits_word]
    if len(lines) >= _FEWEST_SPANS_TO_JUDGE and 2 * len(missed) > len(lines):
        raise error_at(
            path,
            missed[0],
            f"{len(missed)} of {len(lines)} argument spans miss word boundaries in {raw}; "
            "check that it is the annotated text, unedited, and check --encoding",
        )


def write_documents(documents: Iterable[Document], folder: Path) -> None:
    """Write `raw/NAME.txt` and `ann/NAME.txt` for each document."""
    taken: set[str] = set()
    for part in ("raw", "ann"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for document in documents:
        line_ends = regex.finditer(r"\r\n?", document.text)
        document = edit_document(document, ((*match.span(), "\n") for match in line_ends))
        name = _file_name(document.id, taken)
        rows = "".join(_format_row(relation) + "\n" for relation in document.all_relations)
        (folder / "raw" / name).write_text(document.text, encoding="utf-8", newline="")
        (folder / "ann" / name).write_text(rows, encoding="utf-8", newline="")


def _file_name(id: str, taken: set[str]) -> str:
    """A name that stays inside the folder and is unique even where case is ignored."""
    stem = regex.sub(r"[^\w.-]+", "_", id.removesuffix(".txt"))[-60:].strip("._") or "document"
    name, copy = stem, 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem}-{copy}"
    taken.add(name.casefold())
    return f"{name}.txt"


def _format_row(relation: Relation) -> str:
    if relation.type is None:
        raise DiscourseError("the PDTB Annotator format needs a type for every relation")
    fields = [""] * FIELD_COUNT
    fields[TYPE] = relation.type
    spans = {CONNECTIVE: relation.connective, ARG1: relation.arg1, ARG2: relation.arg2}
    for index, parts in spans.items():
        fields[index] = format_spans(parts)
    for index, sense in zip(SENSES, relation.full_senses, strict=False):
        fields[index] = sense
    if relation.connective:
        fields[OFFSET] = fields[CONNECTIVE]
    elif relation.arg2:
        fields[OFFSET] = str(relation.arg2[0][0])
    fields[PROVENANCE] = "hf-discourse"
    return "|".join(fields)
