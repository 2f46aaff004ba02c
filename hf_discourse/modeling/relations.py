"""The type and sense heads, which read pooled arguments."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from hf_discourse.core.document import TYPES
from hf_discourse.core.senses import DIRECTIONS, LEVEL1, LEVEL3, level1
from hf_discourse.runtime.runnable import FORBIDDEN

_NEAR = 4  # pieces on either side of Arg2, where its connective would stand
_SIGNAL_FEATURES = 4
_SENSE_OF_DIRECTION = [sense for sense, names in LEVEL3.items() for _ in names]


def _mean(states: Tensor, rows: Tensor, mask: Tensor) -> Tensor:
    """For each relation, the mean of the states that `mask` picks from its window, or zero."""
    windows = rows[:, None] == torch.arange(len(states), device=rows.device)
    chosen = (windows[..., None] & mask[:, None]).flatten(1).to(states.dtype)
    return chosen @ states.flatten(0, 1) / chosen.sum(dim=1, keepdim=True).clamp(min=1)


def summarise(states: Tensor, rows: Tensor, pointers: Tensor) -> Tensor:
    """(relation, 4 * width): each argument's mean state, Arg2's first and Arg1's last."""
    index = torch.arange(states.shape[1], device=states.device)
    start1, end1, start2, end2 = pointers[..., None].unbind(dim=1)
    spans = (start1, end1), (start2, end2)
    means = [_mean(states, rows, (index >= start) & (index <= end)) for start, end in spans]
    return torch.cat([*means, states[rows, start2[:, 0]], states[rows, end1[:, 0]]], dim=1)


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
        told: Tensor,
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
        arg1 = arg1 & ~(arg2 & ((start1 < start2) & (end2 < end1)))
        around = (index >= start2 - _NEAR) & (index <= end2 + _NEAR * (end2 < end1)) & words
        around = around & ~arg1 & ~arg2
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


class SenseHead(Classifier):
    """Level 1 is the sum of its level-2 senses, so the two levels always agree."""

    def _members(self, device: torch.device) -> Tensor:
        """(level 1, label)"""
        table = [[level1(label) == top for label in self.labels] for top in LEVEL1]
        return torch.tensor(table, device=device)

    def loss(self, scores: Tensor, gold: Tensor) -> Tensor:
        """`gold` is (relation, 2): an index into `LEVEL1`, and one into the labels or -1."""
        grouped = scores[:, None].masked_fill(~self._members(scores.device), 2 * FORBIDDEN)
        top = grouped.logsumexp(dim=-1)
        losses = (
            nn.functional.nll_loss(level, target, ignore_index=-1, reduction="sum")
            for level, target in ((top, gold[:, 0]), (grouped.amax(dim=1), gold[:, 1]))
        )
        return (next(losses) + next(losses)) / 2


class DirectionHead(nn.Module):
    """Level 3, chosen among the ways that a given level-2 sense can run."""

    counts: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(width, len(DIRECTIONS))
        self.register_buffer("counts", torch.ones(len(DIRECTIONS)))

    def forward(self, hidden: Tensor) -> Tensor:
        """Logits. A model that was never taught a direction gives none."""
        return self.linear(hidden) + (self.counts == 0) * FORBIDDEN

    def loss(self, hidden: Tensor, gold: Tensor) -> Tensor:
        """`gold` is an index into `DIRECTIONS`, or -1."""
        senses = [_SENSE_OF_DIRECTION[index] for index in gold.tolist()]
        barred = [[own != sense for own in _SENSE_OF_DIRECTION] for sense in senses]
        logits = self.linear(hidden).masked_fill(torch.tensor(barred).to(hidden.device), FORBIDDEN)
        return nn.functional.cross_entropy(logits, gold, ignore_index=-1, reduction="sum")
