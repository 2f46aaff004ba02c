"""The argument head: both arguments of an anchor, chosen together.

An anchor is a connective, or the site where an unsignalled Arg2 starts. Four pointers (the start
and end of each argument) each keep their best few pieces. Every combination is then scored whole,
by its two spans and the gaps between them, and only ordered, disjoint ones are allowed.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, embedding, gelu

from hf_discourse.modeling.distances import Distance, positions
from hf_discourse.runtime.runnable import (
    ANCHOR_KINDS,
    CANDIDATES,
    CUT_OUT,
    FORBIDDEN,
    KEPT_IN,
    QUICK_CANDIDATES,
    QUICK_PIECES,
    SITE,
)
from hf_discourse.text.pieces import Cue

_START1, _END1, _START2, _END2 = range(4)
_PAIRS = ((_START1, _END1), (_START2, _END2), (_END1, _START2), (_START1, _END2))
_MATCH_WIDTH = 32
_NEARNESS = 1.5  # logits that an edge loses, for each e-fold of its distance from the anchor
_LONE_SCALE = 3  # one logit stands in for all that an Arg1 would add


@dataclass(frozen=True)
class Anchors:
    rows: Tensor
    """(anchor,) the window of the batch."""
    kinds: Tensor
    """(anchor,) an index into `ANCHOR_KINDS`."""
    pieces: Tensor
    """(anchor, length) true on the connective, or on the site's one piece."""
    crosses: Tensor
    """(anchor,) whether its arguments may run over a paragraph break."""

    def __getitem__(self, chosen: Tensor) -> "Anchors":
        return Anchors(
            self.rows[chosen], self.kinds[chosen], self.pieces[chosen], self.crosses[chosen]
        )

    @property
    def first(self) -> Tensor:
        return self.pieces.int().argmax(dim=1)

    @property
    def last(self) -> Tensor:
        return self.pieces.shape[1] - 1 - self.pieces.flip(1).int().argmax(dim=1)


def allowed_pointers(cues: Tensor, anchors: Anchors) -> Tensor:
    """(anchor, pointer, length): word edges, outside a connective that is cut out."""
    cues = cues[anchors.rows]
    blocked = anchors.pieces & (anchors.kinds == CUT_OUT)[:, None]
    # Beside a suffix connective, an argument's edge lies inside a word.
    starts = (cues[..., Cue.WORD_START] | blocked.roll(1, 1) & cues[..., Cue.WORD]) & ~blocked
    ends = (cues[..., Cue.WORD_END] | blocked.roll(-1, 1) & cues[..., Cue.WORD]) & ~blocked
    is_site = (anchors.kinds == SITE)[:, None]
    second_starts = (is_site & anchors.pieces) | (~is_site & starts)
    return torch.stack([starts, ends, second_starts, ends], dim=1)


class PairScorer(nn.Module):
    """Scores the stretch between two pointers by its ends, its length and its content."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ends = nn.ModuleList(nn.Linear(width, width) for _ in range(2))
        self.distance = Distance(width)
        self.score = nn.Linear(width, 1)

    def forward(self, views: list[Tensor], places: list[Tensor], totals: list[Tensor]) -> Tensor:
        """Each list holds the two pointers' (anchor, candidate, ...) values."""
        difference = places[1][:, None] - places[0][:, :, None]
        length = difference[..., :1]
        content = (totals[1][:, None] - totals[0][:, :, None]) / torch.where(length == 0, 1, length)
        ends = self.ends[0](views[0])[:, :, None] + self.ends[1](views[1])[:, None]
        return self.score(gelu(ends + content + self.distance(difference))).squeeze(-1)


class ArgumentHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.is_quick = False
        """Whether it looks only at likely edges, and keeps fewer candidates, as it does in int8."""
        inner = width * 3 // 4
        self.edges = nn.Linear(width, 2)
        nn.init.constant_(self.edges.bias, -2.5)
        self.kind = nn.Embedding(len(ANCHOR_KINDS), width)
        nn.init.normal_(self.kind.weight, std=0.3)
        self.query = nn.Linear(2 * width, width)
        self.query_parts = [inner, 4 * _MATCH_WIDTH, 4]
        self.query_out = nn.Linear(width, sum(self.query_parts))
        self.key_parts = [inner, 4 * _MATCH_WIDTH, inner]
        self.key = nn.Linear(width, sum(self.key_parts))
        self.from_first, self.from_last = Distance(inner), Distance(inner)
        self.pointers = nn.Linear(inner, 4)
        self.pairs = nn.ModuleList(PairScorer(inner) for _ in _PAIRS)
        self.partner = nn.Linear(3 * width, inner)
        self.partner_distance = Distance(inner)
        self.partner_score = nn.Linear(inner, 1)
        nn.init.constant_(self.partner_score.bias, -3.0)

    def places(self, features: Tensor, cues: Tensor) -> Tensor:
        clause_starts = self.edges(features)[..., 0].detach().sigmoid() * cues[..., Cue.WORD]
        return positions(cues, clause_starts)

    def partner_logits(self, features: Tensor, cues: Tensor, pairs: Tensor) -> Tensor:
        """Whether two spans are one connective. `pairs` rows: window, first piece of each."""
        rows, left, right = pairs.unbind(dim=1)
        places = self.places(features, cues)
        one, other = features[rows, left], features[rows, right]
        hidden = self.partner(torch.cat([one, other, one * other], dim=-1))
        hidden = hidden + self.partner_distance(places[rows, right] - places[rows, left])
        return self.partner_score(gelu(hidden)).squeeze(-1)

    def edge_loss(self, features: Tensor, cues: Tensor, edges: Tensor) -> Tensor:
        """Teaches where any argument starts or ends, which lets `places` count clauses."""
        known = (edges >= 0) & cues[..., Cue.WORD, None]
        logits = self.edges(features)[known]
        return binary_cross_entropy_with_logits(logits, edges[known].float(), reduction="sum")

    def loss(self, features: Tensor, cues: Tensor, anchors: Anchors, gold: Tensor) -> Tensor:
        """`gold` is (anchor, pointer). Arg1's are -1 where the window does not hold it."""
        pointer_logits, _, both, lone = self._score(features, cues, anchors, gold)
        joint = torch.cat([both, lone], dim=1)
        # Gold pieces are each pointer's first candidate, so the gold combination is the first.
        target = torch.where(gold[:, 0] >= 0, 0, both.shape[1])
        possible = joint.gather(1, target[:, None]).squeeze(1) > FORBIDDEN / 2
        known = (gold >= 0) & possible[:, None]
        alone = cross_entropy(pointer_logits[known], gold[known], reduction="sum")
        return cross_entropy(joint[possible], target[possible], reduction="sum") + alone / 3

    def decode(self, features: Tensor, cues: Tensor, anchors: Anchors) -> tuple[Tensor, Tensor]:
        """Inclusive pointers (anchor, 4) and their probability, which is 0 where none will do.

        Where a connective has no Arg1, that argument's pointers are -1.
        """
        _, candidates, both, lone = self._score(features, cues, anchors, None)
        count = int(candidates.shape[2])
        top, best = both.max(dim=1)
        lone_top, lone_best = lone.max(dim=1)
        highest = torch.maximum(top, lone_top)
        with_arg1, without = ((part - highest[:, None]).exp().sum(dim=1) for part in (both, lone))
        lacking = ((without > with_arg1) | (top < FORBIDDEN / 2)) & (anchors.kinds != SITE)
        top, best = torch.where(lacking, lone_top, top), torch.where(lacking, lone_best, best)
        chosen = torch.stack([best // count ** (3 - pointer) % count for pointer in range(4)], 1)
        pointers = candidates.gather(2, chosen[..., None])[..., 0]
        is_arg1 = torch.arange(4, device=best.device) <= _END1
        shares = ((top - highest).exp() / (with_arg1 + without)).clamp(min=1e-6)
        return pointers.masked_fill(lacking[:, None] & is_arg1, -1), shares * (top > FORBIDDEN / 2)

    def _score(
        self, features: Tensor, cues: Tensor, anchors: Anchors, gold: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Pointer logits, candidates (anchor, 4, k), and logits with an Arg1 (k**4) and without."""
        rows, first, last = anchors.rows, anchors.first, anchors.last
        query = self.query(torch.cat([features[rows, first], features[rows, last]], dim=-1))
        query = self.query_out(gelu(query + self.kind(anchors.kinds)))
        bias, match, layout = query.split(self.query_parts, dim=-1)
        key, match_key, content = self.key(features).split(self.key_parts, dim=-1)
        allowed = allowed_pointers(cues, anchors)
        seen = self._looked_at(features, anchors, allowed)
        allowed = allowed.gather(2, seen[:, None].expand(-1, 4, -1))
        places = self.places(features, cues)
        seen_places = _at(places, rows, seen)
        views = _at(key, rows, seen) + bias[:, None]
        views += self.from_first(seen_places - _at(places, rows, first[:, None]))
        views += self.from_last(seen_places - _at(places, rows, last[:, None]))
        views = gelu(views)
        matches = _at(match_key, rows, seen) * match[:, None]
        logits = self.pointers(views) + matches.unflatten(-1, (4, -1)).sum(-1) / _MATCH_WIDTH**0.5
        logits = logits.transpose(1, 2).masked_fill(~allowed, FORBIDDEN)

        ranking = logits.detach()
        if gold is not None:
            boost = (gold >= 0) * -3 * FORBIDDEN
            ranking = ranking.scatter_add(2, gold.clamp(min=0)[..., None], boost[..., None])
        count = min(QUICK_CANDIDATES if self.is_quick else CANDIDATES, int(seen.shape[1]))
        best = ranking.topk(count, dim=2).indices
        own = logits.gather(2, best)
        candidates = seen.gather(1, best.flatten(1)).view_as(best)
        each = torch.arange(rows.shape[0], device=rows.device)
        totals = _at(content.cumsum(dim=1), rows, candidates)
        values = _at(views, each, best), _at(seen_places, each, best), totals

        joint = _layout_logits(candidates, layout)
        for pointer in range(4):
            joint = joint + _spread(own[:, pointer], pointer)
        scores = {}
        for scorer, pair in zip(self.pairs, _PAIRS, strict=True):
            scores[pair] = scorer(*([value[:, pointer] for pointer in pair] for value in values))
            joint = joint + _spread(scores[pair], *pair)
        lone = own[:, _START2, :, None] + own[:, _END2, None] + scores[_START2, _END2]
        disordered = candidates[:, _START2, :, None] > candidates[:, _END2, None]
        misfits, misfit_arg2 = _misfits(candidates, cues[rows], anchors)
        barred = disordered | misfit_arg2 | (anchors.kinds == SITE)[:, None, None]
        lone = (lone + _LONE_SCALE * layout[:, 3, None, None]).masked_fill(barred, FORBIDDEN)
        return logits, candidates, joint.masked_fill(misfits, FORBIDDEN).flatten(1), lone.flatten(1)

    def _looked_at(self, features: Tensor, anchors: Anchors, allowed: Tensor) -> Tensor:
        """(anchor, n) pieces: all in order, or those nearest the anchor and likeliest as edges."""
        index = torch.arange(features.shape[1], device=features.device)
        if not self.is_quick:
            return index.expand(len(anchors.rows), -1)
        gaps = ((index - end[:, None]).abs() for end in (anchors.first, anchors.last))
        nearness = -torch.minimum(*gaps).float().log1p()
        likely = self.edges(features).amax(dim=-1)[anchors.rows] + _NEARNESS * nearness
        likely = likely.masked_fill(~allowed.any(dim=1), FORBIDDEN)
        return likely.topk(min(QUICK_PIECES, int(features.shape[1]))).indices


def _at(values: Tensor, rows: Tensor, pieces: Tensor) -> Tensor:
    """`values[rows, pieces]`, for (anchor, ...) pieces, by the kind of indexing that is fastest."""
    flat = rows.view(-1, *[1] * (pieces.ndim - 1)) * values.shape[1] + pieces
    return embedding(flat, values.flatten(0, 1))


def _misfits(candidates: Tensor, cues: Tensor, anchors: Anchors) -> tuple[Tensor, Tensor]:
    """The combinations, and the Arg2s, that run over a line, run backward or miss a converb."""
    lines = cues[..., Cue.PARAGRAPH_START].long().cumsum(dim=1).gather(1, candidates.flatten(1))
    lines = lines.view_as(candidates) * (~anchors.crosses).long()[:, None, None]
    arg1, arg2 = (lines[:, a, :, None] != lines[:, b, None] for a, b in _PAIRS[:2])
    first, last = anchors.first[:, None, None], anchors.last[:, None, None]
    misses = (candidates[:, _START2, :, None] > last) | (candidates[:, _END2, None] < first)
    arg2 = arg2 | (misses & (anchors.kinds == KEPT_IN)[:, None, None])
    backward = candidates[:, _END1, :, None] >= candidates[:, _START2, None]
    backward = backward & (anchors.kinds == SITE)[:, None, None]
    combined = _spread(arg1, _START1, _END1) | _spread(arg2, _START2, _END2)
    return combined | _spread(backward, _END1, _START2), arg2


def _spread(values: Tensor, *pointers: int) -> Tensor:
    """Give values that depend on some pointers an axis for each of the four."""
    count = int(values.shape[1])
    return values.reshape(-1, *(count if p in pointers else 1 for p in range(4)))


def _layout_logits(candidates: Tensor, layout: Tensor) -> Tensor:
    """Arg1 comes first, or Arg2 comes first, or Arg2 interrupts Arg1. Nothing else is allowed."""
    start1, end1, start2, end2 = (_spread(candidates[:, p], p) for p in range(4))
    is_ordered = (start1 <= end1) & (start2 <= end2)
    first, second, around = (layout[:, index, None, None, None, None] for index in range(3))
    logits = torch.where((start1 < start2) & (end2 < end1), around, FORBIDDEN)
    logits = torch.where(end1 < start2, first, torch.where(end2 < start1, second, logits))
    return torch.where(is_ordered, logits, FORBIDDEN)
