"""Undoing tokenisation (`School , and`, `我 在 这里`, `de_ a`) where the spacing is lost."""

from collections.abc import Iterator

import regex

from hf_discourse.core.spans import UNSPACED, WIDE_PUNCTUATION, Edit

_WIDE = f"[{UNSPACED}{WIDE_PUNCTUATION}]"
_SEGMENTED_GAP = regex.compile(
    rf"(?<={_WIDE})[ \u3000]+|(?<![ \u3000])[ \u3000]++(?={_WIDE})|(?<=\p{{P}}) ++(?=\p{{P}})"
)
_TOKEN_GAP = regex.compile(
    r"""
      (?<!\ )\ ++(?=[,.;:!?%…)\]}»”](?!\w) | \n | \Z)
    | (?<=[(\[{«„¿¡$£])\ +
    | (?<=\w)\ (?=(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b)
    | (?<=\p{L})\#?\ (?=-\p{L})
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_CONTRACTION = regex.compile(r"\b(de|em|a|por|com)_ (\p{L}+)", regex.IGNORECASE)
_CONTRACTED_STEMS = {"de": "d", "em": "n", "a": "a", "por": "pel", "com": "con"}
_PRONOUN_FORMS = {"mim": "comigo", "ti": "contigo", "si": "consigo", "nós": "connosco"}


def natural_edits(text: str) -> list[Edit]:
    """Edits that give tokenised text its natural spacing; none for text that has it."""
    gaps: list[tuple[int, int]] = []
    edits: list[Edit] = []
    if 4 * len(regex.findall(r"\p{Han} (?=\p{Han})", text)) > len(regex.findall(r"\p{Han}", text)):
        gaps += (match.span() for match in _SEGMENTED_GAP.finditer(text))
    if len(regex.findall(r"\w [,.](?!\w)", text)) > len(regex.findall(r"\w[,.](?!\w)", text)):
        gaps += (match.span() for match in _TOKEN_GAP.finditer(text))
        gaps += _gaps_inside_quotes(text)
        edits += (
            (*match.span(), _contract(*match.groups())) for match in _CONTRACTION.finditer(text)
        )
    disjoint: list[Edit] = []
    for edit in sorted([*edits, *((start, end, "") for start, end in gaps)]):
        if not disjoint or edit[0] >= disjoint[-1][1]:
            disjoint.append(edit)
    return disjoint


def _gaps_inside_quotes(text: str) -> Iterator[tuple[int, int]]:
    for match in regex.finditer(r'(?:"( ?)[^"\n]*?( ?)"|“( ?)[^“”\n]*?”|„[^„“\n]*?( ?)“)', text):
        yield from (match.span(group) for group in range(1, 5) if match[group])


def _contract(preposition: str, word: str) -> str:
    """Portuguese `de_ a` is `da`, `em_ esse` is `nesse`, `a_ as` is `às`."""
    if preposition.lower() == "com" and word in _PRONOUN_FORMS:
        joined = _PRONOUN_FORMS[word]
    else:
        joined = regex.sub("^aa", "à", _CONTRACTED_STEMS[preposition.lower()] + word)
    return joined[0].upper() + joined[1:] if preposition[0].isupper() else joined
