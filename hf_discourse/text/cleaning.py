"""The text that the model reads, which is the same however a file was saved or wrapped."""

import unicodedata

import regex

from hf_discourse.core.spans import UNSPACED, WIDE_PUNCTUATION, OffsetMap, apply_edits
from hf_discourse.text.lines import LINE_END, Lines, line_breaks

_EMOJI = r"\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u20e3"
_INVISIBLE = r"\p{Cf}\p{Cc}\p{Cs}\p{Variation_Selector}"
_GAP = rf"[\s{_EMOJI}{_INVISIBLE}]"
_COLOUR_CODE = r"\x1b\[[0-9;:?]*[A-Za-z]"
_PLAIN_SPACE = r"(?<=[!-~]) [!-~]"
_NOISE = regex.compile(
    rf"(?!{_PLAIN_SPACE})(?<gap>(?:{_COLOUR_CODE}|{_GAP})++)"
    rf"|(?:(?!{_GAP})\P{{ASCII}})+|[!-~](?:(?!{_GAP})\p{{M}})+"
)
_HAS_EMOJI = regex.compile(f"[{_EMOJI}]")
_HAS_SPACE = regex.compile(r"\s")
_WIDE = regex.compile(f"[{UNSPACED}{WIDE_PUNCTUATION}]")
_PUNCTUATION_BESIDE_WIDE = regex.compile(rf"(?<=[{UNSPACED}{WIDE_PUNCTUATION}]\p{{P}}{{1,3}})")
_CLOSES = regex.compile(r"[,.;:!?…\p{Pe}]")
_SHOUTED = regex.compile(r"\b\p{Lu}{2,}+(?:[^\p{L}\n]++\p{Lu}++(?!\p{L})){2,}")
_AFTER_A_STOP = regex.compile(r"(?<=(?:^|[.!?\n])\W{0,4})\w")
_GRAPHEME = regex.compile(r"\X")


def clean(text: str, lines: Lines = "wrap") -> tuple[str, OffsetMap]:
    """NFC text with single spaces, no emoji, and a blank line between paragraphs.

    The map leads from the cleaned text back to the given one.
    """
    edits = []
    breaks = line_breaks(text, lines)
    for match in _NOISE.finditer(text):
        if match["gap"]:
            edits.append((*match.span(), _gap_replacement(text, *match.span(), breaks)))
        elif not unicodedata.is_normalized("NFC", match[0]):
            edits += (
                (*letter.span(), unicodedata.normalize("NFC", letter[0]))
                for letter in _GRAPHEME.finditer(text, *match.span())
            )
    cleaned, offsets = apply_edits(text, edits)
    return cleaned, offsets.inverse()


def fold_capitals(text: str) -> str:
    """Runs of words in capitals, as a sentence would have them. Every offset stays the same."""

    def fold(match: regex.Match[str]) -> str:
        is_turkish = not set("İĞŞ").isdisjoint(match[0])
        lowered = match[0].replace("İ", "i").replace("I", "ı" if is_turkish else "i").lower()
        return "".join(
            text[index] if _AFTER_A_STOP.match(text, index) else letter
            for index, letter in enumerate(lowered, match.start())
        )

    return _SHOUTED.sub(fold, text)


def _gap_replacement(text: str, start: int, end: int, breaks: set[int]) -> str:
    gap = text[start:end]
    if start == 0 or end == len(text):
        return ""
    line_ends = [start + match.start() for match in LINE_END.finditer(gap)]
    if len(line_ends) > 1 or "\u2029" in gap or not breaks.isdisjoint(line_ends):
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
