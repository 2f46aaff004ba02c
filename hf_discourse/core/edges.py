"""The edges of an argument as a reader expects them."""

from collections.abc import Iterable

import regex

from hf_discourse.core.spans import Span, Spans, is_filler, overlap, trim

_PAIRS = "() [] {} （） 【】 《》 〈〉 「」 『』 “” ‘’ «» \"\" ''"
_CLOSER_OF = {pair[0]: pair[1] for pair in _PAIRS.split()}
_OPENER_OF = {closer: opener for opener, closer in _CLOSER_OF.items()}
_MARK = regex.compile(f"[{regex.escape(_PAIRS.replace(' ', ''))}]")
_APOSTROPHE = regex.compile(r"(?<=\w)['’](?=\w)")
_STRAIGHT_OPENER = regex.compile(r"""(?<![\w.,!?)。，！？])["'](?=\S)""")
_SIGN_BEFORE = regex.compile(r"(?<=[@#]|[%％§](?=[0-9])|\S[ (][-−](?=[0-9]))")
_SIGN_AFTER = regex.compile(r"(?<=[0-9]) ?[%％‰](?![0-9])|(?<=\p{L})#(?!\w)")
_ELISION = regex.compile(r"(?i)(?<=\p{Latin})['’](?=[aeiouyhàâéèêîôû])")
_REACH = 4


def tidy(text: str, spans: Iterable[Span]) -> Spans:
    """Trim spans, but keep a sign such as `%`, and a bracket or quote whose partner is inside."""
    parts = trim(text, spans)
    return tuple(_balanced(text, *_signed(text, *part)) for part in parts)


def tidy_arguments(text: str, arg1: Spans, arg2: Spans) -> tuple[Spans, Spans]:
    """A mark that both reach for goes to Arg1, which it more often closes."""
    first = tidy(text, arg1)
    second = tidy(text, arg2)
    return first, trim(text, arg2) if overlap(first, second) else second


def tidy_connective(text: str, spans: Iterable[Span]) -> Spans:
    """Trim spans, but keep the apostrophe of an elided word, as in French *s'il*."""
    return tuple((start, end + bool(_ELISION.match(text, end))) for start, end in trim(text, spans))


def _signed(text: str, start: int, end: int) -> Span:
    after = _SIGN_AFTER.match(text, end)
    return start - bool(_SIGN_BEFORE.match(text, start)), after.end() if after else end


def _balanced(text: str, start: int, end: int) -> Span:
    opened: list[str] = []
    unopened: list[str] = []
    for match in _MARK.finditer(text, start, end):
        mark = match[0]
        if _APOSTROPHE.match(text, match.start()):
            continue
        if opened and mark == _CLOSER_OF[opened[-1]]:
            opened.pop()
        elif mark not in _OPENER_OF or _STRAIGHT_OPENER.match(text, match.start()):
            opened.append(mark)
        elif mark == '"' and _beside(text, start - 1, -1, mark) is None:
            opened.append(mark)  # Chinese has no space before it
        else:
            unopened.append(mark)
    for mark in unopened:
        if (found := _beside(text, start - 1, -1, _OPENER_OF[mark])) is not None:
            start = found
    for mark in reversed(opened):
        if (found := _beside(text, end, 1, _CLOSER_OF[mark])) is not None:
            end = found + 1
    return start, end


def _beside(text: str, index: int, step: int, mark: str) -> int | None:
    """Where a mark stands in the punctuation that runs on from `index`."""
    for place in range(index, index + step * _REACH, step):
        if not 0 <= place < len(text) or not is_filler(text[place]) or text[place] == "\n":
            return None
        if text[place] == mark:
            return place
    return None
