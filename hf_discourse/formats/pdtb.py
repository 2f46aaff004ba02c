"""The PDTB Annotator format: a raw text file, and a file of `|`-separated rows beside it.

PDTB 2.0's pipe files, and the Annotator's older and shorter rows, are read too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import regex

from hf_discourse.core.document import SENSELESS_TYPES, TYPES, Document, Relation, move_spans
from hf_discourse.core.senses import means_hypophora, to_pdtb_senses
from hf_discourse.core.spans import OffsetMap, Spans, apply_edits
from hf_discourse.errors import error_at
from hf_discourse.formats.alignment import LONG_RUN, Alignment, Row
from hf_discourse.formats.notes import Note
from hf_discourse.formats.quotations import misquotation
from hf_discourse.storage.files import read_lines, read_text

FIELD_COUNT = 34
TYPE, CONNECTIVE, WORDS, ARG1, ARG2, ADJUDICATION, OFFSET, PROVENANCE = 0, 1, 7, 14, 20, 27, 31, 32
SENSES = (8, 9, 11, 12)
OURS = "hf-discourse"
# The Annotator shows a sense only if it is spelt as in its menu.
MENU_LEVEL3 = {
    "NegResult": "Negative-result",
    "Arg1-as-negCond": "Arg1-as-negcond",
    "Arg2-as-negCond": "Arg2-as-negcond",
}
OVERRUN = "a span runs past the end of the text"
NOT_XML = "is XML, as TDB 1.0's own tool writes, and only the PDTB Annotator's rows are read"

_OLDER_FIELD_COUNT, _PDTB2_FIELD_COUNT = 27, 48
_PDTB2_PLACES = {TYPE: 0, CONNECTIVE: 3, ARG1: 22, ARG2: 32, 8: 11, 9: 12, 11: 13, 12: 14}
_PDTB2_QUOTATIONS = {"the connective": (3, 5), "Arg1": (22, 24), "Arg2": (32, 34)}
_TYPE_NAMES = {name.lower(): name for name in TYPES} | {"altlexc": "AltLex"}
_SPAN = regex.compile(r"\s*([0-9]{1,12})\.\.([0-9]{1,12})\s*")
_CHECK = "check that it is the annotated text, unedited, and check --encoding"
_SLIGHT_OVERRUN, _MOST_OVERRUNS, _ROWS_AN_OVERRUN = 2, 5, 10


def read_document(
    id: str,
    raw: Path,
    annotations: Sequence[Path],
    notes: list[Note],
    encoding: str = "utf-8",
    in_section: bool = False,
) -> Document:
    """Read one text with the rows of all its annotation files.

    `in_section` says that the Annotator could have opened it, and so counted UTF-16 units.
    """
    # Offsets count a byte order mark as one character, and CRLF as one.
    text = read_text(raw, encoding)
    alignment, to_characters = Alignment(text), utf16_offsets(text).inverse()
    relations: list[Relation] = []
    unattached: list[Relation] = []
    for path in annotations:
        rows, is_ours = _read_rows(path, text, notes, encoding)
        if to_characters.sources:
            moved = [replace(r, relation=move_spans(r.relation, to_characters.move)) for r in rows]
            # Scripts count characters. The likelier reading comes first, and so wins a tie.
            readings = (moved, rows) if in_section else (rows, moved)
            rows = min(readings, key=lambda each: sum(map(alignment.misses, each)))
        rows = _aligned(_within(rows, len(text), path, notes), alignment, path, raw, notes)
        for row in rows:
            r = row.relation
            if is_ours and r.connective and r.arg2 and not r.arg1:
                unattached.append(r)
            else:
                relations.append(r)
                notes += [
                    Note(f"{path}:{row.line}", gap, left_out=False) for gap in relation_gaps(r)
                ]
        if not rows:
            notes.append(Note(str(path), "no relations, so its text teaches none", left_out=False))
    return Document(id, text, tuple(relations), unattached=tuple(unattached))


def utf16_offsets(text: str) -> OffsetMap:
    """From characters to Java's units, of which an emoji or a rare Han character is two."""
    wide = regex.finditer(r"[\U00010000-\U0010ffff]", text)
    return apply_edits(text, ((*match.span(), "..") for match in wide))[1]


def type_name(label: str) -> str:
    if label.strip().lower() not in _TYPE_NAMES:
        raise ValueError(f"unknown relation type {label!r}; expected one of {', '.join(TYPES)}")
    return _TYPE_NAMES[label.strip().lower()]


def _read_rows(path: Path, text: str, notes: list[Note], encoding: str) -> tuple[list[Row], bool]:
    """The rows, and whether the file began as a parse of ours."""
    rows, is_ours = [], False
    for number, line in read_lines(path, encoding):
        if not line.strip():
            continue
        if line.lstrip().startswith("<") and "|" not in line:
            raise error_at(path, number, NOT_XML)
        try:
            relation = _parse_row(fields := _annotator_fields(line, text))
        except ValueError as problem:
            raise error_at(path, number, problem) from None
        is_ours |= fields[PROVENANCE] == OURS
        if relation is None:
            notes.append(Note(f"{path}:{number}", "rejected by the annotators"))
        else:
            rows.append(Row(number, relation, fields[WORDS] * (relation.type == "Explicit")))
    return rows, is_ours


def _annotator_fields(line: str, text: str) -> list[str]:
    """A row of any layout, with its fields where today's Annotator has them."""
    fields = line.split("|")
    if len(fields) == _OLDER_FIELD_COUNT:  # CDTB's documentation puts values in angle brackets
        return [field.strip().strip("<>") for field in fields] + [""] * (FIELD_COUNT - len(fields))
    if len(fields) == _PDTB2_FIELD_COUNT:
        for name, (spans, words) in _PDTB2_QUOTATIONS.items():
            if problem := misquotation(text, _parse_spans(fields[spans]), fields[words]):
                raise ValueError(f"{name} {problem}; check the raw file and --encoding")
        return [fields[_PDTB2_PLACES[i]] if i in _PDTB2_PLACES else "" for i in range(FIELD_COUNT)]
    if regex.match(r"\w+\|[0-9]+\|[0-9]+\|", line):  # a section and a file number
        raise ValueError(f"expected PDTB 2.0's {_PDTB2_FIELD_COUNT} fields, found {len(fields)}")
    if regex.fullmatch("_{20,}", line.strip()):
        raise ValueError(
            "is in PDTB 2.0's block format; convert it to pipe files with LDC's script"
        )
    return fields


def _parse_row(fields: list[str]) -> Relation | None:
    if len(fields) < FIELD_COUNT:
        raise ValueError(
            f"expected {FIELD_COUNT} fields separated by '|', or the older {_OLDER_FIELD_COUNT}, "
            f"found {len(fields)}"
        )
    if fields[ADJUDICATION].strip().lower() == "rejected":
        return None
    labels = tuple(label for index in SENSES if (label := fields[index].strip()))
    kind = type_name(fields[TYPE])
    if labels and means_hypophora(labels[0]):
        kind = "Hypophora"
    has_words = kind not in ("Implicit", "EntRel", "NoRel")
    return Relation(
        type=kind,
        connective=_parse_spans(fields[CONNECTIVE]) if has_words else (),
        arg1=_parse_spans(fields[ARG1]),
        arg2=_parse_spans(fields[ARG2]),
        senses=() if kind in SENSELESS_TYPES else to_pdtb_senses(labels),
        source_senses=labels,
        level3="NegResult" if labels[:1] == ("Contingency.Cause.Negative-result",) else None,
    )


def _parse_spans(field: str) -> Spans:
    spans = []
    for part in filter(str.strip, field.split(";")):
        match = _SPAN.fullmatch(part)
        if not match or int(match[1]) > int(match[2]):
            raise ValueError(f"expected a span such as 10..25, found {part!r}")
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


def _within(rows: list[Row], length: int, path: Path, notes: list[Note]) -> list[Row]:
    """Leave out the odd row that runs past the text. More of them mean another text."""
    over = [row for row in rows if row.end > length]
    allowed = min(_MOST_OVERRUNS, len(rows) // _ROWS_AN_OVERRUN)
    if len(over) > max(allowed, all(row.end <= length + _SLIGHT_OVERRUN for row in over)):
        r = over[0].relation
        start, end = max(r.connective + r.arg1 + r.arg2, key=lambda span: span[1])
        raise error_at(
            path,
            over[0].line,
            f"span {start}..{end} runs past the end of the text ({length} characters); "
            "check the raw file and --encoding",
        )
    notes += [Note(f"{path}:{row.line}", OVERRUN) for row in over]
    return [row for row in rows if row.end <= length]


def _aligned(
    rows: list[Row], alignment: Alignment, path: Path, raw: Path, notes: list[Note]
) -> list[Row]:
    """Refuse offsets made for another text, and leave out a few last rows that have slipped."""
    if missed := alignment.mostly_missed(rows):
        problem = "{} of {} argument spans miss word boundaries".format(*missed[1:])
        raise error_at(path, missed[0], f"{problem} in {raw}; {_CHECK}")
    slipped: set[int] = set()
    for slip in alignment.slips(rows):
        how = "miss word boundaries"
        if slip.shift:
            size = abs(slip.shift)
            side = "early" if slip.shift > 0 else "late"
            how = f"lie {size} character{'s' * (size != 1)} too {side}"
        if len(slip.rows) >= LONG_RUN or len(slip.rows) == len(rows):
            problem = f"from this row on, spans {how} in {raw}; {_CHECK}"
            raise error_at(path, slip.rows[0].line, problem)
        notes += [Note(f"{path}:{row.line}", f"its spans {how} in the text") for row in slip.rows]
        slipped.update(row.line for row in slip.rows)
    kept = [row for row in rows if row.line not in slipped]
    notes += [
        Note(f"{path}:{row.line}", "its connective's span holds other words", left_out=False)
        for row in filter(alignment.misquotes, kept)
    ]
    return kept
