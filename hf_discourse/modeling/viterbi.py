"""The best tags of a whole batch at once. `CRF.decode` follows each path in Python."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor
from torchcrf import CRF


def best_paths(crf: CRF, logits: Tensor, mask: Tensor) -> NDArray[np.int64]:
    """Tags (batch, length), with 0 on padding."""
    tensors = (logits, mask, crf.transitions, crf.start_transitions, crf.end_transitions)
    emissions, real, transitions, first, last = (t.detach().cpu().numpy() for t in tensors)
    rows, length, count = emissions.shape
    # Padding points back to the same tag, which carries a short row's path to the batch's end.
    previous = np.tile(np.arange(count), (length, rows, 1))
    scores = first + emissions[:, 0]
    for step in range(1, length):
        moves = scores[:, :, None] + transitions
        np.copyto(previous[step], moves.argmax(axis=1), where=real[:, step, None])
        np.copyto(scores, moves.max(axis=1) + emissions[:, step], where=real[:, step, None])
    paths = np.empty((rows, length), dtype=np.int64)
    tags, each = (scores + last).argmax(axis=1), np.arange(rows)
    for step in reversed(range(length)):
        paths[:, step] = tags
        tags = previous[step, each, tags]
    return paths * real


def best_tags(logits: Tensor, mask: Tensor) -> NDArray[np.int64]:
    """Each piece's own best tag. As in the stock pipeline, an I that continues nothing is a B."""
    tags = (logits.argmax(dim=-1) * mask).cpu().numpy()
    before = np.pad(tags, ((0, 0), (1, 0)))[:, :-1]
    is_inside = (tags > 0) & (tags % 2 == 0)
    return tags - (is_inside & (before != tags) & (before != tags - 1))
