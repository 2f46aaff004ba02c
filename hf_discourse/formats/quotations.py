"""Checking offsets against the words that an annotation file quotes beside them."""

import regex

from hf_discourse.core.spans import Spans

# Tools disagree about spaces and punctuation, and about the encoding of accented letters.
_UNRELIABLE = regex.compile(r"-[LR][RCS]B-|[^\p{L}\p{N}]|[\x80-\xff]")
_SHOWN = 40


def misquotation(text: str, spans: Spans, quoted: str) -> str | None:
    """How the spans differ from their quotation, if there is one and they do."""
    found = " ".join(text[start:end] for start, end in spans)
    if not (spans and quoted) or _UNRELIABLE.sub("", found) == _UNRELIABLE.sub("", quoted):
        return None
    return f"is given as {_shortened(quoted)!r}, but its offsets hold {_shortened(found)!r}"


def _shortened(words: str) -> str:
    half = _SHOWN // 2
    return words if len(words) <= _SHOWN else f"{words[:half]}…{words[-half:]}"
