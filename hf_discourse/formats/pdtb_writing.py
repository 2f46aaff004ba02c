"""A folder that the PDTB Annotator opens: `raw/01/NAME.txt`, and the rows in `ann/01/NAME.txt`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import regex

from hf_discourse.core.document import Document, Relation, edit_document, move_spans
from hf_discourse.core.spans import format_spans
from hf_discourse.errors import DiscourseError
from hf_discourse.formats import pdtb
from hf_discourse.formats.tables.cells import json_line

INDEX = "documents.index"  # JSON Lines: each file's document id and `meta`
_SECTION = "01"  # the Annotator lists only the files that lie in a section's folder
_LONGEST_STEM = 60
_DEVICE_NAME = regex.compile(r"(?i)(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)")  # on Windows


def write_documents(documents: Iterable[Document], folder: Path) -> None:
    copies = Counter[str]()
    for part in ("raw", "ann"):
        (folder / part / _SECTION).mkdir(parents=True, exist_ok=True)
    with (folder / INDEX).open("w", encoding="utf-8", newline="") as index:
        for document in documents:
            line_ends = regex.finditer(r"\r\n?", document.text)
            document = edit_document(document, ((*match.span(), "\n") for match in line_ends))
            name = f"{_SECTION}/{_file_name(document.id, copies)}"
            units = pdtb.utf16_offsets(document.text)
            moved = (move_spans(relation, units.move) for relation in document.all_relations)
            rows = "".join(_format_row(relation) + "\n" for relation in moved)
            (folder / "raw" / name).write_text(document.text, encoding="utf-8", newline="")
            (folder / "ann" / name).write_text(rows, encoding="utf-8", newline="")
            about = {"id": document.id, "meta": document.meta, "convention": document.convention}
            index.write(json_line({"file": name, **about}))


def _file_name(id: str, copies: Counter[str]) -> str:
    """A name that stays inside the folder and is unique even where case is ignored."""
    safe = regex.sub(r"[^\w.-]+", "_", id.removesuffix(".txt"))
    stem = safe[-_LONGEST_STEM:].strip("._") or "document"
    name = stem = f"document-{stem}" if _DEVICE_NAME.match(stem) else stem
    while copies[name.casefold()]:
        copies[stem.casefold()] += 1
        name = f"{stem}-{copies[stem.casefold()]}"
    copies[name.casefold()] = 1
    return f"{name}.txt"


def _format_row(relation: Relation) -> str:
    """An unattached relation has an empty Arg1, which the Annotator lets its user fill in."""
    if relation.type is None:
        raise DiscourseError("the PDTB Annotator format needs a type for every relation")
    fields = [""] * pdtb.FIELD_COUNT
    fields[pdtb.TYPE] = relation.type
    fields[pdtb.CONNECTIVE] = format_spans(relation.connective)
    fields[pdtb.ARG1], fields[pdtb.ARG2] = format_spans(relation.arg1), format_spans(relation.arg2)
    in_menu = replace(relation, level3=pdtb.MENU_LEVEL3.get(relation.level3 or "", relation.level3))
    for index, sense in zip(pdtb.SENSES, in_menu.full_senses, strict=False):
        fields[index] = sense
    if relation.connective:
        fields[pdtb.OFFSET] = fields[pdtb.CONNECTIVE]
    elif relation.arg2:
        fields[pdtb.OFFSET] = str(relation.arg2[0][0])
    fields[pdtb.PROVENANCE] = pdtb.OURS
    return "|".join(fields)
