"""Two arguments and a connective as the short text that they might have come from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import regex

from hf_discourse.core.document import Document, Relation
from hf_discourse.core.spans import UNSPACED, Span, subtract, trim
from hf_discourse.errors import InputTypeError

Pair = Sequence[str | None] | Mapping[str, Any]
_ROLES = ("arg1", "arg2", "connective")
_Stretch = tuple[str, str]
"""Some text and its role, which is empty for what only joins the others."""

_GAP = regex.compile(r"\s*(?:…+|\.{2,})\s*")
_WIDE = regex.compile(f"[{UNSPACED}]")
_ENDS_IN_MARK = regex.compile(r"[.!?…,;:—。！？，；：、][\p{Pe}\p{Pf}\"']*$")
_SHORT_WORD = 3  # letters; an argument may well hold another *and* or *if*
# Turkish subordinators end their clause, which is Arg2.
_POSTPOSITION = regex.compile(
    r"için|rağmen|karşın|h[aâ]lde|zaman|gibi|kadar|diye|üzere|dolayı|ötürü|beri|takdirde|sürece"
)
_AFTER_AN_ABLATIVE = regex.compile(r"[dt][ae]n (?:sonra|önce)$")
_AFTER_A_COMMA = ("so", "but", "yet")  # with no comma, *so* reads as a purpose
_OPENS_A_SENTENCE = regex.compile(r"(?i)if|when|although|though|while|because|since|once")


def pair_documents(pairs: Iterable[Any]) -> Iterator[Document]:
    for index, pair in enumerate(pairs):
        if isinstance(pair, Mapping):
            pair = [pair.get(role) for role in _ROLES]
        if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) not in (2, 3):
            raise InputTypeError(
                f"expected pair {index} to be (arg1, arg2) or (arg1, arg2, connective)"
            )
        arg1, arg2, connective = (*pair, None)[:3]
        yield pair_document(arg1, arg2, connective, f"pair {index}")


def pair_document(arg1: Any, arg2: Any, connective: Any = None, id: str = "the pair") -> Document:
    """A document of one relation, which is unattached if it has a connective and no Arg1."""
    if connective is None or connective != connective:  # pandas gives NaN for an empty cell
        connective = ""
    for role, value in zip(_ROLES, (arg1, arg2, connective), strict=True):
        if not isinstance(value, str):
            raise InputTypeError(f"expected {role} of {id} to be a str, not {type(value).__name__}")
    first, second = (" ".join(arg.replace(" … ", " ").split()) for arg in (arg1, arg2))
    parts = [part for part in _GAP.split(connective.strip()) if any(map(str.isalnum, part))]
    stretches = _laid_out(first, second, parts)
    text = "".join(words for words, _ in stretches)
    places = list(pairwise(accumulate((len(words) for words, _ in stretches), initial=0)))
    spans = {
        role: trim(
            text, (at for at, (_, own) in zip(places, stretches, strict=True) if own == role)
        )
        for role in _ROLES
    }
    # An AltLex may be all there is to its Arg2.
    arg2_spans = spans["arg2"] or (spans["connective"] if second else ())
    relation = Relation(None, spans["connective"], spans["arg1"], arg2_spans)
    if relation.connective and not relation.arg1:
        return Document(id, text, unattached=(relation,))
    return Document(id, text, (relation,))


def _laid_out(arg1: str, arg2: str, parts: list[str]) -> list[_Stretch]:
    is_wide = bool(_WIDE.search(arg1[-8:] + arg2[:8]))
    space, comma, stop = ("", "，", "。") if is_wide else (" ", ", ", ". ")
    opening, own = (parts[0], parts[1:]) if len(parts) > 1 else ("", parts)
    word = own[0] if own else ""
    if opening and _OPENS_A_SENTENCE.fullmatch(opening):  # the *if* clause is Arg2
        left, right = _clause(arg2, "arg2", [opening], space), _clause(arg1, "arg1", own, space)
    else:
        left = _clause(arg1, "arg1", [opening] if opening else [], space)
        right = _clause(arg2, "arg2", own, space)
    joint = stop if right[0][0][:1].isupper() else comma
    if word and not opening:
        follows = _POSTPOSITION.fullmatch(word) or _AFTER_AN_ABLATIVE.search(f"{arg2} {word}")
        is_suffix = word.startswith("-") or (arg2.endswith(word) and not _found(arg2, word))
        if follows or is_suffix:
            word = word.lstrip("-")
            stem = (
                arg2.removesuffix(word) if arg2.endswith(word) else arg2 + space * (not is_suffix)
            )
            left, right, joint = [(stem, "arg2"), (word, "connective")], left, space
        elif word[0].isupper() and (arg1[:1].islower() or _OPENS_A_SENTENCE.fullmatch(word)):
            left, right, joint = right, left, comma
        elif right[0][1] == "connective" and not is_wide and joint == comma:
            joint = comma if word in _AFTER_A_COMMA else space
    if _ENDS_IN_MARK.search(left[-1][0][-8:]) or not any(words for words, _ in left):
        joint = space
    end = "" if _ENDS_IN_MARK.search(right[-1][0][-8:]) else stop.strip()
    return [*left, (joint, ""), *right, (end, "")]


def _clause(argument: str, role: str, parts: list[str], space: str) -> list[_Stretch]:
    """The argument with its connective, which is put before it unless it is there already."""
    found = {part: _found(argument, part) for part in parts}
    added = [each for p in parts if not found[p] for each in ((p, "connective"), (space, ""))]
    inside = tuple(span for span in found.values() if span)
    own = [(span, role) for span in subtract(((0, len(argument)),), inside)]
    own += [(span, "connective") for span in inside]
    return added + [(argument[a:b], kind) for (a, b), kind in sorted(own)] or [("", role)]


def _found(argument: str, part: str) -> Span | None:
    is_wide = bool(_WIDE.match(part))
    pattern = regex.escape(part) if is_wide else rf"(?i)(?<!\w){regex.escape(part)}(?!\w)"
    match = regex.search(pattern, argument)
    is_distinctive = len(part) > (1 if is_wide else _SHORT_WORD)
    return match.span() if match and (is_distinctive or match.start() == 0) else None
