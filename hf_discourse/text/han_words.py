"""Keeping Chinese connectives whole, in a script that does not mark where words end."""

from collections import Counter
from collections.abc import Collection, Iterable

import regex

from hf_discourse.core.document import Document
from hf_discourse.core.spans import Span
from hf_discourse.text.pieces import Pieces

_LONGEST = 4
_HAN_WORD = regex.compile(rf"\p{{Han}}{{1,{_LONGEST}}}")
_LEAST_USES = 2


def han_connectives(documents: Iterable[Document]) -> list[str]:
    """The Chinese words that the documents mark as Explicit connectives more than once."""
    uses = Counter(
        document.text[start:end]
        for document in documents
        for relation in document.all_relations
        if relation.type == "Explicit"
        for start, end in relation.connective
    )
    return sorted(w for w, count in uses.items() if count >= _LEAST_USES and _HAN_WORD.fullmatch(w))


def han_word_around(pieces: Pieces, tagged: Span, words: Collection[str]) -> Span:
    """The pieces of the shortest word that a tagged range is a fragment of, or else that range.

    A single character is a fragment even if it can be a word, as 因 is in 因此.
    """
    ((start, end),) = pieces.spelt((tagged,))
    text = pieces.text
    if not _HAN_WORD.fullmatch(text, start, end) or (end - start > 1 and text[start:end] in words):
        return tagged
    for length in range(end - start + 1, _LONGEST + 1):
        for first in range(start, max(-1, end - length - 1), -1):
            if len(word := text[first : first + length]) == length and word in words:
                return (
                    int(pieces.ends.searchsorted(first, "right")),
                    int(pieces.starts.searchsorted(first + length)),
                )
    return tagged
