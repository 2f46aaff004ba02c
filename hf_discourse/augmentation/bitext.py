"""A block as two running texts, and where a stretch of one lies in the other."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from hf_discourse.augmentation.parallel import Link, Sentence
from hf_discourse.core.spans import Span, Spans, is_filler, trim

_ENDS_A_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\"']*$")


class Side:
    """Lines as one text. Words are numbered through it."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.text = ""
        self.lines: list[Span] = []
        self.words: list[Span] = []
        self.line_words: list[range] = []
        for sentence in sentences:
            if self.text:  # a headline is a paragraph of its own
                self.text += "\n" if _ENDS_A_SENTENCE.search(self.text) else "\n\n"
            offset, first = len(self.text), len(self.words)
            self.text += sentence.text
            self.lines.append((offset, len(self.text)))
            self.words += ((start + offset, end + offset) for start, end in sentence.words)
            self.line_words.append(range(first, len(self.words)))

    def line_of(self, offset: int) -> int:
        return bisect_right(self.lines, offset, key=lambda line: line[0]) - 1

    def words_in(self, spans: Spans) -> set[int]:
        """The words that spans touch, less punctuation."""
        found = set()
        for start, end in spans:
            index = bisect_right(self.words, start, key=lambda word: word[1])
            while index < len(self.words) and self.words[index][0] < end:
                if not all(map(is_filler, self.text[slice(*self.words[index])])):
                    found.add(index)
                index += 1
        return found

    def whole_lines(self, first: int, last: int) -> Spans:
        return trim(self.text, [(self.lines[first][0], self.lines[last][1])])


@dataclass(frozen=True)
class Bitext:
    source: Side
    target: Side
    links: list[Link]

    @classmethod
    def of(cls, source: Side, target: Side, by_line: Sequence[Sequence[Link]]) -> "Bitext":
        lines = zip(source.line_words, target.line_words, by_line, strict=True)
        return cls(source, target, [(a[i], b[j]) for a, b, links in lines for i, j in links])

    def project(self, spans: Spans) -> set[int]:
        """The target words that are linked to a stretch of the source."""
        words = self.source.words_in(spans)
        return self.target.words_in(
            tuple(self.target.words[j] for i, j in self.links if i in words)
        )

    def likeness(self, source: Spans, target: Spans) -> float:
        """Of the links that touch either stretch, the share that join the two."""
        left, right = self.source.words_in(source), self.target.words_in(target)
        touching = [(i in left) + (j in right) for i, j in self.links if i in left or j in right]
        return touching.count(2) / len(touching) if touching else 0.0
