"""Indices of cohesion: a row of figures on each document's connectives."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from hf_discourse.core.senses import LEVEL1, level1
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.counting import Question
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.labelling import Labeller, Occurrences
from hf_discourse.exploring.measures import PER
from hf_discourse.exploring.output import one_line, print_rows, tell
from hf_discourse.exploring.provenance import provenance
from hf_discourse.exploring.sources import DOCUMENT, Entry
from hf_discourse.formats.tables.writing import write_table

_KINDS = ("per_1000", "distinct", "distinct_pairs")
_PREFIXES = {"": None} | {f"{sense.lower()}_": sense for sense in LEVEL1}
INDICES = (*(prefix + kind for prefix in _PREFIXES for kind in _KINDS), "diversity")
_COLUMNS = ("length", "unit", "connectives", *INDICES)
_TAKEN = {DOCUMENT, *_COLUMNS, "filters", "model", "caution"}
_SHOWN = {
    **{DOCUMENT: "Document", "length": "Length", "connectives": "Connectives"},
    **{"per_1000": f"Per {PER:,}", "distinct": "Distinct", "distinct_pairs": "Distinct pairs"},
    "diversity": "Diversity",
}


def index_rows(
    entries: Iterable[Entry], filters: Filters, question: Question
) -> Iterator[dict[str, Any]]:
    """Of the question, only its unit and its ways of grouping connectives apply."""
    with_altlex = "AltLex" in filters.types
    labeller = Labeller(("connective", "sense"), question.suffixes, question.lexicon, with_altlex)
    for entry in filters.documents(entries):
        document = entry.document
        if "connectives" not in document.layers:
            raise DiscourseError(f"{document.id}: its connectives are not annotated")
        found = labeller.occurrences(entry, filters.relations(entry))
        length, unit = entry.length(question.unit)
        row: dict[str, Any] = {DOCUMENT: document.id}
        fields = ({"split": entry.split} if entry.split else {}) | dict(document.meta)
        row |= {f"meta.{name}" if name in _TAKEN else name: v for name, v in fields.items()}
        row |= {"length": length, "unit": unit, "connectives": len(found)}
        row |= _indices(found, length, "senses" in document.layers)
        caution = provenance(Counter(entry.status(relation) for relation, _ in found))
        about = {"filters": filters.said, "model": document.model, "caution": caution}
        yield row | {name: said or None for name, said in about.items()}


def _indices(found: Occurrences, length: int, has_senses: bool) -> dict[str, float | None]:
    row: dict[str, float | None] = dict.fromkeys(INDICES)
    for prefix, top in _PREFIXES.items():
        if top and not has_senses:
            break
        own = [[item for item in items if top in (None, level1(item[1]))] for _, items in found]
        pairs = set(chain(*own))
        row[f"{prefix}per_1000"] = round(PER * sum(map(bool, own)) / length, 4) if length else None
        row[f"{prefix}distinct"] = len({connective for connective, _ in pairs})
        row[f"{prefix}distinct_pairs"] = len(pairs) if has_senses else None
    return row | {"diversity": diversity(Counter(items[0][0] for _, items in found))}


def diversity(uses: Counter[str]) -> float | None:
    """Gini and Simpson's: the chance that two uses differ. Its mean is the same at any length."""
    if (total := uses.total()) < 2:
        return None
    return round(1 - sum(n * (n - 1) for n in uses.values()) / (total * (total - 1)), 4)


def write_indices(
    rows: Iterable[dict[str, Any]], target: Path | None, more_notes: Sequence[str] = ()
) -> None:
    notes = {}

    def noted() -> Iterator[dict[str, Any]]:
        for row in rows:
            notes[row["unit"]] = f"Rates are per {PER:,} {row['unit']}."
            if row["filters"]:
                notes["filters"] = f"Filters: {row['filters']}."
            if row["caution"]:
                notes["caution"] = "No person has checked some or all of these connectives."
            yield row

    if target:
        write_table(target, (), noted())
        tell(target, [*notes.values(), *more_notes])
        return
    print_rows(list(_SHOWN.values()), ([_shown(r[n]) for n in _SHOWN] for r in noted()), names=1)
    more = "-o FILE.xlsx adds each document's fields, and the indices by sense."
    print("", *map(one_line, [*notes.values(), *more_notes]), more, sep="\n")


def _shown(value: object) -> str:
    return "–" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
