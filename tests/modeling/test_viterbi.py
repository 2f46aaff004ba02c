import torch
from torchcrf import CRF

from hf_discourse.modeling.viterbi import best_paths


def test_best_paths_match_the_reference_decoder():
    torch.manual_seed(0)
    crf = CRF(5, batch_first=True)
    for parameter in crf.parameters():
        torch.nn.init.normal_(parameter)
    logits, lengths = torch.randn(40, 12, 5), torch.randint(1, 13, (40,))
    mask = torch.arange(12) < lengths[:, None]
    paths = best_paths(crf, logits, mask).tolist()
    assert [path[:n] for path, n in zip(paths, lengths, strict=True)] == crf.decode(logits, mask)
