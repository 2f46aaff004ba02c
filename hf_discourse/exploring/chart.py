"""Rates as a chart that is as wide as a paper's text, and can be read in black and white."""

import re
from itertools import islice
from typing import Any, BinaryIO, Final

from rich.cells import cell_len, chop_cells

from hf_discourse.exploring.count_notes import cautions, group_names, sample_note, unit_note
from hf_discourse.exploring.count_tables import share_title
from hf_discourse.exploring.measures import PER, RateMeasure
from hf_discourse.exploring.rates import Rates, Row
from hf_discourse.formats.figures import drawn_figure, xml_safe

_COLOURS = ("#0072b2", "#b84a00", "#00795a", "#000000", "#a8508a", "#8a6500")
_MARKERS = "os^DvP"
_MOST_LINES, _LABEL_WIDTH, _LEGEND_WIDTH, _NOTE_WIDTH = 60, 26, 64, 96
_TEXT_HEIGHT = 0.17  # of a line, in inches
_WORD = re.compile(r"\S+?(?:\.(?=[A-Z])|\s+|$)")
Series = dict[tuple[str, ...], list[tuple[int, Row]]]


def draw_rates(rates: Rates, most_items: int, target: BinaryIO, kind: str) -> None:
    """A line for each item. With more groups than markers, a line for each group's total."""
    question, names = rates.tally.question, group_names(rates)
    series: Series = {}
    notes = [unit_note(rates), sample_note(rates), rates.tally.filters.note, *cautions(rates)]
    measures = rates.chief_measures
    if len(rates.keys) <= len(_MARKERS):
        items = rates.commonest(min(most_items, _MOST_LINES))[1:] or [0]
        lines = [", ".join(rates.labels[item]) for item in items]
        for row in rates.rows(len(items)):
            if row.item in items:
                series.setdefault(row.group.key, []).append((items.index(row.item), row))
    else:
        totals, measures = list(islice(rates.rows(0), _MOST_LINES)), measures[:1]
        lines, series[()] = [names[row.group.key] for row in totals], list(enumerate(totals))
        if len(totals) < len(rates.keys):
            notes.insert(0, f"The first {len(totals)} of {len(rates.keys):,} groups.")
    if rates.large_groups:
        notes.insert(0, "Lines are 95% intervals.")
    if any(r.figures[m.name].is_significant for m in measures for _, r in _all(series)):
        base = names[rates.reference.key] if rates.reference else ""
        notes.insert(1, f"* differs from {base}, at an adjusted p under 0.05.")
    lines = [_wrapped(line, _LABEL_WIDTH) for line in lines]
    legend = [_wrapped(names[key], _LEGEND_WIDTH) for key in series] if len(series) > 1 else []
    footnote = _wrapped(" ".join(filter(None, notes)), _NOTE_WIDTH)
    columns = max(1, _LEGEND_WIDTH // (6 + max(map(cell_len, legend), default=0)))
    line_height = max(0.14 + 0.11 * len(series), 0.08 + _TEXT_HEIGHT * max(map(_height, lines)))
    around = _height(footnote) + sum(map(_height, legend)) / columns + len(measures)
    height = 0.9 + _TEXT_HEIGHT * around + len(lines) * line_height
    with drawn_figure(target, 6.3, height, kind) as figure:
        panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
        for axes, measure in zip(panels, measures, strict=True):
            handles = _draw_panel(axes, measure, series, len(lines))
            axes.set_xlabel(_wrapped(_axis_title(rates, measure), 50 // len(measures)))
        panels[0].set_yticks(range(len(lines)), lines)
        if legend:
            title = _wrapped(", ".join(question.by), _LEGEND_WIDTH)
            place: Final = "outside upper center"
            figure.legend(handles, legend, title=title, loc=place, ncols=columns, frameon=False)
        figure.supxlabel(footnote, fontsize=8)


def _draw_panel(axes: Any, measure: RateMeasure, series: Series, lines: int) -> list[Any]:
    scale, handles = 100 if measure.is_share else PER, []
    for index, rows in enumerate(series.values()):
        shift, colour = 0.75 * (index - (len(series) - 1) / 2) / len(series), _COLOURS[index]
        values, places = [], []
        for line, row in rows:
            if (figure := row.figures[measure.name]).value is None:
                continue
            values.append(scale * figure.value)
            places.append(line + shift)
            if figure.interval:
                low, high = (scale * limit for limit in figure.interval)
                axes.hlines(places[-1], low, high, color=colour, linewidth=1.1)
                if figure.is_significant:
                    beside = {"xytext": (2, -6), "textcoords": "offset points"}
                    axes.annotate("*", (high, places[-1]), annotation_clip=False, **beside)
        face = "white" if index % 2 else colour
        style = {"markerfacecolor": face, "markersize": 5, "clip_on": False, "zorder": 3}
        handles += axes.plot(values, places, _MARKERS[index], color=colour, **style)
    for line in range(0, lines, 2):
        axes.axhspan(line - 0.5, line + 0.5, color="#f2f2f2", linewidth=0, zorder=0)
    axes.set_ylim(lines - 0.5, -0.5)
    axes.set_xlim(0, 100 if measure.is_share else None)
    axes.tick_params(axis="y", length=0, pad=7)
    return handles


def _axis_title(rates: Rates, measure: RateMeasure) -> str:
    of = rates.tally.question.of
    what = "Connectives" if "connective" in of else "Relations"
    title = (
        f"{share_title(of)}, %" if measure.is_share else f"{what} per {PER:,} {rates.grouping.unit}"
    )
    return title + " (corrected)" * measure.is_corrected


def _all(series: Series) -> list[tuple[int, Row]]:
    return [each for rows in series.values() for each in rows]


def _height(text: str) -> int:
    return text.count("\n") + 1


def _wrapped(text: str, width: int) -> str:
    """Nothing is cut. A sense breaks between its levels, and a Chinese character is two wide."""
    lines = [""]
    for word in _WORD.findall(xml_safe(text)):
        if cell_len(lines[-1] + word.rstrip()) <= width:
            lines[-1] += word
        else:
            lines += chop_cells(word, width)
    return "\n".join(filter(None, map(str.rstrip, lines)))
