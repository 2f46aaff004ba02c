"""Where sentences begin."""

import regex
from sentencex import get_sentence_boundaries

# Chunks keep the splitter's time linear in the text's length.
_CHUNK = regex.compile(r"[^\n]{1,5000}(?=\n|\Z)|[^\n]{1,5000}[.!?。！？]|[^\n]{1,5000}")


def sentence_starts(text: str) -> list[int]:
    """A line end always ends a sentence, so unwrap the text first."""
    return [
        chunk.start() + sentence["start_index"]
        for chunk in _CHUNK.finditer(text)
        for sentence in get_sentence_boundaries("en", chunk[0])
    ]
