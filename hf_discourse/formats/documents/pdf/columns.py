"""Columns that were written a row at a time, across the gutter."""

from dataclasses import replace
from itertools import pairwise

from hf_discourse.formats.documents.pdf.lines import Line

_NARROWEST_GUTTER, _NARROWEST_COLUMN = 1, 10  # ems
_FEWEST_ROWS = 4


def by_column(page: list[Line]) -> list[Line]:
    """Where a run of lines has prose on both sides of one gap, the left side comes first."""
    ordered, at = list[Line](), 0
    while at < len(page):
        run, place = max(
            ((_run(page, at, place), place) for place in _gutters(page[at])),
            key=lambda found: len(found[0]),
            default=([], 0),
        )
        if sum(_is_prose_around(line, place) for line in run) < _FEWEST_ROWS:
            ordered.append(page[at])
            at += 1
            continue
        for is_left in (True, False):
            sides = (
                (line, [w for w in line.words if (w.start < place) == is_left]) for line in run
            )
            ordered += by_column(
                [replace(line, words=tuple(words)) for line, words in sides if words]
            )
        at += len(run)
    return ordered


def _gutters(line: Line) -> list[float]:
    """A point just before each column but the first, which may be indented by up to three ems."""
    return [
        place
        for a, b in pairwise(line.words)
        for indent in range(4)
        if b.start - a.end > _NARROWEST_GUTTER * line.size
        and (place := b.start - (indent + 0.5) * line.size) > a.end
    ]


def _run(page: list[Line], first: int, place: float) -> list[Line]:
    """The lines from there on that no word carries across the place."""
    run: list[Line] = []
    for line in page[first:]:
        if any(word.start < place < word.end for word in line.words):
            break
        run.append(line)
    return run


def _is_prose_around(line: Line, place: float) -> bool:
    sides = [w for w in line.words if w.start < place], [w for w in line.words if w.start > place]
    least = _NARROWEST_COLUMN * line.size
    is_parted = all(sides) and sides[1][0].start - sides[0][-1].end > _NARROWEST_GUTTER * line.size
    return is_parted and all(sum(word.end - word.start for word in side) > least for side in sides)
