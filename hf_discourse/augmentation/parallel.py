"""Line-aligned files, streamed as blocks of sentence pairs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice, repeat
from pathlib import Path

import regex

from hf_discourse.core.spans import WORD, Span
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.texts import stream_lines

_BLOCK_LINES = 64
_LINK = regex.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_TOKEN = regex.compile(r"\S+")

Link = tuple[int, int]
"""The index of a source word, and of a target word."""


@dataclass(frozen=True)
class Sentence:
    text: str
    words: list[Span]

    def spelt(self) -> list[str]:
        return [self.text[start:end] for start, end in self.words]

    def touched(self, span: Span) -> list[int]:
        return [i for i, (start, end) in enumerate(self.words) if start < span[1] and span[0] < end]


@dataclass(frozen=True)
class Pair:
    line: int
    source: Sentence
    target: Sentence
    given_links: list[Link] | None = None


@dataclass(frozen=True)
class Block:
    """Consecutive lines of one document, with none left out between them."""

    id: str
    pairs: list[Pair]


@dataclass(frozen=True)
class ParallelText:
    source: Path
    target: Path
    document_ids: Path | None = None
    alignments: Path | None = None
    encoding: str = "utf-8"
    max_words: int = 200

    def check(self) -> int:
        """Read everything once, so that a fault stops the job before it starts. Counts lines."""
        files = [f for f in (self.source, self.target, self.document_ids, self.alignments) if f]
        if special := next((f for f in files if f.exists() and not f.is_file()), None):
            raise DiscourseError(f"{special}: is read twice, so it must be an ordinary file")
        (count, _), *others = sizes = [self._size(path) for path in files]
        for path, (used, total) in zip(files[1:], others, strict=True):
            # Only an alignment may end with lines that are empty.
            if not used <= count <= (total if path == self.alignments else used):
                raise DiscourseError(
                    f"{path} has {used} lines and {self.source} has {count}; "
                    "line N of each must belong to the same sentence"
                )
        if not sizes[0][0]:
            raise DiscourseError(f"{self.source}: is empty")
        for _ in self.blocks(count, lambda *_: None):
            pass
        return count

    def blocks(self, count: int, skip: Callable[[int, str], None]) -> Iterator[Block]:
        """`skip` is told of each line that is left out, and why."""
        rows = self._pairs(count, skip)
        for (name, _), run in groupby(rows, key=lambda row: row[:2]):
            pairs = (pair for *_, pair in run)
            while some := list(islice(pairs, _BLOCK_LINES)):
                yield Block(f"{name}:{some[0].line}", some)

    def _size(self, path: Path) -> tuple[int, int]:
        """The number of the last line that holds something, and of the last line."""
        used = number = 0
        for number, line in stream_lines(path, self.encoding):
            used = number if line else used
        return used, number

    def _pairs(
        self, count: int, skip: Callable[[int, str], None]
    ) -> Iterator[tuple[str, int, Pair]]:
        """Each pair, after its document's id and the last line that was left out."""

        def lines(path: Path | None) -> Iterator[str]:
            return (text for _, text in stream_lines(path, self.encoding)) if path else repeat("")

        files = map(lines, (self.source, self.target, self.document_ids, self.alignments))
        gap = 0
        for line, first, second, name, links in zip(range(1, count + 1), *files, strict=False):
            source, target = (Sentence(text, self._words(text)) for text in (first, second))
            sizes = len(source.words), len(target.words)
            if not min(sizes) or max(sizes) > self.max_words:
                skip(line, "over-long sentence" if min(sizes) else "empty line")
                gap = line
                continue
            if self.document_ids and not name:
                raise error_at(self.document_ids, line, "expected the id of this line's document")
            given = self._links(links, line, sizes) if self.alignments else None
            yield name or "line", gap, Pair(line, source, target, given)

    def _words(self, text: str) -> list[Span]:
        """Given alignments count the tokens between spaces."""
        return [m.span() for m in (_TOKEN if self.alignments else WORD).finditer(text)]

    def _links(self, text: str, line: int, sizes: tuple[int, int]) -> list[Link]:
        links = set()
        for word in text.split():
            if not (match := _LINK.fullmatch(word)):
                raise error_at(str(self.alignments), line, f"expected i-j, found {word[:40]!r}")
            if int(match[1]) >= sizes[0] or int(match[2]) >= sizes[1]:
                raise error_at(
                    str(self.alignments),
                    line,
                    f"{word} is outside sentences of {sizes[0]} and {sizes[1]} words; "
                    "words are separated by spaces and counted from 0, source first",
                )
            links.add((int(match[1]), int(match[2])))
        return sorted(links)
