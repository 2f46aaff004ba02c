"""The type and sense heads, which read pooled arguments."""

from collections.abc import Collection, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, gelu

from hf_discourse.core.document import TYPES
from hf_discourse.core.senses import LEVEL1, LEVEL3, level1
from hf_discourse.modeling.arguments import FORBIDDEN

_NEAR = 4  # pieces on either side of Arg2, where its connective would stand
_SIGNAL_FEATURES = 4
DIRECTIONS = tuple(name for names in LEVEL3.values() for name in names)
_SENSE_OF_DIRECTION = [sense for sense, names in LEVEL3.items() for _ in names]


def _mean(states: Tensor, rows: Tensor, mask: Tensor) -> Tensor:
    """For each relation, the mean of the states that `mask` picks from its window, or zero."""
    relations, columns = mask.nonzero(as_tuple=True)
    sizes = mask.sum(dim=1)
    chosen = rows[relations] * states.shape[1] + columns
    return embedding_bag(chosen, states.flatten(0, 1), sizes.cumsum(0) - sizes, mode="mean")


def summarise(states: Tensor, rows: Tensor, pointers: Tensor) -> Tensor:
    """(relation, 4 * width): each argument's mean state, Arg2's first and Arg1's last."""
    means = [
        states[row, start : end + 1].mean(dim=0)
        for row, edges in zip(rows.tolist(), pointers.tolist(), strict=True)
        for start, end in (edges[:2], edges[2:])
    ]
    ends = states[rows[:, None], pointers[:, [2, 1]]].flatten(1)
    return torch.cat([torch.stack(means).view(len(rows), -1), ends], dim=1)


class RelationPooler(nn.Module):
    """One vector a relation. It sees the arguments' extents and never a gold connective."""

    def __init__(self, encoder_width: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(encoder_width, width)
        self.combine = nn.Linear(8 * width, 2 * width)
        self.signals = nn.Linear(_SIGNAL_FEATURES, 2 * width, bias=False)
        self.connective = nn.Linear(width, 2 * width)
        self.dropout = nn.Dropout(0.15)

    def forward(
        self,
        states: Tensor,
        tags: Tensor,
        words: Tensor,
        rows: Tensor,
        pointers: Tensor,
        connective: Tensor,
        told: Tensor | int = 0,
    ) -> tuple[Tensor, Tensor]:
        """Vectors (relation, 2 * width) without and with the connective.

        `tags` are the connective head's logits, and `pointers` (relation, 4) are inclusive.
        """
        states = gelu(self.project(states))
        words = words[rows]
        index = torch.arange(states.shape[1], device=states.device)
        start1, end1, start2, end2 = pointers[..., None].unbind(dim=1)
        arg2 = (index >= start2) & (index <= end2) & words
        arg1 = (index >= start1) & (index <= end1) & words
        arg1 &= ~(arg2 & ((start1 < start2) & (end2 < end1)))
        around = (index >= start2 - _NEAR) & (index <= end2 + _NEAR * (end2 < end1)) & words
        around &= ~arg1 & ~arg2
        first, second, near = (_mean(states, rows, mask) for mask in (arg1, arg2, around))
        ends = states[rows[:, None], pointers].flatten(1)
        pooled = torch.cat([first, second, first * second, near, ends], dim=1)
        # What the tagger itself sees there: how likely a connective, and how likely an AltLex.
        likely = tags.detach().softmax(dim=-1)[..., 1:].unflatten(-1, (2, 2)).sum(-1)[rows]
        signals = torch.cat([(likely * part[..., None]).amax(dim=1) for part in (around, arg2)], 1)
        hidden = self.combine(self.dropout(pooled)) + self.signals(signals) + told
        with_connective = hidden + self.connective(_mean(states, rows, connective))
        return self.dropout(gelu(hidden)), self.dropout(gelu(with_connective))


class Classifier(nn.Module):
    """A softmax that knows how often it was taught each class, and never gives an untaught one."""

    counts: Tensor

    def __init__(self, width: int, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = list(labels)
        self.linear = nn.Linear(width, len(labels))
        self.register_buffer("counts", torch.ones(len(labels)))

    def forward(self, hidden: Tensor) -> Tensor:
        """Log-probabilities. The prior is built in, so the weights only learn to depart from it."""
        prior = torch.where(self.counts > 0, self.counts.log(), FORBIDDEN)
        return (self.linear(hidden) + prior).log_softmax(dim=-1)


class TypeHead(Classifier):
    def __init__(self, width: int) -> None:
        super().__init__(width, TYPES)

    def loss(self, hidden: Tensor, gold: Tensor) -> Tensor:
        return nn.functional.nll_loss(self(hidden), gold, ignore_index=-1, reduction="sum")

    def decode(
        self, hidden: Tensor, balance: float, among: Collection[str] = TYPES
    ) -> list[tuple[str, float]]:
        barred = torch.tensor([label not in among for label in self.labels], device=hidden.device)
        scores = self(hidden).masked_fill(barred, 2 * FORBIDDEN).log_softmax(dim=-1)
        best = (scores - balance * self.counts.clamp(min=1).log()).argmax(dim=-1)
        shares = scores.gather(1, best[:, None]).squeeze(1).exp()
        return [(self.labels[i], p) for i, p in zip(best.tolist(), shares.tolist(), strict=True)]


class SenseHead(Classifier):
    """Level 1 is the sum of its level-2 senses, so the two levels always agree."""

    def _members(self, device: torch.device) -> Tensor:
        """(level 1, label)"""
        table = [[level1(label) == top for label in self.labels] for top in LEVEL1]
        return torch.tensor(table, device=device)

    def _levels(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        grouped = self(hidden)[:, None].masked_fill(~self._members(hidden.device), 2 * FORBIDDEN)
        return grouped.logsumexp(dim=-1), grouped

    def loss(self, hidden: Tensor, gold: Tensor) -> Tensor:
        """`gold` is (relation, 2): an index into `LEVEL1`, and one into the labels or -1."""
        top, grouped = self._levels(hidden)
        losses = (
            nn.functional.nll_loss(scores, target, ignore_index=-1, reduction="sum")
            for scores, target in ((top, gold[:, 0]), (grouped.amax(dim=1), gold[:, 1]))
        )
        return (next(losses) + next(losses)) / 2

    def _discounts(self, members: Tensor) -> Tensor:
        return (members @ self.counts).clamp(min=1).log() @ members

    def probabilities(self, hidden: Tensor, balance: float) -> Tensor:
        """(relation, label), with frequent classes discounted as they are in `decode`."""
        discounts = self._discounts(self._members(hidden.device).float())
        return (self(hidden) - balance * discounts).softmax(dim=-1)

    def decode(
        self, hidden: Tensor, balance: float, level1_first: bool = False
    ) -> list[tuple[str, float]]:
        """Each relation's sense, with the probability of its level 1.

        With `level1_first`, it is the best sense under the best level 1.
        """
        scores, members = self(hidden), self._members(hidden.device).float()
        discounts = self._discounts(members)
        totals = scores.exp() @ members.T @ members
        if level1_first:
            tops = totals.log() - balance * discounts
            scores = scores.masked_fill(tops < tops.amax(dim=-1, keepdim=True) - 1e-5, -torch.inf)
        best = (scores - balance * discounts).argmax(dim=-1)
        shares = totals.gather(1, best[:, None]).squeeze(1)
        return [(self.labels[i], p) for i, p in zip(best.tolist(), shares.tolist(), strict=True)]


class DirectionHead(nn.Module):
    """Level 3, chosen among the ways that a given level-2 sense can run."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, len(DIRECTIONS))

    def forward(self, hidden: Tensor, senses: Sequence[str]) -> Tensor:
        barred = [[own != sense for own in _SENSE_OF_DIRECTION] for sense in senses]
        return self.linear(hidden).masked_fill(torch.tensor(barred).to(hidden.device), FORBIDDEN)

    def loss(self, hidden: Tensor, gold: Tensor) -> Tensor:
        """`gold` is an index into `DIRECTIONS`, or -1."""
        logits = self(hidden, [_SENSE_OF_DIRECTION[index] for index in gold.tolist()])
        return nn.functional.cross_entropy(logits, gold, ignore_index=-1, reduction="sum")

    def decode(self, hidden: Tensor, senses: Sequence[str]) -> list[str | None]:
        best = zip(self(hidden, senses).argmax(dim=-1).tolist(), senses, strict=True)
        return [DIRECTIONS[index] if sense in LEVEL3 else None for index, sense in best]
