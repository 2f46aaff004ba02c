"""A text as the encoder's pieces, with their places in it and what surrounds them."""

import json
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

from hf_discourse.core.spans import (
    UNSPACED,
    UNSPACED_ALPHABETS,
    WIDE_PUNCTUATION,
    OffsetMap,
    Spans,
    is_filler,
    trim,
)
from hf_discourse.text.cleaning import clean, fold_capitals
from hf_discourse.text.lines import Lines
from hf_discourse.text.sentences import sentence_starts

# Where no spaces part the words, any piece may be one, but no letter is parted from its marks.
_ANYWHERE = UNSPACED + UNSPACED_ALPHABETS
# A word goes on from a letter to what continues it, and from an unspaced base to its mark.
_LETTER = regex.compile(rf"(?V1)[[\p{{L}}\p{{N}}\p{{M}}]--[{_ANYWHERE}]]")
_GOES_ON = regex.compile(rf"(?V1)[\w--[{_ANYWHERE}_]]")
_BASE = regex.compile(f"(?V1)[{UNSPACED_ALPHABETS}]")
_MARK = regex.compile(r"\p{M}")
# XLM-R's pieces straddle these: any Chinese word, and the particles that link Japanese or Thai
# clauses, which it joins to the verb or pronoun before them.
_OWN_PIECE = (
    r"\p{Han}|ので|のに|[てで]?から|ずに|たら|だら|たり|ても|ながら|ために?|ように|とき|ことで"
    r"|けれども?|けど|なら(?!な)|(?<=[えけげせてねべめれ])ば|[がとし](?=、)|ก็(?!\p{M})|จึง"
)
_STOPS, _PAUSES = frozenset(".?!。？！…؟।"), frozenset(",;:，；：、—–،؛")
# A tokenizer needs a few hundred bytes a character, so a long text is cut before spaces.
_CHUNK = regex.compile(r"(?s).{1,50000}(?:\Z|(?<=\S)(?=\s))|.{1,50000}")
_SPACE_MARKERS = ("▁", "Ġ", "Ċ", "ĊĊ")


class Cue(IntEnum):
    """What the heads are told about a piece. Word pieces carry the starts and ends."""

    SENTENCE_START = 0
    PARAGRAPH_START = 1
    STOP = 2
    PAUSE = 3
    SENTENCE_END = 4
    WORD_START = 5
    WORD_END = 6
    WORD = 7


def part_unspaced_words(tokenizer: Tokenizer) -> None:
    """Make pieces end where connectives do, in scripts that have no spaces to end them."""
    if json.loads(tokenizer.to_str())["model"]["type"] != "Unigram":
        return
    if tokenizer.pre_tokenizer is None or "Han" not in str(tokenizer.pre_tokenizer):
        steps = [step for step in (tokenizer.pre_tokenizer,) if step is not None]
        split = pre_tokenizers.Split(Regex(_OWN_PIECE), behavior="isolated")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([*steps, split])
        # We drop such gaps while cleaning, so the model is lost if the stock pipeline keeps them.
        wide, gap = f"[{UNSPACED}{WIDE_PUNCTUATION}]", r"(?: |\r?\n)"
        join = normalizers.Replace(Regex(rf"(?<={wide}){gap}(?=\S)|(?<=\S){gap}(?={wide})"), "")
        own = [step for step in (tokenizer.normalizer,) if step is not None]
        tokenizer.normalizer = normalizers.Sequence([join, *own])


@dataclass(frozen=True)
class Pieces:
    """`starts` and `ends` index `text`, the cleaned text; `origin` leads back to the given one."""

    text: str
    origin: OffsetMap
    ids: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    cues: NDArray[np.bool_]
    sentence_starts: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ids)

    def locate(self, spans: Spans) -> Spans:
        """The piece ranges that cover spans of the given text."""
        ranges = (
            (int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end)))
            for start, end in trim(self.text, self.origin.inverse().move(spans))
        )
        return tuple((first, last) for first, last in ranges if first < last)

    def spelt(self, ranges: Spans) -> Spans:
        """Piece ranges as spans of the cleaned text."""
        return tuple((int(self.starts[first]), int(self.ends[last - 1])) for first, last in ranges)

    def in_given_text(self, spans: Spans) -> Spans:
        """Spans of the cleaned text as trimmed spans of the given one."""
        return self.origin.move(trim(self.text, spans))


class PieceCutter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "<s>" in a user's text is just text
        self._blank_ids = [
            id for marker in _SPACE_MARKERS if (id := tokenizer.token_to_id(marker)) is not None
        ]
        probe = self.tokenizer.encode("a")
        words = [index for index, added in enumerate(probe.special_tokens_mask) if not added]
        self.prefix: list[int] = probe.ids[: words[0]]
        self.suffix: list[int] = probe.ids[words[-1] + 1 :]

    def __call__(self, given: str, lines: Lines = "auto", keep_capitals: bool = False) -> Pieces:
        text, origin = clean(given, lines)
        if not keep_capitals:
            text = fold_capitals(text)
        parts = [self._encode(chunk[0], chunk.start()) for chunk in _CHUNK.finditer(text)]
        ids, starts, ends = np.concatenate([np.empty((0, 3), np.int64), *parts]).T.copy()
        # A lone space marker claims the next piece's first character.
        blank = np.isin(ids, self._blank_ids)
        ends[blank] = starts[blank]
        # GPT-2 counts the space before a word into its piece.
        characters = np.frombuffer(f"{text}.".encode("utf-32-le"), np.uint32)
        starts += (ends - starts > 1) & (characters[starts] == ord(" "))
        ends = np.maximum.accumulate(ends)
        cues = _piece_cues(text, starts, ends)
        sentences = _mark_sentences(text, sentence_starts(text), starts, cues)
        return Pieces(text, origin, ids, starts, ends, cues, sentences)

    def _encode(self, text: str, offset: int) -> NDArray[np.int64]:
        """Each piece's id, start and end."""
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        places = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2) + offset
        return np.column_stack([np.array(encoding.ids, dtype=np.int64), places])


@lru_cache(2**14)
def _traits(character: str) -> int:
    """As bits, in the order in which `_piece_cues` unpacks them."""
    joins = (kind.match(character) for kind in (_LETTER, _GOES_ON, _BASE, _MARK))
    traits = (not is_filler(character), character in _STOPS, character in _PAUSES, *joins)
    return sum(bool(trait) << bit for bit, trait in enumerate(traits))


def _piece_cues(text: str, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.bool_]:
    traits = np.frombuffer(bytes(map(_traits, f" {text} ")), np.uint8)
    solid, stop, pause, letter, goes_on, base, mark = (traits & 1 << bit > 0 for bit in range(7))
    inside_word = letter[:-1] & goes_on[1:] | base[:-1] & mark[1:]

    def has(trait: NDArray[np.bool_]) -> NDArray[np.bool_]:
        so_far = trait.cumsum(dtype=np.int32)
        return so_far[ends] > so_far[starts]

    cues = np.zeros((len(starts), len(Cue)), dtype=np.bool_)
    cues[:, Cue.WORD] = words = has(solid)
    cues[:, Cue.STOP], cues[:, Cue.PAUSE] = has(stop) & ~words, has(pause) & ~words
    cues[:, Cue.WORD_START] = words & ~inside_word[starts]
    cues[:, Cue.WORD_END] = words & ~inside_word[ends]
    # Several pieces can spell one character; no span may begin or end between them.
    shared = starts[1:] < ends[:-1]
    cues[1:, Cue.WORD_START] &= ~shared
    cues[:-1, Cue.WORD_END] &= ~shared
    return cues


def _mark_sentences(
    text: str, sentences: list[int], starts: NDArray[np.int64], cues: NDArray[np.bool_]
) -> NDArray[np.int64]:
    """Set the sentence and paragraph cues, and return each sentence's first piece."""
    firsts = np.unique(starts.searchsorted([0, *sentences]))
    paragraphs = starts.searchsorted([0, *(m.end() for m in regex.finditer("\n\n", text))])
    words = np.flatnonzero(cues[:, Cue.WORD])
    for cue, pieces in ((Cue.SENTENCE_START, firsts), (Cue.PARAGRAPH_START, paragraphs)):
        following = words.searchsorted(pieces)
        cues[words[following[following < len(words)]], cue] = True
    preceding = words.searchsorted([*firsts, len(starts)]) - 1
    cues[words[preceding[preceding >= 0]], Cue.SENTENCE_END] = True
    return firsts[firsts < len(starts)]
