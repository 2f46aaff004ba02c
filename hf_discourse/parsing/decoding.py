"""From the heads' reading of windows to drafts in pieces, and from those to relations."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, groupby

import numpy as np

from hf_discourse.core.document import SENSELESS_TYPES, SIGNALLED_TYPES, TYPES, Relation, text_order
from hf_discourse.core.edges import tidy_arguments, tidy_connective
from hf_discourse.core.senses import DIRECTIONS, LEVEL3, level1
from hf_discourse.core.spans import Span, Spans, subtract, trim
from hf_discourse.evaluation.calibration import calibrated
from hf_discourse.parsing.viterbi import best_path, best_tags
from hf_discourse.runtime.runnable import (
    CUT_OUT,
    FORBIDDEN,
    KEPT_IN,
    PARTNER_REACH,
    SITE,
    Array,
    Arrays,
    Read,
)
from hf_discourse.storage.model_settings import BEGIN_TAG, LABEL_HEADS, Settings
from hf_discourse.text.lines import is_label
from hf_discourse.text.pieces import Cue, Pieces

UNSIGNALLED_TYPES = [name for name in TYPES if name not in SIGNALLED_TYPES]
MISSING_ARG1 = (0, 1)  # a window's first column holds no word
_KIND_OF_TYPE = {"Explicit": CUT_OUT, "AltLex": KEPT_IN, None: SITE}
_LEAST_OF_A_WORD = 0.4
_SURE = 0.5
_ANCHORS_AT_ONCE = 48  # keeps the working memory small enough for the cache

Choice = tuple[str, float]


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


def join_partners(read: Read, drafts: list[Draft]) -> list[Draft]:
    """Merge the halves of paired connectives, the surest pairs first."""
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
            arg1 = (a, b + 1) if draft.has_arg1 else MISSING_ARG1
            draft.extents = (arg1, (c, d + 1) if share else draft.anchor[-1])
            draft.score *= share
    return [draft for draft in drafts if draft.has_arg1 or draft.signalled]


@dataclass(frozen=True)
class Answer:
    """What the heads say of one draft. A head that the model lacks leaves its part None."""

    type: Choice | None = None
    sense: Choice | None = None
    """With the probability of its level 1."""
    level3: str | None = None
    shares: Array | None = None
    """Of each of the model's senses, with frequent ones discounted."""


def label(read: Read, drafts: list[Draft], settings: Settings) -> None:
    """Give each parsed relation its sense, and each site its type."""
    for draft, answer in zip(drafts, classify(read, drafts, settings), strict=True):
        if not draft.signalled:
            draft.type, share = answer.type or ("Implicit", 1.0)
            draft.score *= share
        if draft.type not in SENSELESS_TYPES and answer.sense:
            draft.sense, draft.level3 = answer.sense[0], answer.level3
            draft.score *= answer.sense[1]


def classify(
    read: Read,
    drafts: list[Draft],
    settings: Settings,
    any_type: bool = False,
    likeliest: bool = False,
) -> list[Answer]:
    """The type fits the draft's having a connective or none, unless `any_type` will do.

    The sense is the best one under the best level 1 or, with `likeliest`, the best of all.
    """
    if not drafts or set(LABEL_HEADS).isdisjoint(settings.heads):
        return [Answer()] * len(drafts)
    edges = [[edge for start, end in d.extents for edge in (start, end - 1)] for d in drafts]
    relations = {
        "rows": np.array([draft.row for draft in drafts], np.int64),
        "edges": np.array(edges, np.int64),
        "pieces": _masks([draft.anchor if draft.signalled else () for draft in drafts], read),
    }
    found = read.ask("labels", relations)
    answers: dict[int, Answer] = {}
    for signalled, head, types in (
        (True, "explicit_sense", SIGNALLED_TYPES),
        (False, "implicit_sense", UNSIGNALLED_TYPES),
    ):
        if rows := [row for row, draft in enumerate(drafts) if draft.signalled == signalled]:
            kinds = _choose_types(found, rows, settings, TYPES if any_type else types)
            senses = _choose_senses(found, rows, head, settings, likeliest)
            answers |= {r: replace(a, type=k) for r, k, a in zip(rows, kinds, senses, strict=True)}
    return [answers[row] for row in range(len(drafts))]


def _choose_types(
    found: Arrays, rows: list[int], settings: Settings, among: Collection[str]
) -> Sequence[Choice | None]:
    if "type" not in found:
        return [None] * len(rows)
    scores = np.where([name in among for name in TYPES], found["type"][rows], 2 * FORBIDDEN)
    discounts = settings.decoding.type_balance * np.log(found["type_counts"].clip(min=1))
    return _chosen(TYPES, (scores - discounts).argmax(axis=-1), softmax(scores))


def _choose_senses(
    found: Arrays, rows: list[int], head: str, settings: Settings, likeliest: bool
) -> list[Answer]:
    if head not in found:
        return [Answer()] * len(rows)
    siblings, decoding = _siblings(tuple(settings.senses)), settings.decoding
    own = decoding.explicit_balance if head == "explicit_sense" else None
    taught = (found[f"{head}_counts"] @ siblings).clip(min=1)
    discounts = (decoding.sense_balance if own is None else own) * np.log(taught)
    scores, totals = found[head][rows] - discounts, np.exp(found[head][rows]) @ siblings
    tops = np.log(totals.clip(min=1e-30)) - discounts
    is_eligible = likeliest | (tops >= tops.max(axis=-1, keepdims=True) - 1e-5)
    senses = _chosen(settings.senses, np.where(is_eligible, scores, -np.inf).argmax(-1), totals)
    directions = found[f"{head}_directions"][rows].tolist()
    return [
        Answer(None, sense, _choose_direction(sense[0], logits), shares)
        for sense, logits, shares in zip(senses, directions, softmax(scores), strict=True)
    ]


def _choose_direction(sense: str, logits: list[float]) -> str | None:
    ways = {way: logits[DIRECTIONS.index(way)] for way in LEVEL3.get(sense, ())}
    taught = (way for way in ways if ways[way] > FORBIDDEN / 2)
    return max(taught, key=ways.__getitem__, default=None)


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@cache
def _siblings(senses: tuple[str, ...]) -> Array:
    """(label, label) whether two share their level 1."""
    return np.array([[level1(a) == level1(b) for a in senses] for b in senses], np.float32)


def _chosen(labels: Sequence[str], best: Array, shares: Array) -> list[Choice]:
    return [(labels[index], float(shares[row, index])) for row, index in enumerate(best.tolist())]


def _masks(span_lists: Sequence[Sequence[Span]], read: Read) -> Array:
    masks = np.zeros((len(span_lists), read.mask.shape[1]), np.bool_)
    for index, spans in enumerate(span_lists):
        for start, end in spans:
            masks[index, start:end] = True
    return masks


def to_relations(
    drafts: Sequence[Draft], pieces: Pieces, settings: Settings, convention: int
) -> tuple[list[Relation], list[Relation]]:
    """The relations, and the unattached ones, each in text order."""
    kept = _without_second_relations(_one_for_each_connective(drafts), pieces)
    weights = settings.calibration.get(settings.conventions[convention])
    if not convention:  # some corpora do relate a heading to its text
        kept = _without_labels(kept, pieces)
    relations, unattached = [], []
    for draft in kept:
        relation = _in_characters(draft, pieces)
        if weights and draft.extents:
            relation = calibrated(relation, weights)
        if not draft.extents or (relation.arg1 and relation.arg2):
            relations.append(relation)
        elif relation.connective:
            unattached.append(replace(relation, arg1=()))
    return sorted(relations, key=text_order), sorted(unattached, key=text_order)


def _one_for_each_connective(drafts: Sequence[Draft]) -> list[Draft]:
    """A pair that straddles a seam is whole only in the later window, so later drafts win."""
    kept = []
    taken: set[int] = set()
    for draft in sorted(drafts, key=lambda draft: draft.anchor[-1], reverse=True):
        own = {piece for part in draft.anchor for piece in range(*part) if draft.signalled}
        if own.isdisjoint(taken):
            kept.append(draft)
            taken |= own
    return kept


def _without_second_relations(drafts: list[Draft], pieces: Pieces) -> list[Draft]:
    """Drop a relation with no connective from a gap that a connective bridges."""
    words = pieces.cues[:, Cue.WORD].cumsum()
    bridges = sorted(
        (
            _bridge(draft)
            for draft in drafts
            if draft.signalled and draft.extents and draft.has_arg1
        ),
        key=lambda bridge: bridge[0],
    )

    def is_second(site: Draft) -> bool:
        start = site.anchor[0][0]
        nearest = bisect_left(bridges, start, key=lambda bridge: bridge[0])
        for left_end, right_start, draft in bridges[max(0, nearest - 4) : nearest + 1]:
            between = words[right_start] - words[left_end - 1] - 1
            adjacent = between <= sum(end - first for first, end in draft.anchor) + 3
            may_stay = _says_more_than_and(site, draft)
            if adjacent and left_end <= start <= right_start and not may_stay:
                return True
        return False

    return [draft for draft in drafts if draft.signalled or not is_second(draft)]


def _says_more_than_and(site: Draft, signalled: Draft) -> bool:
    """Some corpora add to a mere *and* what more is meant."""
    is_sure = site.sense not in (None, signalled.sense) and site.anchor_score > _SURE
    return is_sure and signalled.sense == "Expansion.Conjunction"


def _without_labels(drafts: list[Draft], pieces: Pieces) -> list[Draft]:
    """A heading or a speaker's name is no argument."""
    kept = []
    for draft in drafts:
        if draft.extents and draft.has_arg1:
            first, second = (is_label(pieces.text, *span) for span in pieces.spelt(draft.extents))
            if not draft.signalled and (first or second):
                continue
            draft = replace(draft, has_arg1=not first)
        kept.append(draft)
    return kept


def _bridge(draft: Draft) -> tuple[int, int, Draft]:
    """Where the earlier argument ends and the later one starts."""
    left, right = sorted(draft.extents)
    return left[1], right[0], draft


def _in_characters(draft: Draft, pieces: Pieces) -> Relation:
    # In characters of the cleaned text, because several pieces can spell one character.
    spelt, text = pieces.spelt, pieces.text
    connective = spelt(draft.anchor) if draft.signalled else ()
    first, second = spelt(draft.extents[:1] if draft.has_arg1 else ()), spelt(draft.extents[1:])
    arg1 = trim(text, subtract(first, connective + second))
    arg2 = trim(text, second if draft.inside else subtract(second, connective))
    if draft.type == "AltLex":  # which may be all there is to its Arg2
        arg2 = arg2 or trim(text, second)
    arg1, arg2 = tidy_arguments(text, arg1, arg2)
    return Relation(
        draft.type,
        pieces.origin.move(tidy_connective(text, connective)),
        pieces.origin.move(arg1),
        pieces.origin.move(arg2),
        (draft.sense,) if draft.sense else (),
        round(draft.score, 3),
        level3=draft.level3,
        connective_score=round(draft.anchor_score, 3) if draft.signalled else None,
    )
