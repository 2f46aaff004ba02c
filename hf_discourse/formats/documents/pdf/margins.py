"""Line numbers, page numbers and running heads, which would land inside sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

import regex

from hf_discourse.formats.documents.pdf.lines import Line, Word
from hf_discourse.formats.documents.pdf.paragraphs import ENDS_SENTENCE

_NUMBER = regex.compile("[0-9]{1,5}")
_PAGE_NUMBER = regex.compile(
    r"(?i)[\p{P}\s]*(?:(?:page|sayfa|第) ?)?(?:[0-9]{1,4}|[ivx]{1,6})"
    r"(?: ?(?:/|of) ?[0-9]+| ?[页頁])?[\p{P}\s]*"
)
_MOST_ROWS = 4  # of a running head


def without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    pages = _without_line_numbers(pages)
    seen = Counter(key for page in pages for key in {k for line in page for k in _keys(line)})
    # Left and right pages may have different heads.
    least = 2 if len(pages) < 7 else 3
    kept = []
    for page in pages:
        running = {line for line in page if any(seen[key] >= least for key in _keys(line))}
        rows = _rows([line for line in page if not line.is_turned])
        dropped = {line for line in running if line.is_turned}
        dropped.update(_outer(rows, running), _outer(rows[::-1], running))
        kept.append([line for line in page if line not in dropped])
    return kept if any(kept) else pages


def _keys(line: Line) -> Iterator[tuple[object, ...]]:
    """What a running head has on every page: its place, and its words or the page's number."""
    for place in {round(line.height / 4), round(line.height / 4 + 0.5)}:
        yield place, line.size, _NUMBER.sub("0", line.text)
        for word in (line.words[0], line.words[-1]):
            if _NUMBER.fullmatch(word.text):
                yield place, line.size, int(word.text) - line.page


def _rows(page: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(page, key=lambda line: -line.height):
        if not rows or rows[-1][0].height - line.height > 0.5 * line.size:
            rows.append([])
        rows[-1].append(line)
    return rows


def _outer(rows: list[list[Line]], running: set[Line]) -> list[Line]:
    """From the page's edge inwards, the rows that recur and stand apart from the body."""
    if len(rows) < 2:
        return [line for row in rows for line in row if _PAGE_NUMBER.fullmatch(line.text)]
    gaps = [abs(a[0].height - b[0].height) for a, b in pairwise(rows)]
    body = [line for row in rows for line in row]
    size = median(line.size for line in body)
    widest = max(line.end - line.start for line in body)
    outer, taken = list[Line](), 0
    for row, gap in zip(rows[:_MOST_ROWS], gaps, strict=False):
        if not any(line in running or _PAGE_NUMBER.fullmatch(line.text) for line in row):
            break
        outer += row
        # Double spacing parts every line from the next, so there a head must not look like prose.
        is_prose = any(
            ENDS_SENTENCE.search(line.text) or line.end - line.start > 0.8 * widest
            for line in row
            if line.size >= size
        )
        is_apart = gap > 1.6 * row[0].size and (not is_prose or gap > 1.3 * median(gaps))
        if is_apart or all(line.size < 0.92 * size for line in outer):
            taken = len(outer)
    return outer[:taken]


def _without_line_numbers(pages: list[list[Line]]) -> list[list[Line]]:
    """They stand in a column of their own, outside the text, and count up evenly."""
    outside = [(line, word) for page in pages for line, word in _numbers_outside(page)]
    counting: set[tuple[Line, Word]] = set()
    for edge in ("start", "end"):
        columns = defaultdict(list)
        for line, word in outside:
            columns[round(getattr(word, edge) / 4)].append((line, word))
        for place, column in columns.items():
            column = sorted([*column, *columns.get(place + 1, ())], key=_reading_order)
            steps = Counter(
                int(b.text) - int(a.text)
                for (above, a), (below, b) in pairwise(column)
                if above.page == below.page
            )
            if any(steps[step] >= max(2, 0.7 * steps.total()) for step in (1, 2, 3, 4, 5, 10)):
                counting.update(column)
    return [
        [
            replace(line, words=words)
            for line in page
            if (words := tuple(word for word in line.words if (line, word) not in counting))
        ]
        for page in pages
    ]


def _reading_order(number: tuple[Line, Word]) -> tuple[int, float]:
    return number[0].page, -number[0].height


def _numbers_outside(page: list[Line]) -> Iterator[tuple[Line, Word]]:
    """Numbers at either end of a line, with hardly any text above or below them."""
    extents = [
        (words[0].start, words[-1].end)
        for line in page
        if (words := [word for word in line.words if not _NUMBER.fullmatch(word.text)])
    ]
    for line in page:
        for word in {line.words[0], line.words[-1]}:
            if _NUMBER.fullmatch(word.text):
                across = sum(start < word.end and word.start < end for start, end in extents)
                if across <= 0.15 * len(extents):
                    yield line, word
