import pytest
import torch

from hf_discourse.modeling.heads import _bio_crf
from hf_discourse.parsing.viterbi import best_path


@pytest.mark.parametrize("seed", range(4))
@torch.no_grad()
def test_the_best_path_matches_the_reference_decoder(seed):
    torch.manual_seed(seed)
    crf = _bio_crf()
    for parameter in crf.parameters():
        parameter += torch.randn_like(parameter) * (1, 0.2)[seed % 2]
    logits, lengths = 3 * torch.randn(200, 30, 5), torch.randint(1, 31, (200,))
    logits[..., 0] += 15 * torch.rand(200, 1)  # from no plain O to nothing else
    moves = [p.numpy() for p in (crf.transitions, crf.start_transitions, crf.end_transitions)]
    paths = [
        best_path(row[:n].numpy(), *moves).tolist() for row, n in zip(logits, lengths, strict=True)
    ]
    assert paths == crf.decode(logits, torch.arange(30) < lengths[:, None])
