"""Charts. An SVG has real text, which the viewer's fonts draw; a PNG or PDF needs fonts here."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib
import regex
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from hf_discourse.errors import DiscourseError

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "hf-discourse",
    "text.parse_math": False,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,  # TrueType, as journals refuse Type 3
}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}


@contextmanager
def drawn_figure(
    target: Path | BinaryIO, width: float, height: float, kind: str = "svg"
) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # in an SVG, only measured
        yield (figure := Figure((width, height), layout="constrained"))
        if kind != "svg":
            texts = figure.findobj(Text)
            families = _families_for("".join(text.get_text() for text in texts))
            for text in texts:
                text.set_fontfamily(families)
        figure.savefig(target, format=kind, dpi=300, metadata=_UNDATED[kind])


def _families_for(text: str) -> list[str]:
    """Installed fonts that have every character between them."""
    fonts = font_manager.fontManager.ttflist
    names = {font.name for font in fonts if font.style == "normal" and font.weight == 400}
    lacking, families = set(map(ord, regex.findall(r"[^\s\p{Cf}]", text))), []
    for name in sorted(names, key=lambda name: (name != "DejaVu Sans", "Sans" not in name, name)):
        if "Last Resort" in name:  # which has a box for everything
            continue
        path = font_manager.findfont(font_manager.FontProperties(family=[name]))
        if held := lacking & font_manager.get_font(path).get_charmap().keys():
            families.append(name)
            lacking -= held
        if not lacking:
            return families
    raise DiscourseError(
        f"no installed font has the character {chr(min(lacking))}; write the chart as .svg"
    )


def xml_safe(text: str) -> str:
    """XML cannot hold control characters."""
    return regex.sub(r"[\p{Cc}\p{Cs}\ufffe\uffff]", " ", text)
