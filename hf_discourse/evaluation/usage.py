"""How often a phrase is a connective in a corpus, and how often it is not."""

import math
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import regex

from hf_discourse.core.document import Document, signal_type
from hf_discourse.core.spans import UNSPACED, WORD, Span

_GAP = regex.compile(rf"(?<=[{UNSPACED}])\s+|\s+(?=[{UNSPACED}])")


class Phrases:
    """A text's phrases in lower case. In Turkish, I pairs with ı and İ with i."""

    def __init__(self, text: str, language: str | None) -> None:
        self._text = text
        if language in (None, "multilingual"):
            self._is_turkish = "ı" in text
        else:
            self._is_turkish = regex.match(r"(?i)tu?r(?![a-z])", str(language)) is not None

    def at(self, start: int, end: int) -> str:
        phrase = unicodedata.normalize("NFC", self._text[start:end]).replace("İ", "i")
        phrase = phrase.replace("I", "ı") if self._is_turkish else phrase
        return " ".join(_GAP.sub("", phrase).lower().split())

    def find(self, phrases: Collection[str]) -> Iterator[tuple[Span, str]]:
        """Every run of whole words that is one of the phrases, in order of its start."""
        beginnings = {p[: word.end()] for p in phrases for word in WORD.finditer(p)}
        words = [word.span() for word in WORD.finditer(self._text)]
        for first, (start, _) in enumerate(words):
            for last in range(first, len(words)):
                if (phrase := self.at(start, words[last][1])) not in beginnings:
                    break
                if phrase in phrases:
                    yield (start, words[last][1]), phrase


@dataclass(frozen=True)
class Usage:
    discourse: int = 0
    other: int = 0

    @property
    def other_share(self) -> float | None:
        total = self.discourse + self.other
        return self.other / total if total else None

    @property
    def entropy(self) -> float | None:
        if (share := self.other_share) is None:
            return None
        return sum(p * math.log2(1 / p) for p in (share, 1 - share) if p)


def signal_spans(document: Document, kinds: Collection[str]) -> set[Span]:
    return {
        span for r in document.all_relations if signal_type(r) in kinds for span in r.connective
    }


def count_usage(
    documents: Sequence[Document],
    language: str | None,
    kinds: Collection[str],
    also: Iterable[str] = (),
) -> dict[str, Usage]:
    """For each connective of the documents, and each phrase in `also`.

    A phrase inside a longer connective, as *as* in *as soon as*, counts as neither use.
    """
    tagged = [
        (Phrases(d.text, language), signal_spans(d, kinds))
        for d in documents
        if "connectives" in d.layers
    ]
    discourse = Counter(text.at(*span) for text, spans in tagged for span in spans)
    phrases = {*discourse, *also}
    other = Counter(
        phrase
        for text, spans in tagged
        for (start, end), phrase in text.find(phrases)
        if not any(left <= start and end <= right for left, right in spans)
    )
    return {phrase: Usage(discourse[phrase], other[phrase]) for phrase in sorted(phrases)}
