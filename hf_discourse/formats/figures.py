"""Charts as SVG with real text, so that the viewer's fonts draw any script."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import matplotlib
import regex
from matplotlib.figure import Figure

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "hf-discourse",
    "text.parse_math": False,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@contextmanager
def svg_figure(target: Path | TextIO, width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # measured here, not drawn
        yield (figure := Figure((width, height), layout="constrained"))
        figure.savefig(target, format="svg", metadata={"Date": None, "Creator": None})


def xml_safe(text: str) -> str:
    """XML cannot hold control characters."""
    return regex.sub(r"[\p{Cc}\p{Cs}\ufffe\uffff]", " ", text)
