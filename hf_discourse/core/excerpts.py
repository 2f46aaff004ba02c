"""The text around a span, in whole words."""

import re

ELLIPSIS = "…"
# A longer run is Chinese or an address, and is cut where it falls.
_LONGEST_WORD = 24
_FIRST_WORD = re.compile(rf"[^\s\u3000-\u9fff]{{0,{_LONGEST_WORD}}}(?:\s+|\Z)")


def context_of(text: str, start: int, end: int, reach: int) -> tuple[str, str]:
    """At most `reach` characters before and after. An ellipsis marks where the text goes on."""
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    if start > reach:
        before = ELLIPSIS + before[_cut(text[start - reach - 1], before) :]
    if end + reach < len(text):
        after = after[: len(after) - _cut(text[end + reach], after[::-1])] + ELLIPSIS
    return before, after


def _cut(outside: str, inside: str) -> int:
    """How much of `inside` is the rest of a word that began outside."""
    word = None if outside.isspace() else _FIRST_WORD.match(inside)
    return word.end() if word else 0
