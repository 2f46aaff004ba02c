"""The texts that were added at one time, and the parts in which they are parsed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from hf_discourse.core.document import Document
from hf_discourse.exploring.lengths import length_of

_CHARACTERS_A_PART = 40_000  # what a crash or Cancel can cost: some seconds


@dataclass(frozen=True)
class Part:
    name: str
    """Of its file in `parsed`."""
    texts: dict[str, Document]

    @cached_property
    def characters(self) -> int:
        return sum(len(document.text) for document in self.texts.values())


@dataclass(frozen=True)
class Addition:
    name: str
    """Of its file in `texts`."""
    title: str
    texts: dict[str, Document]

    @cached_property
    def lengths(self) -> Counter[str]:
        """In words, and in characters for the scripts that have no spaces."""
        lengths = Counter[str]()
        for document in self.texts.values():
            length, unit = length_of(document.text, "auto")
            lengths[unit] += length
        return lengths

    @cached_property
    def parts(self) -> list[Part]:
        return [Part(f"{self.name}-{n:05d}", texts) for n, texts in enumerate(self._cut(), start=1)]

    def _cut(self) -> Iterator[dict[str, Document]]:
        texts: dict[str, Document] = {}
        characters = 0
        for key, document in self.texts.items():
            texts[key] = document
            if (characters := characters + len(document.text)) >= _CHARACTERS_A_PART:
                yield texts
                texts, characters = {}, 0
        if texts:
            yield texts
