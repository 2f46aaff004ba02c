"""The answer to `compare`: the figures, and the list of disagreements."""

import json
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, Literal

from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.agreement import LABELLED, MATCHED, Agreement
from hf_discourse.exploring.copies import CopyEvidence
from hf_discourse.exploring.disagreements import (
    COLUMNS,
    KEY,
    Found,
    Shown,
    print_disagreement,
    table_row,
    to_show,
)
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.output import MOST_PAGE_ROWS, one_line, print_rows, tell, write_page
from hf_discourse.exploring.pairing import Pairs
from hf_discourse.exploring.provenance import provenance
from hf_discourse.exploring.sources import Sources
from hf_discourse.formats.pages.rendering import short_names
from hf_discourse.formats.tables.writing import write_table

_PRINTED = 20
Scope = Literal["auto", "checked", "edited", "all"]
"""Which documents are compared. Those that nobody read would only agree with themselves."""


class Comparison:
    def __init__(self, a: Sources, b: Sources, filters: Filters, scope: Scope = "auto") -> None:
        if a.names == b.names == ["-"]:
            raise DiscourseError("only one of the two can be standard input")
        self._titles = _titles(a, b)
        self._pairs, self._filters, self._scope = Pairs(a, b), filters, scope
        self._agreement = Agreement(filters)
        self._paired = 0

    def write(self, kind: str, target: Path | None, as_json: bool) -> None:
        """The figures are always printed. The disagreements go to `target`, if there is one."""
        found, shown = self._disagreements(), []
        if target and kind != "html":
            write_table(target, COLUMNS, _spooled_rows(found))
        else:
            shown = list(map(to_show, _first(found, MOST_PAGE_ROWS if target else _PRINTED)))
        if target and kind == "html":
            write_page(
                target,
                "compare",
                title="Agreement of {} and {}".format(*self._titles),
                caution="",
                notes=self._notes(),
                tables=self._tables(),
                heading=self._heading(len(shown)),
                rows=shown,
                names=short_names(each.document for each in shown),
            )
        if as_json:
            print(json.dumps(self._report(), indent=1))
        else:
            self._print([] if target else shown)
        if target:
            tell(target, ())

    def _disagreements(self) -> Iterator[Found | None]:
        """None withdraws those before it: the first checked document has been met."""
        choice, evidence, edited = self._filters.choice(), CopyEvidence(), Agreement(self._filters)
        for a, b in self._pairs:
            self._paired += 1
            checked = a.document.checked or b.document.checked
            if checked and self._scope == "auto":
                self._scope, self._agreement = "checked", Agreement(self._filters)
                yield None
            is_edited = self._scope == "auto" and evidence.add(a.document, b.document)
            if choice.wanted and not choice.takes(b.fields | a.fields):
                continue
            if checked or self._scope != "checked":
                yield from ((a, b, each) for each in self._agreement.add(a, b))
            if is_edited:
                edited.add(a, b)
        if self._scope == "auto" and evidence.is_edited_copy:
            self._scope, self._agreement = "edited", edited
        if not self._paired:
            ids = zip(self._titles, self._pairs.unpaired, strict=True)
            had = "; ".join(f"{title} has {unpaired}" for title, unpaired in ids)
            raise DiscourseError(f"no document has the same id in both: {had}")
        choice.check()
        if not self._agreement.documents:
            raise DiscourseError(
                f"none of these documents is {self._scope}; --all compares them even so"
            )

    def _report(self) -> dict[str, Any]:
        agreement = self._agreement
        counts = {"documents": agreement.documents, "disagreements": agreement.disagreements}
        return counts | agreement.figures() | {"notes": self._notes()}

    def _tables(self) -> list[tuple[list[str], list[list[str]]]]:
        figures = self._agreement.figures()
        matched = [
            [title, f"{100 * row['f1']:.1f}", *(f"{row[key]:,}" for key in ("a", "b", "both"))]
            for name, title in MATCHED.items()
            if (row := figures.get(name))
        ]
        labelled = [
            [
                title,
                "undefined" if row["kappa"] is None else f"{row['kappa']:.3f}",
                *(f"{row[key]:,}" for key in ("pairs", "same")),
            ]
            for name, title in LABELLED.items()
            if (row := figures.get(name))
        ]
        tables = (
            (["Spans", "F1", "In A", "In B", "In both"], matched),
            (["Labels of paired relations", "Cohen's κ", "Pairs", "Same"], labelled),
        )
        return [table for table in tables if table[1]]

    def _notes(self) -> list[str]:
        documents = self._agreement.documents
        notes = [f"Documents compared: {documents:,}.", self._filters.note]
        sides = zip("AB", self._titles, self._agreement.statuses, self._pairs.unpaired, strict=True)
        for side, title, statuses, unpaired in sides:
            notes.append(f"{side} is {title}. {provenance(statuses)}".strip())
            if unpaired.count:
                notes.append(f"Left out, being only in {side}: {unpaired.count:,} ({unpaired}).")
        if self._scope in ("checked", "edited"):
            notes.insert(1, f"These are the {self._scope} ones of {self._paired:,}; see --all.")
        return list(filter(None, notes))

    def _heading(self, shown: int) -> str:
        total = self._agreement.disagreements
        rest = f", of which the first {shown:,} follow; -o FILE.xlsx lists them all"
        return f"Disagreements: {total:,}{rest * (0 < shown < total)}"

    def _print(self, shown: list[Shown]) -> None:
        for header, rows in self._tables():
            print_rows(header, rows, names=1)
            print()
        print(*map(one_line, self._notes()), "", self._heading(len(shown)), sep="\n")
        if shown:
            print(KEY)
        for each in shown:
            print_disagreement(each)


def _first(found: Iterator[Found | None], most: int) -> list[Found]:
    kept: list[Found] = []
    for each in found:
        if each is None:
            kept.clear()
        elif len(kept) < most:
            kept.append(each)
    return kept


def _spooled_rows(found: Iterator[Found | None]) -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryFile() as spool:
        for each in found:
            if each is None:
                spool.truncate(spool.seek(0))
            else:
                spool.write(json.dumps(table_row(each)).encode() + b"\n")
        spool.seek(0)
        yield from map(json.loads, spool)


def _titles(a: Sources, b: Sources) -> tuple[str, ...]:
    """Two files of one name get as many of their folders as tell them apart."""
    first, second = (sources.paths[0].resolve().parts for sources in (a, b))
    if a.title != b.title or first == second:
        return a.title, b.title
    depth = next(n for n in count(1) if first[-n:] != second[-n:])
    return tuple(Path(*parts[-depth:]).as_posix() for parts in (first, second))
