"""Rates as a chart that is as wide as a paper's text, and can be read in black and white."""

import io
import textwrap
from itertools import islice

from hf_discourse.exploring.counting import Question
from hf_discourse.exploring.rates import PER, Rate, Rates
from hf_discourse.formats.figures import svg_figure, xml_safe
from hf_discourse.formats.pages.rendering import short_names

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00")
_MARKERS = "os^DvP"
_MOST_LINES, _LONGEST_LABEL = 60, 28


def draw_rates(rates: Rates, most_items: int, question: Question, remarks: list[str]) -> str:
    """A line for each item. With more groups than markers, a line for each group's total."""
    names = short_names(value for key in rates.keys[:_MOST_LINES] for value in key)

    def name_of(row: Rate) -> str:
        return ", ".join(names[value] for value in row.group.key)

    series: dict[str, list[tuple[int, Rate]]] = {}
    notes = list(filter(None, remarks))
    if len(rates.keys) <= len(_MARKERS):
        items = rates.items[1 : min(most_items, _MOST_LINES) + 1] or [0]
        lines = [rates.labels[item] for item in items]
        for row in rates.rows(len(items)):
            if row.item in items:
                series.setdefault(name_of(row), []).append((items.index(row.item), row))
    else:
        totals = list(islice(rates.rows(0), _MOST_LINES))
        lines, series[""] = list(map(name_of, totals)), list(enumerate(totals))
        if len(totals) < len(rates.keys):
            notes.insert(0, f"The first {len(totals)} of {len(rates.keys):,} groups.")
    if any(row.interval[0] is not None for rows in series.values() for _, row in rows):
        notes.insert(0, "Lines are 95% intervals, from resampling documents.")
    counted = "Connectives" if question.of == "connective" else "Relations"
    height = 1.2 + 0.15 * len(notes) + len(lines) * (0.14 + 0.11 * len(series))
    with svg_figure(drawing := io.StringIO(), 6.3, height) as figure:
        axes = figure.subplots()
        handles = []
        for index, rows in enumerate(series.values()):
            shift = 0.75 * (index - (len(series) - 1) / 2) / len(series)
            rated = [(line + shift, row) for line, row in rows if row.rate is not None]
            for place, row in rated:
                low, high = row.interval
                if low is not None and high is not None:
                    axes.hlines(place, low, high, color=_COLOURS[index], linewidth=1.1)
            handles += axes.plot(
                [row.rate or 0.0 for _, row in rated],
                [place for place, _ in rated],
                _MARKERS[index],
                color=_COLOURS[index],
                markerfacecolor="white" if index % 2 else _COLOURS[index],
                markersize=5,
                clip_on=False,
                zorder=3,
            )
        for line in range(0, len(lines), 2):
            axes.axhspan(line - 0.5, line + 0.5, color="#f2f2f2", linewidth=0, zorder=0)
        axes.set_yticks(range(len(lines)), list(map(_label, lines)))
        axes.set(xlabel=f"{counted} per {PER:,} {rates.unit}", ylim=(len(lines) - 0.5, -0.5))
        axes.set_xlim(left=0)
        axes.tick_params(axis="y", length=0, pad=7)
        if len(series) > 1:
            figure.legend(
                handles,
                list(map(_label, series)),
                title=_label(", ".join(question.by)),
                loc="outside upper center",
                ncols=6 if max(map(len, series)) < 7 else 3 if max(map(len, series)) < 18 else 2,
                frameon=False,
            )
        figure.supxlabel("\n".join(textwrap.fill(xml_safe(note), 90) for note in notes), fontsize=8)
    return drawing.getvalue()


def _label(text: str) -> str:
    return xml_safe(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…")
