"""From the drafts of all a document's windows to its relations, in characters."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from hf_discourse.core.document import Relation, text_order
from hf_discourse.core.edges import tidy_arguments, tidy_connective
from hf_discourse.core.spans import subtract, trim
from hf_discourse.evaluation.calibration import calibrated
from hf_discourse.parsing.decoding import Draft
from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.lines import is_label
from hf_discourse.text.pieces import Cue, Pieces

_SURE = 0.5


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
    """Drop a relation with no connective from a gap that a connective bridges.

    Two can stand beside one: an answer that opens with *because* still answers its question, and
    some corpora add to a mere *and* what more is meant.
    """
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
            if adjacent and left_end <= start <= right_start and site.type != "Hypophora":
                adds = site.sense not in (None, draft.sense) and site.anchor_score > _SURE
                if not (adds and draft.sense == "Expansion.Conjunction"):
                    return True
        return False

    return [draft for draft in drafts if draft.signalled or not is_second(draft)]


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
