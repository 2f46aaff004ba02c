"""From the heads' reading of a batch of windows to relations, still in pieces."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

import numpy as np

from hf_discourse.core.document import SENSELESS_TYPES, SIGNALLED_TYPES, TYPES
from hf_discourse.core.spans import Span, Spans
from hf_discourse.modeling.runnable import (
    CUT_OUT,
    KEPT_IN,
    PARTNER_REACH,
    SITE,
    Array,
    Arrays,
    Read,
)
from hf_discourse.modeling.viterbi import best_path, best_tags
from hf_discourse.parsing.choices import (
    Choice,
    choose_directions,
    choose_senses,
    choose_types,
    softmax,
)
from hf_discourse.storage.model_settings import BEGIN_TAG, LABEL_HEADS, Settings
from hf_discourse.text.pieces import Cue

UNSIGNALLED_TYPES = [name for name in TYPES if name not in SIGNALLED_TYPES]
_KIND_OF_TYPE = {"Explicit": CUT_OUT, "AltLex": KEPT_IN, None: SITE}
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


def find_connectives(read: Read, settings: Settings) -> list[Draft]:
    """One draft for each tagged span."""
    cues, whole_words = read.cues, settings.decoding.whole_words
    paths, likely = _paths(read, settings), softmax(read.first_look["tags"])
    kinds = {begin: kind for kind, begin in BEGIN_TAG.items()}
    drafts: list[Draft] = []
    for row, start in np.argwhere(paths % 2 == 1).tolist():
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
        if (first, last) != (inside[0], inside[-1]):
            score = 1 - float(likely[row, first : last + 1, 0].mean())
            if score < _LEAST_OF_A_WORD:
                continue
        if drafts and drafts[-1].row == row and first < drafts[-1].anchor[0][1]:  # in one word
            drafts[-1].anchor = ((drafts[-1].anchor[0][0], last + 1),)
        else:
            drafts.append(Draft(row, kinds[tags[start]], ((first, last + 1),), True, score))
    return drafts


def _paths(read: Read, settings: Settings) -> Array:
    """Tags (batch, length), with 0 on padding."""
    logits = read.first_look["tags"].copy()
    logits[..., BEGIN_TAG["AltLex"] :] += settings.decoding.altlex_bias or 0
    paths = np.zeros(read.mask.shape, np.int64)
    for row, real in enumerate(read.mask):
        if settings.tagger == "crf":
            crf = (read.first_look[f"{part}transitions"] for part in ("", "start_", "end_"))
            paths[row, real] = best_path(logits[row, real], *crf)
        else:
            paths[row, real] = best_tags(logits[row, real])
    return paths


def join_partners(
    read: Read, drafts: list[Draft], is_known: Callable[[Draft, Draft], bool]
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
    logits = read.ask("partners", {"pairs": np.array(table, np.int64)})["logits"]
    logits = logits + _KNOWN_PAIR * np.array([is_known(*pair) for pair in pairs])
    for logit, index in sorted(zip(logits.tolist(), range(len(pairs)), strict=True), reverse=True):
        left, right = pairs[index]
        if logit > 0 and len(left.anchor) == len(right.anchor) == 1:
            left.anchor, right.anchor = left.anchor + right.anchor, ()
            left.score = (left.score + right.score) / 2
    return [draft for draft in drafts if draft.anchor]


def find_sites(read: Read, threshold: float) -> list[Draft]:
    starts = read.cues[..., Cue.WORD_START]
    likely = read.first_look["sites"] * (starts & (starts.cumsum(axis=1) > 1))
    found = likely > threshold
    return [
        Draft(row, None, ((column, column + 1),), False, score, anchor_score=score)
        for (row, column), score in zip(
            np.argwhere(found).tolist(), likely[found].tolist(), strict=True
        )
    ]


def find_arguments(read: Read, drafts: list[Draft], crosses: Sequence[bool]) -> list[Draft]:
    """The drafts with their extents. A site for which two arguments do not exist is dropped.

    `crosses` says for each window whether an argument may run over a paragraph break.
    """
    for start in range(0, len(drafts), _ANCHORS_AT_ONCE):
        some = drafts[start : start + _ANCHORS_AT_ONCE]
        kinds = [_KIND_OF_TYPE[draft.type] for draft in some]
        anchors = {
            "rows": np.array([draft.row for draft in some], np.int64),
            "kinds": np.array(kinds, np.int64),
            "pieces": _masks([draft.anchor for draft in some], read),
            "crosses": np.array([crosses[draft.row] for draft in some]),
        }
        found = read.ask("arguments", anchors)
        columns = (found[name].tolist() for name in ("pointers", "shares", "inside"))
        for draft, (a, b, c, d), share, inside in zip(some, *columns, strict=True):
            draft.has_arg1, draft.inside = bool(share) and a >= 0, inside
            # The first column holds no word, and so stands for an Arg1 that is missing.
            arg1 = (a, b + 1) if draft.has_arg1 else (0, 1)
            draft.extents = (arg1, (c, d + 1) if share else draft.anchor[-1])
            draft.score *= share
    return [draft for draft in drafts if draft.has_arg1 or draft.signalled]


def label(read: Read, drafts: list[Draft], settings: Settings) -> None:
    """Give each parsed relation its sense, and each site its type."""
    for draft, labels in zip(drafts, classify(read, drafts, settings, True), strict=True):
        if not draft.signalled:
            draft.type, share = labels.get("type", ("Implicit", 1.0))
            draft.score *= share
        head = "explicit_sense" if draft.signalled else "implicit_sense"
        if draft.type not in SENSELESS_TYPES and head in labels:
            draft.sense, share = labels[head]
            draft.level3 = level3_of(labels, head)
            draft.score *= share


def level3_of(labels: dict[str, Choice], head: str) -> str | None:
    return labels.get(f"{head}_level3", ("", 0))[0] or None


def classify(
    read: Read, drafts: list[Draft], settings: Settings, sites: bool = False
) -> list[dict[str, Choice]]:
    """Each head's label and probability. With `sites`, types are those without a connective."""
    if not drafts or set(LABEL_HEADS).isdisjoint(settings.heads):
        return [{} for _ in drafts]
    found, decoded = label_scores(read, drafts), {}
    if "type" in found:
        decoded["type"] = choose_types(found, settings, UNSIGNALLED_TYPES if sites else TYPES)
    for head in (head for head in ("explicit_sense", "implicit_sense") if head in found):
        decoded[head] = choose_senses(found, head, settings)
        ways = choose_directions(found, head, [sense for sense, _ in decoded[head]])
        decoded[f"{head}_level3"] = [(way or "", 1.0) for way in ways]
    return [dict(zip(decoded, row, strict=True)) for row in zip(*decoded.values(), strict=True)]


def label_scores(read: Read, drafts: list[Draft]) -> Arrays:
    edges = [[edge for start, end in d.extents for edge in (start, end - 1)] for d in drafts]
    relations = {
        "rows": np.array([draft.row for draft in drafts], np.int64),
        "edges": np.array(edges, np.int64),
        "pieces": _masks([draft.anchor if draft.signalled else () for draft in drafts], read),
    }
    return read.ask("labels", relations)


def _masks(span_lists: Sequence[Sequence[Span]], read: Read) -> Array:
    masks = np.zeros((len(span_lists), read.mask.shape[1]), np.bool_)
    for index, spans in enumerate(span_lists):
        for start, end in spans:
            masks[index, start:end] = True
    return masks
