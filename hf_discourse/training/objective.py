"""The loss of each head, and the model that sums them."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import (
    binary_cross_entropy_with_logits,
    cross_entropy,
    one_hot,
    smooth_l1_loss,
)
from torchcrf import CRF

from hf_discourse.modeling.arguments import Anchors
from hf_discourse.modeling.heads import Heads, Reading
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.runtime.runnable import FORBIDDEN, KEPT_IN, SITE
from hf_discourse.storage.model_settings import Head
from hf_discourse.text.pieces import Cue
from hf_discourse.training.soft_tags import soft_tag_loss

_PIECES_PER_RELATION = 20
_EDGE_WEIGHT = 0.2
_SENSE_TAG_WEIGHT = 0.2
_AGREEMENT_WEIGHT = 0.3
_IN_DOUBT = -5  # log-odds of being a connective, above which a plain word's pieces must agree too
_DIRECTION_WEIGHT = 0.4


class Objective(nn.Module):
    """What `Trainer` trains. Its output is the total loss, then each head's."""

    def __init__(
        self, model: DiscourseModel, weights: Mapping[Head, float], soft_tags: float | None = None
    ) -> None:
        super().__init__()
        self.model = model
        self.weights: dict[str, float] = {head: weights[head] for head in model.settings.heads}
        if soft_tags:
            self.weights["soft_tags"] = soft_tags

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        cues: Tensor,
        targets: dict[str, Tensor],
        conventions: Tensor,
    ) -> tuple[Tensor, dict[str, Tensor]]:
        reading = self.model(input_ids, attention_mask, cues, conventions)
        with torch.autocast(input_ids.device.type, enabled=False):
            sums = head_losses(self.model.heads, reading, targets)
        # A fixed divisor gives every relation the same weight, however full its batch is.
        relations = targets["items"] * self.model.settings.window / _PIECES_PER_RELATION
        # Every parameter takes part in every step, as distributed training requires.
        zero = (
            sum(p.flatten()[0] for p in self.model.heads.parameters()) * 0
            + reading.states[0, 0, 0] * 0
        )
        losses = {head: sums.get(head, zero) / relations for head in self.weights}
        total = sum((self.weights[head] * loss for head, loss in losses.items()), zero)
        return total, {head: loss.detach() for head, loss in losses.items()}

    def activation_checkpointing_enable(self, **options: Any) -> None:
        self.model.stock.activation_checkpointing_enable(**options)

    def learned_state(self) -> dict[str, Tensor]:
        """The weights that training changes, and the heads' buffers."""
        trained = {name for name, parameter in self.named_parameters() if parameter.requires_grad}
        return {
            name: tensor.contiguous()
            for name, tensor in self.state_dict().items()
            if name in trained or name.startswith("model.heads.")
        }


def head_losses(heads: Heads, reading: Reading, targets: dict[str, Tensor]) -> dict[str, Tensor]:
    """Summed losses. A head that the batch has no labels for is absent."""
    losses = {}
    tagged = targets["tags"][:, 0] >= 0
    if "connective" in heads.names and tagged.any():
        columns = (reading.tags, targets["tags"], reading.mask, targets["uncertain"])
        losses["connective"] = _tag_loss(heads, *(column[tagged] for column in columns))
        losses["connective"] += _AGREEMENT_WEIGHT * agreement_loss(reading, targets)
        losses["connective"] += _SENSE_TAG_WEIGHT * _sense_tag_loss(heads, reading, targets)
    if (taught := targets.get("soft_tags")) is not None:
        losses["soft_tags"] = soft_tag_loss(reading.tags[reading.mask], taught[reading.mask])
    known = targets["sites"] >= 0
    if "site" in heads.names and known.any():
        logits = heads.site(reading.features[known]).squeeze(-1)
        losses["site"] = _binary_loss(logits, targets["sites"][known])
    if "argument" in heads.names:
        losses["argument"] = _argument_loss(heads, reading, targets)
    if heads.names & {"type", "explicit_sense", "implicit_sense"} and len(targets["pairs"]):
        losses |= _relation_losses(heads, reading, targets)
    return losses


def _tag_loss(
    heads: Heads, logits: Tensor, tags: Tensor, mask: Tensor, uncertain: Tensor
) -> Tensor:
    known = mask & ~uncertain
    # The stock pipeline ignores the CRF, so each piece must also be right on its own.
    alone = cross_entropy(logits[known], tags[known], reduction="sum")
    if heads.tagger != "crf":
        return alone
    # The likelihood of all paths through the known tags.
    others = known[..., None] & ~one_hot(tags, logits.shape[-1]).bool()
    both = torch.cat([logits.masked_fill(others, FORBIDDEN), logits])
    allowed, every = all_paths(heads.crf, both, mask.repeat(2, 1)).chunk(2)
    return (alone + (every - allowed).sum()) / 2


def all_paths(crf: CRF, logits: Tensor, mask: Tensor) -> Tensor:
    """The log of each row's summed path scores.

    `CRF` takes a step in Python for each piece. Joining them two by two needs far fewer.
    """
    count = logits.shape[-1]
    stay = logits.new_full((count, count), FORBIDDEN).fill_diagonal_(0)
    steps = (logits[:, :, None] + crf.transitions).where(mask[..., None, None], stay)
    first = (logits[:, :1, None] + crf.start_transitions).expand(-1, -1, count, -1)
    steps = torch.cat([first, steps[:, 1:]], dim=1)
    while steps.shape[1] > 1:
        paired = steps.shape[1] - steps.shape[1] % 2
        joined = steps[:, 0:paired:2, :, :, None] + steps[:, 1:paired:2, None]
        steps = torch.cat([joined.logsumexp(dim=3), steps[:, paired:]], dim=1)
    return (steps[:, 0, 0] + crf.end_transitions).logsumexp(dim=-1)


def agreement_loss(reading: Reading, targets: dict[str, Tensor]) -> Tensor:
    """The stock pipeline returns a fragment unless a word's pieces are equally sure of it."""
    odds = reading.tags[..., 1:].logsumexp(dim=-1) - reading.tags[..., 0]
    gold = targets["tags"].masked_fill(targets["uncertain"] | ~reading.mask, -1)
    left, right, cues = odds[:, :-1], odds[:, 1:], reading.cues[:, 1:]
    in_connective = (gold[:, :-1] > 0) & (gold[:, 1:] > 0) & (gold[:, 1:] % 2 == 0)
    in_word = cues[..., Cue.WORD] & ~cues[..., Cue.WORD_START]
    in_word &= (gold[:, :-1] == 0) & (gold[:, 1:] == 0) & (torch.maximum(left, right) > _IN_DOUBT)
    both = in_connective | in_word
    return smooth_l1_loss(left[both], right[both], reduction="sum")


def _sense_tag_loss(heads: Heads, reading: Reading, targets: dict[str, Tensor]) -> Tensor:
    """For the stock pipeline's other form. A convention shifts only how likely no tag is."""
    known = reading.mask & ~targets["uncertain"] & (targets["sense_tags"] >= 0)
    shifts = heads.conventions.tags(reading.states, reading.conventions)[known].detach()
    logits = heads.sense_tags(reading.states[known])
    untagged = logits[:, :1] + shifts[:, :1] - shifts[:, 1:3].mean(dim=1, keepdim=True)
    logits = torch.cat([untagged, logits[:, 1:]], dim=1)
    return cross_entropy(logits, targets["sense_tags"][known], reduction="sum")


def _binary_loss(logits: Tensor, gold: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, gold.float(), reduction="sum")


def _argument_loss(heads: Heads, reading: Reading, targets: dict[str, Tensor]) -> Tensor:
    head, features, cues = heads.argument, reading.features, reading.cues
    loss = _EDGE_WEIGHT * head.edge_loss(features, cues, targets["edges"])
    if len(partners := targets["partners"]):
        logits = head.partner_logits(features, cues, partners[:, :3])
        loss = loss + _binary_loss(logits, partners[:, 3])
    if len(table := targets["anchors"]):
        anchors = Anchors(table[:, 0], table[:, 1], targets["anchor_pieces"], table[:, 6].bool())
        signalled = anchors.kinds != SITE
        inside = heads.inside_logits(reading, anchors[signalled], table[signalled, 7])
        loss = loss + head.loss(features, cues, anchors, table[:, 2:6])
        loss = loss + _binary_loss(inside, anchors.kinds[signalled] == KEPT_IN)
    return loss


def _relation_losses(
    heads: Heads, reading: Reading, targets: dict[str, Tensor]
) -> dict[str, Tensor]:
    pairs = targets["pairs"]
    plain, with_connective = heads.pool(
        reading, pairs[:, 0], pairs[:, 1:5], targets["pair_connectives"]
    )
    types, signalled = pairs[:, 5], pairs[:, 6].bool()
    losses = {}
    if "type" in heads.names:
        losses["type"] = heads.relation_type.loss(plain, types)
    if "explicit_sense" in heads.names and signalled.any():
        scores = heads.explicit_sense(with_connective[signalled])
        losses["explicit_sense"] = _sense_loss(heads, scores, with_connective, pairs, signalled)
    if "implicit_sense" in heads.names and (bare := ~signalled).any():
        scores = heads.implicit_scores(reading, pairs[bare, 0], pairs[bare, 1:5], plain[bare])
        losses["implicit_sense"] = _sense_loss(heads, scores, plain, pairs, bare)
    return losses


def _sense_loss(
    heads: Heads, scores: Tensor, pooled: Tensor, pairs: Tensor, rows: Tensor
) -> Tensor:
    head = heads.explicit_sense if "explicit_sense" in heads.names else heads.implicit_sense
    direction = heads.direction.loss(pooled[rows], pairs[rows, 9])
    return head.loss(scores, pairs[rows, 7:9]) + _DIRECTION_WEIGHT * direction
