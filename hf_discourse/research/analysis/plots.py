"""The report's images. They are SVG with real text, so the viewer's fonts draw any script."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import regex
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

from hf_discourse.research.analysis.connectives import FACTORS, Group
from hf_discourse.research.analysis.curves import Curves

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "hf-discourse",
    "text.parse_math": False,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_MARKERS = "os^Dv"
_MOST_LABELS = 14


@contextmanager
def _figure(path: Path, width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # measured here, not drawn
        yield (figure := Figure((width, height), layout="constrained"))
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _printable(text: str) -> str:
    """XML cannot hold control characters."""
    return regex.sub(r"[\p{Cc}\p{Cs}\ufffe\uffff]", " ", text)


def scatter(path: Path, groups: Sequence[Group], factor: str) -> None:
    """F1 against a factor. The last group holds the members of all the others."""
    with _figure(path, 7, 4) as figure:
        axes = figure.subplots()
        for index, group in enumerate(groups[:-1] or groups):
            points = group.points(factor)
            axes.scatter(
                [x for x, _, _ in points],
                [100 * f1 for _, f1, _ in points],
                s=[12 + 8 * each.gold**0.5 for _, _, each in points],
                marker=_MARKERS[index % len(_MARKERS)],
                alpha=0.55,
                linewidths=0,
                label=_printable(group.name),
            )
        if factor == FACTORS[0]:
            axes.set_xscale("symlog", linthresh=1, linscale=0.5)
            axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
            axes.xaxis.set_minor_locator(NullLocator())
            axes.set_xlim(-0.2, 2 * max([1, *(x for x, _, _ in groups[-1].points(factor))]))
        else:
            axes.set_xlim(-0.04, 1.1)
        axes.set(xlabel=f"{factor} in training", ylabel="F1", ylim=(-5, 110))
        if len(groups) > 1:
            figure.legend(loc="outside upper center", ncols=3, frameon=False)
        _label_points(figure, axes, groups[-1], factor)


def _label_points(figure: Figure, axes: Any, group: Group, factor: str) -> None:
    """Names the most frequent connectives, as far as there is room."""
    figure.draw_without_rendering()
    taken: list[Any] = []
    for x, f1, each in group.points(factor):
        label = axes.annotate(
            _printable(each.phrase), (x, 100 * f1), (4, 4), textcoords="offset points", fontsize=9
        )
        label.set_in_layout(False)
        box = label.get_window_extent().padded(2)
        if box.count_overlaps(taken) or box.x1 > figure.bbox.x1:
            label.remove()
        else:
            taken.append(box)
        if len(taken) == _MOST_LABELS:
            break


def confusion(path: Path, labels: Sequence[str], matrix: Sequence[Sequence[int]]) -> None:
    """Shaded by each count's share of its gold row."""
    counts = np.array(matrix)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    with _figure(path, 5.2, 4.4) as figure:
        axes = figure.subplots()
        axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column + 0.5, row + 0.5, str(count), ha="center", va="center", color=colour)
        places, names = np.arange(len(labels)) + 0.5, list(map(_printable, labels))
        axes.set_xticks(places, names, rotation=30, ha="right", rotation_mode="anchor")
        axes.set_yticks(places, names)
        axes.set(xlabel="Predicted", ylabel="Gold", ylim=(len(labels), 0))


def boxes(path: Path, summaries: Sequence[dict[str, Any]]) -> None:
    """`summaries` are those of `matplotlib.cbook.boxplot_stats`."""
    with _figure(path, 7, 3.8) as figure:
        axes = figure.subplots()
        drawn = axes.bxp(summaries, showmeans=True, showfliers=False)
        axes.set_ylabel("Cosine similarity")
        handles = [drawn["medians"][0], drawn["means"][0]]
        figure.legend(
            handles, ["median", "mean"], loc="outside upper center", ncols=2, frameon=False
        )


def lines(path: Path, curves: Curves, labels: Mapping[str, str]) -> None:
    with _figure(path, 7, 3.8) as figure:
        axes = figure.subplots()
        for name, points in curves.items():
            axes.plot(*zip(*points, strict=True), marker="o", markersize=4, label=_printable(name))
        axes.set(**labels)
        axes.set_xlim(left=0)
        axes.grid(alpha=0.25)
        figure.legend(loc="outside upper center", ncols=3, frameon=False)
