"""Markdown tables, and the figures in their cells."""

import statistics
from collections.abc import Iterable, Sequence
from typing import Any

from hf_discourse.evaluation.bootstrap import interval


def markdown(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rows = [f"| {' | '.join(cells)} |" for cells in (header, *lines)]
    return "\n".join([rows[0], "|---" * len(header) + "|", *rows[1:]])


def spread(shares: Sequence[float]) -> str:
    """The mean in per cent, and the standard deviation if there are several."""
    values = [100 * share for share in shares]
    deviation = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
    return f"{statistics.fmean(values):.1f}{deviation}" if values else ""


def with_interval(scores: Sequence[dict[str, Any]], measure: str) -> str:
    """For several seeds, the bounds are the means of theirs."""
    bounds = zip(*(interval(each, measure) for each in scores), strict=True)
    low, high = (100 * statistics.fmean(side) for side in bounds)
    return f"{spread([each[measure] for each in scores])} [{low:.0f}, {high:.0f}]"


def change(difference: float, places: int) -> str:
    return f"{difference:+.{places}f}" if round(difference, places) else f"{0:.{places}f}"
