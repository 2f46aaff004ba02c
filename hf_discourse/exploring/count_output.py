"""The answer to `count`: printed tables, a table file, a page or a chart."""

import io
from pathlib import Path

from hf_discourse.exploring.count_notes import cautions, how_to_read, notes, sample_note, unit_note
from hf_discourse.exploring.count_tables import records, shown_tables
from hf_discourse.exploring.output import MOST_PAGE_ROWS, one_line, print_rows, tell, write_page
from hf_discourse.exploring.rates import Rates
from hf_discourse.formats.pages.rendering import short_names
from hf_discourse.formats.tables.writing import write_table
from hf_discourse.storage.files import staged_file

CHART_KINDS = ("svg", "png", "pdf")
_PRINTED_ITEMS, _CHARTED_ITEMS = 20, 10


def write_count(rates: Rates, title: str, kind: str, target: Path | None, top: int | None) -> None:
    """`top` is how many items to give, with 0 for all and None for what suits the output."""
    if target is None:
        _print(rates, _PRINTED_ITEMS if top is None else top or None)
        return
    if kind in CHART_KINDS:
        drawing = chart(rates, kind, top)
        with staged_file(target) as path:
            path.write_bytes(drawing)
    elif kind == "html":
        _write_page(rates, title, target, top)
    else:
        write_table(target, (), records(rates, top or None))
    tell(target, [unit_note(rates), sample_note(rates), *cautions(rates)])


def chart(rates: Rates, kind: str = "svg", top: int | None = None) -> bytes:
    from hf_discourse.exploring.chart import draw_rates

    most = _CHARTED_ITEMS if top is None else top or len(rates.items)
    draw_rates(rates, most, drawing := io.BytesIO(), kind)
    return drawing.getvalue()


def _print(rates: Rates, most: int | None) -> None:
    for table in shown_tables(rates, most):
        if table.title:
            print(table.title)
        print_rows(table.header, table.rows, table.names)
        print()
    print(*map(one_line, notes(rates, most) + cautions(rates)), sep="\n")


def _write_page(rates: Rates, title: str, target: Path, top: int | None) -> None:
    most = min(top or MOST_PAGE_ROWS, max(0, MOST_PAGE_ROWS // len(rates.keys) - 1))
    write_page(
        target,
        "count",
        title=f"Counts in {title}",
        caution=" ".join(cautions(rates)),
        notes=notes(rates, most),
        chart=chart(rates, "svg", top).decode(),
        reading=how_to_read(rates),
        tables=shown_tables(rates, most),
        short=short_names(value for key in rates.keys for value in key),
    )
