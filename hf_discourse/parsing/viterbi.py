"""The best tags of a window. `CRF.decode` needs torch, and follows every piece in Python."""

import numpy as np

from hf_discourse.runtime.runnable import Array


def best_path(logits: Array, transitions: Array, first: Array, last: Array) -> Array:
    """The tags (length,) of a BIO CRF. Most pieces are plainly O, and are passed over."""
    settled = np.pad(_lead_of_o(logits) > _most_lost(transitions, first, last), 1)
    searched = np.flatnonzero(~(settled[:-2] & settled[1:-1] & settled[2:]))
    emissions = logits[searched].astype(np.float64)
    emissions[settled[searched + 1], 1:] = -np.inf
    scores, previous = first + emissions[0], []
    for emission in emissions[1:]:
        moves = scores[:, None] + transitions
        previous.append(moves.argmax(axis=0))
        scores = moves.max(axis=0) + emission
    tags = [(scores + last).argmax()]
    for before in reversed(previous):
        tags.append(before[tags[-1]])
    path = np.zeros(len(logits), np.int64)
    path[searched] = tags[::-1]
    return path


def _lead_of_o(logits: Array) -> Array:
    """What a path gains at least by taking O, even if the next piece must then be a B for an I."""
    lead = logits[:, 0] - logits[:, 1:].max(axis=1)
    lead[:-1] -= (logits[1:, 2::2] - logits[1:, 1::2]).max(axis=1).clip(min=0)
    return lead


def _most_lost(transitions: Array, first: Array, last: Array) -> float:
    """What that change can cost in its three moves: to the O, from it, and from the B."""
    entering, leaving = np.vstack([transitions, first]), np.column_stack([transitions, last])
    from_o = leaving[0].copy()
    from_o[2:-1:2] = from_o[1:-1:2]
    losses = entering - entering[:, :1], leaving - from_o, leaving[2::2] - leaving[1::2]
    return sum(max(0.0, float(loss.max())) for loss in losses)


def best_tags(logits: Array) -> Array:
    """Each piece's own best tag. As in the stock pipeline, an I that continues nothing is a B."""
    tags = logits.argmax(axis=-1)
    before = np.pad(tags, (1, 0))[:-1]
    is_inside = (tags > 0) & (tags % 2 == 0)
    return tags - (is_inside & (before != tags) & (before != tags - 1))
