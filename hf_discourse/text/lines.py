"""Which line ends only wrap prose, and which part headings, list items and chat lines."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

import regex

from hf_discourse.core.spans import UNSPACED, WIDE_PUNCTUATION

Lines = Literal["auto", "wrap", "break"]

LINE_END = regex.compile(r"\r\n|[\n\r\x85\u2028]")
_LINE = regex.compile(r"([^\n\r\x85\u2028]*)(?:\r\n|[\n\r\x85\u2028]|\Z)")
_WIDE = regex.compile(f"[{UNSPACED}{WIDE_PUNCTUATION}\\p{{Hangul}}]")
_FIRST_WORD = regex.compile(rf"[{UNSPACED}]|\S+?(?=[{UNSPACED}]|\s|$)")
_MARKER = regex.compile(
    r"""
      [-*+–—>]\s | [•·▪◦●] | \#+\s
    | \(?(?:[0-9]{1,2}(?:\.[0-9]{1,2})*|[a-z])[.)]\s | [（(]?[0-9一二三四五六七八九十]{1,2}[、）]
    | \[[0-9] | \p{Lu}[\w.'-]*(?:\ [\w.'-]+){0,2}:\s | \p{Han}{1,4}[：:]
    """,
    regex.VERBOSE,
)
_STOPPED = regex.compile(r"(?r)[.!?…。！？؟][\p{P}\p{So}\p{Cf}\p{M}\s]*$")
_RUNS_ON = regex.compile(r"(?r)[,;，、；–—-]$")
_OPENS_A_LINE = regex.compile(r"(?<=(?:\A|\n)[\P{L}--\n]{0,8})", regex.V1)
_SPEAKER = regex.compile(r"\p{Han}{1,3}|\p{Lu}[\w.'-]*(?: \p{Lu}[\w.'-]*){0,2}")
_BEFORE_PROSE = regex.compile(r"\n\n[^\n]*[.。]")
_LONGEST_LABEL = 60
_FULL = 0.85  # of the widest line, since proportional type leaves a ragged count
_NARROWEST_PAGE = 40


def line_breaks(text: str, lines: Lines) -> set[int]:
    """The offsets of the line ends that no argument may run over."""
    if lines == "wrap":
        return set()
    if lines == "break":
        return {match.start() for match in LINE_END.finditer(text)}
    return {end for block in _blocks(text) if len(block) > 1 for end in _breaks(block)}


def is_label(text: str, start: int, end: int) -> bool:
    """Whether a span of cleaned text is a whole heading, or the name of a line's speaker."""
    if end - start > _LONGEST_LABEL or not _OPENS_A_LINE.match(text, start):
        return False
    if text[end : end + 1] in (":", "："):
        return bool(_SPEAKER.fullmatch(text, start, end))
    return bool(_BEFORE_PROSE.match(text, end)) and not text[start].islower()


def _blocks(text: str) -> Iterator[list[tuple[str, int]]]:
    """Runs of lines between blank ones. Each line comes with the offset of its end."""
    block: list[tuple[str, int]] = []
    for match in _LINE.finditer(text):
        if line := match[1].strip().lstrip("\ufeff"):
            block.append((line, match.end(1)))
        elif block:
            yield block
            block = []
    yield block


def _columns(text: str) -> int:
    return len(text) + len(_WIDE.findall(text))


def _breaks(block: list[tuple[str, int]]) -> Iterator[int]:
    lines = [line for line, _ in block]
    width = max(map(_columns, lines))
    # A line is full when the next one's first word would not have fitted on it.
    full = [
        _columns(line + " " + "".join(_FIRST_WORD.findall(after[:80])[:1])) > _FULL * width
        for line, after in pairwise(lines)
    ]
    marked = [bool(_MARKER.match(line)) for line in lines]
    is_listed = sum(marked) > 1 and (not all(full) or 2 * sum(marked) > len(lines))
    is_filled = all(full) and len(lines) > 2
    is_prose = any(map(_STOPPED.search, lines)) or (is_filled and width >= _NARROWEST_PAGE)
    is_paged = is_prose and (is_filled or width >= _NARROWEST_PAGE)

    def ends_unpunctuated(index: int) -> bool:
        """Whether a line with no stop is complete, as a heading is."""
        line = lines[index]
        if _STOPPED.search(line) or _RUNS_ON.search(line):
            return False
        if index == len(full):
            return not is_filled
        after = lines[index + 1][0]
        if not is_prose:
            return True
        if full[index]:
            return not is_paged and after.isupper()
        return not after.islower()

    for index, (line, end) in enumerate(block[:-1]):
        if (
            marked[index + 1] and (is_listed or not full[index] or line[-1] in ":：")
        ) or ends_unpunctuated(index):
            yield end
        elif _STOPPED.search(line) and not is_filled:
            heading = ends_unpunctuated(index + 1)
            if heading or (not full[index] and (is_listed or lines[index + 1][0].islower())):
                yield end
