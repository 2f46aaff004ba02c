"""The answer to `count`: a printed table, a table file, a page or a chart."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hf_discourse.exploring.counting import Tally
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.output import MOST_PAGE_ROWS, one_line, print_rows, tell, write_page
from hf_discourse.exploring.provenance import provenance
from hf_discourse.exploring.rates import PER, RESAMPLES, Rate, Rates
from hf_discourse.formats.pages.rendering import short_names
from hf_discourse.formats.tables.writing import write_table
from hf_discourse.storage.files import write_text

_PRINTED_ITEMS, _CHARTED_ITEMS, _FEW_DOCUMENTS = 20, 10, 10
_COLUMNS = ("count", "length", "unit", "per_1000", "low", "high", "documents", "in_documents")
_CONTRASTS = (
    *("reference", "difference", "difference_low", "difference_high"),
    *("log_ratio", "log_likelihood", "p"),
)
_OTHER_COLUMNS = ("connective", "type", "sense", "level1", "level2", "level3", "caution")


class CountOutput:
    def __init__(self, tally: Tally, rates: Rates, filters: Filters, title: str) -> None:
        self._tally, self._rates, self._filters, self._title = tally, rates, filters, title
        self._question = tally.question
        self._caution = provenance(tally.statuses)

    def write(self, kind: str, target: Path | None, top: int | None) -> None:
        """`top` is how many items to give, with 0 for all and None for what suits the output."""
        if target is None:
            most = _PRINTED_ITEMS if top is None else top or None
            print_rows(self._shown_header(), map(self._shown, self._readable(most)), self._names)
            print("", *map(one_line, self._notes(most)), sep="\n")
            return
        if kind == "svg":
            write_text(target, self._chart(top))
        elif kind == "html":
            self._write_page(target, top)
        else:
            write_table(target, self._header(), map(self._cells, self._rates.rows(top or None)))
        tell(target, self._warnings())

    @property
    def _names(self) -> int:
        """How many of the first columns hold names and not figures."""
        return 1 + len(self._question.by)

    def _header(self) -> list[str]:
        taken = (*_COLUMNS, *_CONTRASTS, *_OTHER_COLUMNS)
        by = [f"meta.{name}" if name in taken else name for name in self._question.by]
        contrasts = _CONTRASTS if self._rates.reference else ()
        return [self._question.of, *by, *_COLUMNS, *contrasts, *["caution"] * bool(self._caution)]

    def _cells(self, row: Rate) -> list[Any]:
        group, reference = row.group, self._rates.reference
        cells: list[Any] = [self._rates.labels[row.item], *group.key, row.occurrences, group.length]
        cells += [group.unit, *_rounded(row.rate, *row.interval), len(group.lengths)]
        cells.append(row.in_documents)
        if reference and (c := row.contrast):
            figures = _rounded(c.difference, *c.interval, c.log_ratio, c.log_likelihood)
            cells += [reference.name, *figures, float(f"{c.p:.3g}")]
        elif reference:
            cells += [None] * len(_CONTRASTS)
        return cells + [self._caution] * bool(self._caution)

    def _readable(self, most: int | None) -> Iterator[Rate]:
        """An item's groups stand together, unless the groups are documents."""
        rows = self._rates.rows(most)
        if self._rates.by_document:
            return rows
        places = {item: place for place, item in enumerate(self._rates.items)}
        return iter(sorted(rows, key=lambda row: places[row.item]))

    def _shown_header(self) -> list[str]:
        header = [self._question.of.capitalize(), *self._question.by, "Count", f"Per {PER:,}"]
        header += ["95% interval"] * (not self._rates.by_document)
        if self._rates.reference:
            header += ["Difference", "Its interval", "Log ratio", "G²", "p"]
        return header

    def _shown(self, row: Rate) -> list[str]:
        def between(low: float | None, high: float | None) -> str:
            return "–" if low is None else f"{low:.1f} to {high:.1f}"

        rate = "–" if row.rate is None else f"{row.rate:.2f}"
        cells = [self._rates.labels[row.item], *row.group.key, f"{row.occurrences:,}", rate]
        cells += [between(*row.interval)] * (not self._rates.by_document)
        if c := row.contrast:
            cells += [f"{c.difference:+.2f}", between(*c.interval), f"{c.log_ratio:+.2f}"]
            cells += [f"{c.log_likelihood:.2f}", "<.001" if c.p < 0.001 else f"{c.p:.3f}"]
        elif self._rates.reference:
            cells += [""] * 5
        return cells

    def _warnings(self) -> list[str]:
        tally, rates = self._tally, self._rates
        repeats = rates.repeated_documents
        conditions = {
            self._caution: self._caution,
            f"{tally.lacking_layer:,} documents are left out, as their "
            f"{self._question.layer} are not annotated.": tally.lacking_layer,
            f"{repeats:,} documents repeat another's id and text, and are counted again.": repeats,
            "Rates in words and in characters cannot be compared; --unit characters gives all "
            "one unit.": " or " in rates.unit,
            f"With fewer than {_FEW_DOCUMENTS} documents in a group, the intervals are too "
            "narrow.": rates.smallest_group < _FEW_DOCUMENTS and not rates.by_document,
            "Rows with a count of 0 are left out of so large a table.": not rates.has_zeros,
        }
        return [said for said, holds in conditions.items() if holds]

    def _notes(self, most: int | None) -> list[str]:
        tally, rates = self._tally, self._rates
        notes = [f"Rates are per {PER:,} {rates.unit}.", self._filters.note]
        if len(rates.keys) <= _PRINTED_ITEMS:
            for group in map(rates.group, rates.keys):
                size = f"{len(group.lengths):,} documents, {group.length:,} {group.unit}."
                size = size.replace("documents", "document") if len(group.lengths) == 1 else size
                notes.append(f"{group.name}: {size}" if group.key else size)
        if not rates.by_document:
            notes.append(f"Intervals come from {RESAMPLES:,} resamples of the documents.")
        if rates.reference:
            notes.append(f"Each group is set against {rates.reference.name}. G² is log-likelihood.")
        if tally.altlexes:
            notes.append(f"The connectives include {tally.altlexes:,} AltLex; see --type Explicit.")
        if tally.with_two_senses:
            notes.append(f"{tally.with_two_senses:,} relations count under each of two senses.")
        if most is not None and most < len(rates.items) - 1:
            notes.append(f"These are the {most} commonest of {len(rates.items) - 1:,}; see --top.")
        return [*filter(None, notes), *self._warnings()]

    def _chart(self, top: int | None) -> str:
        from hf_discourse.exploring.chart import draw_rates

        most = _CHARTED_ITEMS if top is None else top or len(self._rates.items)
        return draw_rates(self._rates, most, self._question, [self._filters.note, self._caution])

    def _write_page(self, target: Path, top: int | None) -> None:
        rates = self._rates
        most = min(top or MOST_PAGE_ROWS, max(0, MOST_PAGE_ROWS // len(rates.keys) - 1))
        names = short_names(value for key in rates.keys for value in key)
        rows = [self._shown(row) for row in self._readable(most)]
        write_page(
            target,
            "count",
            title=f"Counts in {self._title}",
            caution=self._caution,
            notes=[note for note in self._notes(most) if note != self._caution],
            chart=self._chart(top),
            header=self._shown_header(),
            rows=[[names.get(cell, cell) for cell in row] for row in rows],
            names=self._names,
        )


def _rounded(*values: float | None) -> list[float | None]:
    return [None if value is None else round(value, 4) for value in values]
