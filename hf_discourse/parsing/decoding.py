"""From the heads' reading of a batch of windows to relations, still in pieces."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

import numpy as np
import torch
from torch import Tensor

from hf_discourse.core.document import SENSELESS_TYPES, SIGNALLED_TYPES, TYPES
from hf_discourse.core.spans import Span, Spans
from hf_discourse.modeling.arguments import CUT_OUT, KEPT_IN, PARTNER_REACH, SITE, Anchors
from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.modeling.relations import summarise
from hf_discourse.modeling.viterbi import best_paths, best_tags
from hf_discourse.storage.model_settings import BEGIN_TAG, Decoding
from hf_discourse.text.pieces import Cue

UNSIGNALLED_TYPES = [name for name in TYPES if name not in SIGNALLED_TYPES]
_KNOWN_PAIR = 2.5
_LEAST_OF_A_WORD = 0.4
_ANCHORS_AT_ONCE = 48  # keeps the working memory small enough for the cache


@dataclass
class Draft:
    """A relation in the making. Its spans are columns of the batch."""

    row: int
    type: str | None
    anchor: Spans
    """The connective's parts, or the one piece where an unsignalled Arg2 starts."""
    signalled: bool
    score: float = 1.0
    extents: Spans = ()
    sense: str | None = None
    level3: str | None = None
    anchor_score: float = 1.0
    inside: bool = False
    """Whether the connective stays inside Arg2."""
    has_arg1: bool = True


def find_connectives(heads: Heads, reading: Reading, decoding: Decoding) -> list[Draft]:
    """One draft for each tagged span."""
    logits, whole_words = reading.tags.clone(), decoding.whole_words
    logits[..., BEGIN_TAG["AltLex"] :] += decoding.altlex_bias or 0
    if heads.tagger == "crf":
        paths = best_paths(heads.crf, logits, reading.mask)
    else:
        paths = best_tags(logits, reading.mask)
    likely = reading.tags.softmax(dim=-1).cpu().numpy()
    cues = reading.cues.cpu().numpy()
    kinds = {begin: kind for kind, begin in BEGIN_TAG.items()}
    drafts: list[Draft] = []
    for row, start in np.argwhere(np.isin(paths, list(kinds))).tolist():
        tags, words, end = paths[row], cues[row, :, Cue.WORD], start + 1
        while end < len(tags) and tags[end] == tags[start] + 1:
            end += 1
        if not (inside := [column for column in range(start, end) if words[column]]):
            continue
        score = float(likely[row, inside, tags[inside]].mean())
        first, last = inside[0], inside[-1]
        while whole_words and first and words[first - 1] and not cues[row, first, Cue.WORD_START]:
            first -= 1
        while (
            whole_words and words[last + 1 : last + 2].any() and not cues[row, last, Cue.WORD_END]
        ):
            last += 1
        # One stray piece does not make its whole word a connective.
        if heads.knows_conventions and (first, last) != (inside[0], inside[-1]):
            score = 1 - float(likely[row, first : last + 1, 0].mean())
            if score < _LEAST_OF_A_WORD:
                continue
        if drafts and drafts[-1].row == row and first < drafts[-1].anchor[0][1]:  # in one word
            drafts[-1].anchor = ((drafts[-1].anchor[0][0], last + 1),)
        else:
            drafts.append(Draft(row, kinds[tags[start]], ((first, last + 1),), True, score))
    return drafts


def join_partners(
    heads: Heads, reading: Reading, drafts: list[Draft], is_known: Callable[[Draft, Draft], bool]
) -> list[Draft]:
    """Merge the halves of paired connectives, the surest pairs first.

    The head has few examples of each pair, so one that training met gets the benefit of the doubt.
    """
    pairs = [
        (left, right)
        for _, row in groupby(drafts, key=lambda draft: draft.row)
        for left, right in combinations(row, 2)
        if right.anchor[0][0] - left.anchor[0][0] <= PARTNER_REACH
    ]
    if not pairs:
        return drafts
    table = [(left.row, left.anchor[0][0], right.anchor[0][0]) for left, right in pairs]
    logits = heads.argument.partner_logits(reading.features, reading.cues, _tensor(table, reading))
    logits += _KNOWN_PAIR * _tensor([is_known(*pair) for pair in pairs], reading)
    for logit, index in sorted(zip(logits.tolist(), range(len(pairs)), strict=True), reverse=True):
        left, right = pairs[index]
        if logit > 0 and len(left.anchor) == len(right.anchor) == 1:
            left.anchor, right.anchor = left.anchor + right.anchor, ()
            left.score = (left.score + right.score) / 2
    return [draft for draft in drafts if draft.anchor]


def find_sites(heads: Heads, reading: Reading, threshold: float) -> list[Draft]:
    starts = reading.cues[..., Cue.WORD_START]
    likely = heads.site(reading.features).squeeze(-1).sigmoid()
    likely = likely * (starts & (starts.cumsum(dim=1) > 1))
    found = likely > threshold
    return [
        Draft(row, None, ((column, column + 1),), False, score, anchor_score=score)
        for (row, column), score in zip(
            found.nonzero().tolist(), likely[found].tolist(), strict=True
        )
    ]


def find_arguments(
    heads: Heads, reading: Reading, drafts: list[Draft], may_lack_arg1: Sequence[bool]
) -> list[Draft]:
    """The drafts with their extents. A site for which two arguments do not exist is dropped."""
    for start in range(0, len(drafts), _ANCHORS_AT_ONCE):
        some = drafts[start : start + _ANCHORS_AT_ONCE]
        anchors = _anchors(heads, reading, some)
        optional = _tensor(may_lack_arg1[start : start + _ANCHORS_AT_ONCE], reading)
        pointers, shares = heads.argument.decode(reading.features, reading.cues, anchors, optional)
        for draft, (a, b, c, d), share in zip(
            some, pointers.tolist(), shares.tolist(), strict=True
        ):
            draft.has_arg1 = bool(share) and a >= 0
            # The first column holds no word, and so stands for an Arg1 that is missing.
            arg1 = (a, b + 1) if draft.has_arg1 else (0, 1)
            draft.extents = (arg1, (c, d + 1) if share else draft.anchor[-1])
            draft.score *= share
    return [draft for draft in drafts if draft.has_arg1 or draft.signalled]


def _anchors(heads: Heads, reading: Reading, drafts: list[Draft]) -> Anchors:
    rows = _tensor([draft.row for draft in drafts], reading)
    pieces = _masks([draft.anchor for draft in drafts], reading)
    inside = [draft.type == "AltLex" for draft in drafts]
    if heads.knows_conventions:
        inside = (heads.inside_logits(reading, Anchors(rows, rows, pieces)) > 0).tolist()
    for draft, stays in zip(drafts, inside, strict=True):
        draft.inside = stays and draft.signalled
    kinds = [(KEPT_IN if d.inside else CUT_OUT) if d.signalled else SITE for d in drafts]
    return Anchors(rows, _tensor(kinds, reading), pieces)


def label(heads: Heads, reading: Reading, drafts: list[Draft], decoding: Decoding) -> None:
    """Give each parsed relation its sense, and each site its type."""
    for draft, labels in zip(drafts, classify(heads, reading, drafts, decoding, True), strict=True):
        if not draft.signalled:
            draft.type, share = labels.get("type", ("Implicit", 1.0))
            draft.score *= share
        head = "explicit_sense" if draft.signalled else "implicit_sense"
        if draft.type not in SENSELESS_TYPES and head in labels:
            draft.sense, share = labels[head]
            draft.level3 = level3_of(labels, head)
            draft.score *= share


def level3_of(labels: dict[str, tuple[str, float]], head: str) -> str | None:
    return labels.get(f"{head}_level3", ("", 0))[0] or None


def classify(
    heads: Heads, reading: Reading, drafts: list[Draft], decoding: Decoding, sites: bool = False
) -> list[dict[str, tuple[str, float]]]:
    """Each head's label and probability. With `sites`, types are those without a connective."""
    results: list[dict[str, tuple[str, float]]] = [{} for _ in drafts]
    if not drafts or not heads.names & {"type", "explicit_sense", "implicit_sense"}:
        return results
    plain, with_connective, implicit = pool(heads, reading, drafts)
    decoded = {}
    if "type" in heads.names:
        among = UNSIGNALLED_TYPES if sites else TYPES
        decoded["type"] = heads.relation_type.decode(plain, decoding.type_balance, among)
    for name, hidden in (("explicit_sense", with_connective), ("implicit_sense", implicit)):
        if name not in heads.names:
            continue
        balance = sense_balance(name, decoding)
        decoded[name] = getattr(heads, name).decode(hidden, balance, heads.knows_conventions)
        if heads.knows_conventions:
            pooled = with_connective if name == "explicit_sense" else plain
            directions = heads.direction.decode(pooled, [sense for sense, _ in decoded[name]])
            decoded[f"{name}_level3"] = [(direction or "", 1.0) for direction in directions]
    for name, labels in decoded.items():
        for result, pair in zip(results, labels, strict=True):
            result[name] = pair
    return results


def pool(heads: Heads, reading: Reading, drafts: list[Draft]) -> tuple[Tensor, Tensor, Tensor]:
    """What the type head, the explicit sense head and the implicit one read of each draft."""
    edges = [[edge for start, end in d.extents for edge in (start, end - 1)] for d in drafts]
    rows, pointers = _tensor([draft.row for draft in drafts], reading), _tensor(edges, reading)
    connectives = _masks([draft.anchor if draft.signalled else () for draft in drafts], reading)
    plain, with_connective = heads.pool(reading, rows, pointers, connectives)
    implicit = summarise(reading.states, rows, pointers) if heads.linear_implicit else plain
    return plain, with_connective, implicit


def sense_balance(head: str, decoding: Decoding) -> float:
    own = decoding.explicit_balance if head == "explicit_sense" else None
    return decoding.sense_balance if own is None else own


def _tensor(values: Sequence[object], reading: Reading) -> Tensor:
    return torch.tensor(values, device=reading.mask.device)


def _masks(span_lists: Sequence[Sequence[Span]], reading: Reading) -> Tensor:
    masks = torch.zeros(len(span_lists), reading.mask.shape[1], dtype=torch.bool)
    for index, spans in enumerate(span_lists):
        for start, end in spans:
            masks[index, start:end] = True
    return masks.to(reading.mask.device)
