"""Whether annotated spans still fit their text. Annotators slip now and then, but not in runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import regex

from hf_discourse.core.document import Relation
from hf_discourse.core.spans import UNSPACED

_INSIDE_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{N}}]--[{UNSPACED}]]{{2}}")
_INSIDE_ANY_WORD = regex.compile(r"[\p{L}\p{N}]{2}")
_NO_START = regex.compile(r"[\s\ufeff,.;:!?，。；：！？、\p{Pe}]")
_WORD = regex.compile(r"[^\W_]+")
_FEWEST_SPANS_TO_JUDGE = 3
LONG_RUN, _ROWS_TRIED = 5, 12
_NEAR, _FAR = 3, 300  # the shifts that are tried on a short run and on a long one


@dataclass(frozen=True)
class Row:
    line: int
    relation: Relation
    words: str = ""
    """The connective, or its head, where the row spells it out."""

    @property
    def end(self) -> int:
        r = self.relation
        return max((end for _, end in r.connective + r.arg1 + r.arg2), default=0)


@dataclass(frozen=True)
class Slip:
    """Neighbouring rows that do not fit. `shift` would make them fit, if any does."""

    rows: Sequence[Row]
    shift: int | None


class Alignment:
    def __init__(self, text: str) -> None:
        self._text = text
        han = len(regex.findall(r"\p{Han}", text))
        segmented = 4 * len(regex.findall(r"\p{Han} (?=\p{Han})", text)) > han
        self._inside_word = _INSIDE_ANY_WORD if segmented else _INSIDE_WORD

    def mostly_missed(self, rows: Sequence[Row]) -> tuple[int, int, int] | None:
        """The first line, and how many of how many argument spans split a word, if most do."""
        spans = []
        for row in rows:
            free = {edge for span in row.relation.connective for edge in span} | {0}
            for span in row.relation.arg1 + row.relation.arg2:
                splits = (self._inside_word.match(self._text, e - 1) for e in set(span) - free)
                spans.append((row.line, any(splits)))
        missed = [line for line, splits_word in spans if splits_word]
        if len(spans) >= _FEWEST_SPANS_TO_JUDGE and 2 * len(missed) > len(spans):
            return missed[0], len(missed), len(spans)
        return None

    def slips(self, rows: Sequence[Row]) -> Iterator[Slip]:
        """An edit of the text spoils every later row, so a short run counts only at the end."""
        ordered = sorted(rows, key=lambda row: row.end)
        for run in self._runs(ordered):
            if len(run) >= LONG_RUN:
                shift = self._best_shift(run[1 : _ROWS_TRIED + 1], _FAR)
                if shift or sum(map(self._splits_words, run)) >= 2 * LONG_RUN:
                    yield Slip(run, shift)
            elif run[-1] is ordered[-1]:
                # Its first row may straddle the edit.
                shift = self._best_shift(run, _NEAR) or self._best_shift(run[1:], _NEAR)
                if shift:
                    yield Slip(run, shift)

    def misquotes(self, row: Row, shift: int = 0) -> bool:
        if not row.words:
            return False
        parts = (self._text[max(a + shift, 0) : b + shift] for a, b in row.relation.connective)
        found = _folded("".join(parts))
        return bool(found) and not all(word in found for word in _WORD.findall(_folded(row.words)))

    def misses(self, row: Row, shift: int = 0) -> int:
        """How many edges lie where an annotator would hardly put one."""
        r, text = row.relation, self._text
        # A suffix connective splits its word, and in Chinese any connective seems to.
        free = {edge for span in r.connective for edge in span}
        count = 2 * self.misquotes(row, shift)
        for span in r.connective + r.arg1 + r.arg2:
            start, end = span[0] + shift, span[1] + shift
            if start < 0 or end > len(text):
                return count + 4
            count += bool(_NO_START.match(text, start)) + text[end - 1].isspace()
            for edge in span:
                rule = self._inside_word if edge in free else _INSIDE_ANY_WORD
                is_suffix = edge in free and any(edge in part for part in r.arg1 + r.arg2)
                inside = edge + shift > 0 and rule.match(text, edge + shift - 1)
                count += bool(inside) and not is_suffix
        return count

    def _splits_words(self, row: Row) -> bool:
        edges = {edge for span in row.relation.arg1 + row.relation.arg2 for edge in span} - {0}
        return sum(bool(self._inside_word.match(self._text, edge - 1)) for edge in edges) > 1

    def _runs(self, rows: Sequence[Row]) -> Iterator[list[Row]]:
        """Rows with two misses or more. One that happens to fit does not end a run."""
        run: list[Row] = []
        last = 0
        for index, row in enumerate(rows):
            if self.misses(row) > 1:
                if run and index > last + 2:
                    yield run
                    run = []
                run.append(row)
                last = index
        if run:
            yield run

    def _best_shift(self, rows: Sequence[Row], reach: int) -> int | None:
        """The nearest that leaves the fewest misses, if that is at most a fifth of them."""
        best, most = None, sum(map(self.misses, rows)) // 5
        for shift in sorted(range(-reach, reach + 1), key=abs)[1:] if rows else ():
            totals = accumulate(self.misses(row, shift) for row in rows)
            if all(total <= most for total in totals):
                best, most = shift, sum(self.misses(row, shift) for row in rows) - 1
        return best


def _folded(text: str) -> str:
    return text.replace("İ", "i").replace("ı", "i").lower()
