"""How far apart two pieces are, in the units that matter to an argument's extent."""

import torch
from torch import Tensor, nn

from hf_discourse.text.pieces import Cue

_COUNTED = [Cue.SENTENCE_START, Cue.PARAGRAPH_START, Cue.STOP, Cue.PAUSE]
_UNITS = len(_COUNTED) + 2
_REACH = 4
_PIECE_REACH = 9
_CLOSING_MARKS = 4  # the most that are looked past, between a paragraph and the next


def positions(cues: Tensor, clause_starts: Tensor) -> Tensor:
    """(batch, length, unit): pieces, sentences, paragraphs, stops, pauses and clauses so far."""
    steps = [
        torch.ones_like(clause_starts)[..., None],
        cues[..., _COUNTED],
        clause_starts[..., None],
    ]
    return torch.cat([step.float() for step in steps], dim=-1).cumsum(dim=1)


def paragraph_ends(cues: Tensor) -> Tensor:
    """(batch, length): 1 on the last word before a paragraph break, which no encoder sees."""
    words, starts = cues[..., Cue.WORD].float(), cues[..., Cue.PARAGRAPH_START].float()
    ahead = torch.zeros_like(words)
    for _ in range(_CLOSING_MARKS + 1):
        ahead = nn.functional.pad((starts + (1 - words) * ahead)[:, 1:], (0, 1))
    return ahead * words


class Distance(nn.Module):
    """Embeds the signed difference of two `positions`."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.embedding = nn.Linear(
            2 * _PIECE_REACH + 1 + (_UNITS - 1) * (2 * _REACH + 1), width, bias=False
        )
        nn.init.normal_(self.embedding.weight, std=0.2)

    def forward(self, difference: Tensor) -> Tensor:
        pieces, others = difference[..., :1], difference[..., 1:]
        # Exact up to 3 pieces, then in ever wider bands.
        bands = torch.where(pieces.abs() < 4, pieces.abs(), (pieces.abs() + 0.5).log2().floor() + 2)
        first = pieces.sign() * bands.clamp(max=_PIECE_REACH) + _PIECE_REACH
        blocks = torch.arange(_UNITS - 1, device=difference.device) * (2 * _REACH + 1)
        rest = others.round().clamp(-_REACH, _REACH) + _REACH + blocks + 2 * _PIECE_REACH + 1
        chosen = torch.cat([first, rest], dim=-1).long()
        active = difference.new_zeros(*difference.shape[:-1], self.embedding.in_features)
        return self.embedding(active.scatter(-1, chosen, 1.0))
