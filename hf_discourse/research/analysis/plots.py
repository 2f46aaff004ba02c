"""The report's images."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator
from matplotlib.transforms import Bbox

from hf_discourse.formats.figures import drawn_figure, xml_safe
from hf_discourse.research.analysis.connectives import FACTORS, Connective, Group
from hf_discourse.research.analysis.curves import Curves

_MARKERS = "os^Dv"
_MOST_LABELS = 12
_DOT_AREA = 18  # square points for each connective
_LABEL_WAYS = ((1, 1), (1, -1), (-1, 1), (-1, -1))

Dots = dict[tuple[float, float], list[Connective]]


def scatter(path: Path, groups: Sequence[Group], factor: str) -> None:
    """F1 against a factor. The last group holds the members of all the others."""
    with drawn_figure(path, 7, 4) as figure:
        axes = figure.subplots()
        for index, group in enumerate(groups[:-1] or groups):
            dots = _dots(group, factor)
            axes.scatter(
                [x for x, _ in dots],
                [f1 for _, f1 in dots],
                s=[_DOT_AREA * len(members) for members in dots.values()],
                marker=_MARKERS[index % len(_MARKERS)],
                alpha=0.55,
                linewidths=0,
                label=xml_safe(group.name),
            )
        dots = _dots(groups[-1], factor)
        if factor == FACTORS[0]:
            axes.set_xscale("symlog", linthresh=1, linscale=0.5)
            axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
            axes.xaxis.set_minor_locator(NullLocator())
            axes.set_xlim(-0.4, 2 * max([1, *(x for x, _ in dots)]))
        else:
            axes.set_xlim(*((-5, 110) if factor == FACTORS[1] else (-0.05, 1.1)))
        unit = dict(zip(FACTORS, (", logarithmic scale", ", per cent", ", bits"), strict=True))[
            factor
        ]
        drawn = f"{sum(map(len, dots.values()))} of {len(groups[-1].attested)} connectives"
        axes.set(xlabel=f"{factor} in training{unit} ({drawn})", ylabel="F1", ylim=(-12, 116))
        if len(groups) > 1:
            legend = figure.legend(loc="outside upper center", ncols=3, frameon=False)
            for handle in legend.legend_handles:
                handle.set_sizes([2 * _DOT_AREA])  # type: ignore[union-attr]
        _label_dots(figure, axes, dots)


def _dots(group: Group, factor: str) -> Dots:
    """Connectives that fall on one point share a dot. Units are those of the table."""
    dots: Dots = defaultdict(list)
    for x, f1, each in group.points(factor):
        dots[100 * x if factor == FACTORS[1] else x, 100 * f1].append(each)
    return dots


def _label_dots(figure: Figure, axes: Any, dots: Dots) -> None:
    """Names the largest dot, then the connectives with most errors, where a label covers none."""
    figure.draw_without_rendering()
    radii = {place: (_DOT_AREA * len(members)) ** 0.5 / 2 for place, members in dots.items()}
    covered = {
        place: Bbox([axes.transData.transform(place)] * 2).padded(radius * figure.dpi / 72)
        for place, radius in radii.items()
    }
    worst = sorted(dots, key=lambda place: -max(each.errors for each in dots[place]))
    largest = sorted(dots, key=lambda place: -len(dots[place]))[:1]
    labels: list[Bbox] = []
    for place in list(dict.fromkeys(largest + worst)):
        first = max(dots[place], key=lambda each: (each.errors, each.gold))
        if len(labels) == _MOST_LABELS or not (first.errors or place in largest):
            break
        others = len(dots[place]) - 1
        text = xml_safe(first.phrase) + f" and {others} more" * bool(others)
        taken = labels + [box for other, box in covered.items() if other != place]
        for right, up in _LABEL_WAYS:
            reach = 0.7 * radii[place] + 1
            label = axes.annotate(
                text,
                place,
                (right * reach, up * reach),
                textcoords="offset points",
                ha="left" if right > 0 else "right",
                va="bottom" if up > 0 else "top",
                fontsize=9,
                in_layout=False,
            )
            box = label.get_window_extent().padded(1)
            if not box.count_overlaps(taken) and axes.bbox.x0 < box.x0 < box.x1 < figure.bbox.x1:
                labels.append(box)
                break
            label.remove()


def confusion(path: Path, labels: Sequence[str], matrix: Sequence[Sequence[int]]) -> None:
    """Shaded by each count's share of its gold row."""
    counts = np.array(matrix)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    with drawn_figure(path, 5.8, 4.4) as figure:
        axes = figure.subplots()
        cells = axes.pcolormesh(100 * shares, cmap="Blues", vmin=0, vmax=100)
        key = figure.colorbar(cells, label="Share of the gold row, per cent")
        key.solids.set_rasterized(False)  # type: ignore[union-attr]
        key.solids.set_edgecolor("face")  # type: ignore[union-attr]
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column + 0.5, row + 0.5, str(count), ha="center", va="center", color=colour)
        places, names = np.arange(len(labels)) + 0.5, list(map(xml_safe, labels))
        axes.set_xticks(places, names, rotation=30, ha="right", rotation_mode="anchor")
        axes.set_yticks(places, names)
        axes.set(xlabel="Predicted", ylabel="Gold", ylim=(len(labels), 0))


def boxes(path: Path, within: Sequence[dict[str, Any]], between: Sequence[dict[str, Any]]) -> None:
    """Each type's summaries, as `matplotlib.cbook.boxplot_stats` gives them."""
    with drawn_figure(path, 7, 3.8) as figure:
        axes = figure.subplots()
        places, handles = np.arange(len(within)), []
        for summaries, shift, colour in ((within, -0.18, "#9ecae1"), (between, 0.18, "white")):
            if summaries:
                drawn = axes.bxp(
                    summaries,
                    positions=places + shift * bool(between),
                    widths=0.3,
                    showfliers=False,
                    patch_artist=True,
                    boxprops={"facecolor": colour},
                    medianprops={"color": "black", "linewidth": 1.6},
                )
                handles.append(drawn["boxes"][0])
        axes.set_xticks(places, [summary["label"] for summary in within])
        axes.set_ylabel("Cosine similarity")
        names = ["within the type", "with the other types"][: len(handles)]
        figure.legend(handles, names, loc="outside upper center", ncols=2, frameon=False)


def lines(path: Path, curves: Curves, labels: Mapping[str, str]) -> None:
    with drawn_figure(path, 7, 3.8) as figure:
        axes = figure.subplots()
        for name, points in curves.items():
            axes.plot(*zip(*points, strict=True), marker="o", markersize=4, label=xml_safe(name))
        axes.set(**labels)
        axes.set_xlim(left=0)
        axes.grid(alpha=0.25)
        figure.legend(loc="outside upper center", ncols=3, frameon=False)
