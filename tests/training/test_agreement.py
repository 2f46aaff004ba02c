from types import SimpleNamespace

import pytest
import torch

from hf_discourse.text.pieces import Cue
from hf_discourse.training.objective import agreement_loss


def loss(odds, gold, starts, uncertain=(False, False)):
    """Of two pieces, given how sure the tagger is that each is in a connective."""
    tags = torch.full((1, 2, 5), -100.0)
    tags[..., 0], tags[..., 1] = 0, torch.tensor(odds)
    cues = torch.zeros(1, 2, len(Cue), dtype=torch.bool)
    cues[..., Cue.WORD], cues[..., Cue.WORD_START] = True, torch.tensor(starts)
    reading = SimpleNamespace(tags=tags, cues=cues, mask=torch.ones(1, 2, dtype=torch.bool))
    targets = {"tags": torch.tensor([gold]), "uncertain": torch.tensor([uncertain])}
    return float(agreement_loss(reading, targets))


@pytest.mark.parametrize(
    ("odds", "gold", "starts", "expected"),
    [
        ((-1, 2), (1, 2), (True, True), 2.5),  # two words of one connective
        ((2, 2), (1, 2), (True, True), 0),
        ((-1, 2), (1, 1), (True, True), 0),  # two connectives
        ((-4, -1), (0, 0), (True, False), 2.5),  # a word that looks like one
        ((-12, -9), (0, 0), (True, False), 0),
        ((-4, -1), (0, 0), (True, True), 0),
        ((-4, 4), (0, 1), (True, False), 0),  # a suffix alone is the connective
    ],
)
def test_only_pieces_that_stand_or_fall_together_must_agree(odds, gold, starts, expected):
    assert loss(odds, gold, starts) == pytest.approx(expected)


def test_uncertain_words_need_not_agree():
    assert loss((-4, -1), (0, 0), (True, False), uncertain=(True, True)) == 0
