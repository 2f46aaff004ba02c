"""The text that the model reads, which is the same however a file was saved or wrapped."""

import unicodedata

import regex

from hf_discourse.core.spans import UNSPACED, WIDE_PUNCTUATION, OffsetMap, apply_edits

_EMOJI = r"\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u20e3"
_INVISIBLE = r"\p{Cf}\p{Cc}\p{Cs}\p{Variation_Selector}"
_GAP = rf"[\s{_EMOJI}{_INVISIBLE}]"
_NOISE = regex.compile(rf"(?<gap>{_GAP}+)|(?:(?!{_GAP})\P{{ASCII}})+|[!-~](?:(?!{_GAP})\p{{M}})+")
_PLAIN_SPACE = regex.compile(r"(?<=[!-~]) (?=[!-~])")
_LINE_END = regex.compile(r"\r\n|[\n\r\x85\u2028]")
_HAS_EMOJI = regex.compile(f"[{_EMOJI}]")
_HAS_SPACE = regex.compile(r"\s")
_WIDE = regex.compile(f"[{UNSPACED}{WIDE_PUNCTUATION}]")
_PUNCTUATION_BESIDE_WIDE = regex.compile(rf"(?<=[{UNSPACED}{WIDE_PUNCTUATION}]\p{{P}}{{1,3}})")
_CLOSES = regex.compile(r"[,.;:!?…\p{Pe}]")
_GRAPHEME = regex.compile(r"\X")


def clean(text: str) -> tuple[str, OffsetMap]:
    """NFC text with single spaces, no emoji, and a blank line between paragraphs.

    The map leads from the cleaned text back to the given one.
    """
    edits = []
    for match in _NOISE.finditer(text):
        if match["gap"]:
            if not _PLAIN_SPACE.match(text, match.start()):
                edits.append((*match.span(), _gap_replacement(text, *match.span())))
        elif not unicodedata.is_normalized("NFC", match[0]):
            edits += (
                (*letter.span(), unicodedata.normalize("NFC", letter[0]))
                for letter in _GRAPHEME.finditer(text, *match.span())
            )
    cleaned, offsets = apply_edits(text, edits)
    return cleaned, offsets.inverse()


def _gap_replacement(text: str, start: int, end: int) -> str:
    gap = text[start:end]
    if start == 0 or end == len(text):
        return ""
    if len(_LINE_END.findall(gap)) > 1 or "\u2029" in gap:
        return "\n\n"
    before, after = text[start - 1], text[end]
    if _WIDE.match(before) or _WIDE.match(after) or _PUNCTUATION_BESIDE_WIDE.match(text, start):
        return ""
    if _HAS_EMOJI.search(gap):
        if _CLOSES.match(after):
            return ""
        if after.isalnum() and (before.isalnum() or _CLOSES.match(before)):
            return " "
    return " " if _HAS_SPACE.search(gap) else ""
