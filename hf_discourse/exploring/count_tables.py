"""A count as tables: one with every column for a file, and narrower ones to be read."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hf_discourse.exploring.corrected_measures import CorrectedRate
from hf_discourse.exploring.count_notes import cautions, sample_note
from hf_discourse.exploring.inference import Interval, log_likelihood, log_ratio
from hf_discourse.exploring.measures import PER, RateMeasure
from hf_discourse.exploring.rates import Figure, Rates, Row

_FIGURES = (
    *("low", "high", "difference", "difference_low", "difference_high"),
    *("p", "p_adjusted", "significant"),
)
_VALUES = {
    **{"rate": "per_1000", "corrected": "corrected_per_1000"},
    **{"share": "share", "corrected_share": "corrected_share"},
}
_TAKEN = {
    *("connective", "type", "sense", "level1", "level2", "level3", "count", "length", "unit"),
    *("documents", "in_documents", "cluster", "clusters", "reference", "log_ratio"),
    *("log_likelihood", "corrected_log_ratio", "checked_length", "more_to_check"),
    *("filters", "model", "sample", "caution", *_FIGURES, *_VALUES.values()),
    *(f"{measure}_{name}" for measure in _VALUES for name in _FIGURES),
}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: Iterator[list[str]]
    names: int
    """How many of the first columns hold names and not figures."""


def records(rates: Rates, most_items: int | None = None) -> Iterator[dict[str, Any]]:
    """Each row says how it was made, so that it can be pasted anywhere."""
    question = rates.tally.question
    by = [f"meta.{name}" if name in _TAKEN else name for name in question.by]
    about = {"filters": rates.tally.filters.said, "model": rates.tally.model}
    about |= {"sample": sample_note(rates), "caution": " ".join(cautions(rates))}
    about = {name: said for name, said in about.items() if said}
    for row in rates.rows(most_items):
        group = row.group
        count, in_documents, _ = group.by_item.get(row.item, (0, 0, None))
        record: dict[str, Any] = dict(zip(question.of, rates.labels[row.item], strict=True))
        record |= zip(by, group.key, strict=True)
        record |= {"count": count, "length": group.length, "unit": group.unit}
        for measure in rates.measures:
            record |= _columns(measure, row.figures[measure.name], bool(rates.reference))
        if rates.reference:
            base = rates.base_of(group)
            ratio = _log_ratio(rates, row, "rate")
            sides = base and (count, group.length, base.count(row.item), base.length)
            score = log_likelihood(*sides) if sides and ratio is not None else None
            record |= {"reference": base and base.name, "log_ratio": _rounded(ratio)}
            record["log_likelihood"] = _rounded(score)
        if rates.correction:
            record |= _of_the_sample(rates, rates.correction, row)
        record |= {"documents": len(group.lengths), "in_documents": in_documents}
        yield record | {"cluster": rates.grouping.cluster, "clusters": group.clusters} | about


def _of_the_sample(rates: Rates, correction: CorrectedRate, row: Row) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    if rates.reference:
        columns["corrected_log_ratio"] = _rounded(_log_ratio(rates, row, correction.name))
    columns["checked_length"] = correction.checked_length(row.group)
    if rates.width:
        columns["more_to_check"] = row.figures[correction.name].more_to_check
    return columns


def _columns(measure: RateMeasure, figure: Figure, has_reference: bool) -> dict[str, Any]:
    scale, prefix = 1 if measure.is_share else PER, f"{measure.name}_".removeprefix("rate_")
    numbers = [figure.value, *(figure.interval or (None, None))]
    if has_reference:
        numbers += [figure.difference, *(figure.difference_interval or (None, None))]
    cells: list[Any] = [_rounded(number and number * scale) for number in numbers]
    if has_reference:
        cells += [p and float(f"{p:.3g}") for p in (figure.p, figure.p_adjusted)]
        cells.append(figure.is_significant)
    names = [_VALUES[measure.name], *(prefix + name for name in _FIGURES)]
    return dict(zip(names, cells, strict=False))


def shown_tables(rates: Rates, most_items: int | None = None) -> list[Table]:
    return [_shown_table(rates, measure, most_items) for measure in rates.chief_measures]


def _shown_table(rates: Rates, measure: RateMeasure, most_items: int | None) -> Table:
    of, by = rates.tally.question.of, rates.tally.question.by
    has_intervals = bool(rates.large_groups)
    has_tests = rates.reference in rates.large_groups
    scale, style = (100, ".1f") if measure.is_share else (PER, ".2f")
    header = [*map(str.capitalize, of), *by, "Count"]
    header += ["Share, %" if measure.is_share else f"Per {PER:,}"]
    values = ["share" if measure.is_share else "rate", *[measure.name] * measure.is_corrected]
    has_width = bool(rates.width) and not measure.is_share
    header += ["Corrected"] * measure.is_corrected + ["95% interval"] * has_intervals
    header += ["To check"] * has_width + ["Difference"] * bool(rates.reference)
    header += ["Its interval", "p", "Adjusted p"] * has_tests
    has_ratio = bool(rates.reference) and not measure.is_share
    header += ["Log ratio"] * has_ratio

    def cells(row: Row) -> list[str]:
        figure = row.figures[measure.name]
        found = [*rates.labels[row.item], *row.group.key, f"{row.group.count(row.item):,}"]
        found += [_number(row.figures[name].value, scale, style) for name in values]
        found += [_between(figure.interval, scale)] * has_intervals
        found += [_number(figure.more_to_check, 1, ",")] * has_width
        if rates.base_of(row.group):
            found.append(_number(figure.difference, scale, f"+{style}"))
            adjusted = "* " * bool(figure.is_significant) + _p(figure.p_adjusted)
            found += [
                _between(figure.difference_interval, scale),
                _p(figure.p),
                adjusted,
            ] * has_tests
            if has_ratio:
                found.append(_number(_log_ratio(rates, row, measure.name), 1, "+.2f"))
        return found + [""] * (len(header) - len(found))

    rows = (row for row in _readable(rates, most_items) if row.item or not measure.is_share)
    title = share_title(of) if measure.is_share else "Rates" * (len(of) > 1)
    return Table(title, header, map(cells, rows), len(of) + len(by))


def share_title(of: Sequence[str]) -> str:
    return f"Share of each {of[-1]} within its {' and '.join(of[:-1])}"


def _readable(rates: Rates, most_items: int | None) -> Iterator[Row]:
    """An item's groups stand together, unless the groups are documents."""
    rows = rates.rows(most_items)
    if rates.grouping.by_document:
        return rows
    places = {item: place for place, item in enumerate(rates.commonest(most_items))}
    return iter(sorted(rows, key=lambda row: places[row.item]))


def _log_ratio(rates: Rates, row: Row, measure: str) -> float | None:
    figure, base = row.figures[measure], rates.base_of(row.group)
    if not base or figure.value is None or figure.difference is None:
        return None
    other = figure.value - figure.difference
    if not (figure.value or other):
        return None
    return log_ratio(figure.value, other, row.group.length + base.length)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def _number(value: float | None, scale: int, style: str) -> str:
    return "–" if value is None else format(scale * value, style)


def _between(interval: Interval | None, scale: int) -> str:
    if interval is None:
        return "–"
    low, high = (scale * limit for limit in interval)
    return f"{low:.1f} to {high:.1f}" if high - low > 1 else f"{low:.2f} to {high:.2f}"


def _p(p: float | None) -> str:
    return "–" if p is None else "<.001" if p < 0.001 else f"{p:.3f}"
