"""What a reader left out, so that nothing disappears without a word."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    place: str
    reason: str
    left_out: bool = True
    """False when the row is kept and only a part of it is unusable."""
    whole: bool = False
    """True when all of it is kept, but perhaps not as its owner meant."""


def is_masked(text: str) -> bool:
    """Whether the words were replaced by underscores, as licensed text is distributed."""
    return text.count("_") > 4 * sum(character.isalpha() for character in text)
