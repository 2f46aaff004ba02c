import itertools
import json

import pytest
import torch

from hf_discourse import load_corpus
from hf_discourse.modeling.heads import Heads
from hf_discourse.storage.model_settings import Decoding, Settings
from hf_discourse.training.mixture import collate
from hf_discourse.training.objective import _tag_loss
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.recipe_corpora import load_corpora
from hf_discourse.training.run import build_trainer

from support import tiny_recipe, write

TAGGER = Settings(
    base_model="", heads=["connective"], senses=[], window=16, width=8, decoding=Decoding()
)


def test_uncertain_words_reach_the_targets_and_survive_export(cli, encoder, tmp_path):
    text = "We left because it rained, so they left."
    relation = {"type": "Explicit", "connective": [[27, 29]]}
    record = {"id": "a", "text": text, "relations": [relation], "uncertain": [[8, 15], [27, 29]]}
    file = write(tmp_path / "mine.jsonl", [json.dumps(record)])
    recipe = read_recipe(tiny_recipe(encoder, tmp_path / "run", corpora=[str(file)]))
    trainer = build_trainer(recipe, load_corpora(recipe))
    model = trainer.objective.model
    batch = collate(model, [trainer.mixture[0]])
    doubted = batch["targets"]["uncertain"]
    assert model.tokenizer.decode(batch["input_ids"][doubted]).strip() == "because"
    assert (batch["targets"]["sites"][doubted] == -1).all()
    assert cli("data", "export", tmp_path / "data", "--corpus", file).code == 0
    assert load_corpus(f"{tmp_path / 'data'}:mine")["train"][0].uncertain == ((8, 15), (27, 29))


def test_the_loss_sums_over_the_tags_of_an_uncertain_piece():
    torch.manual_seed(0)
    heads, logits = Heads(8, TAGGER), torch.randn(1, 4, 5)
    mask, uncertain = torch.ones(1, 4).bool(), torch.tensor([[False, True, True, False]])
    paths = torch.tensor([(1, a, b, 0) for a, b in itertools.product(range(5), repeat=2)])
    every = heads.crf(logits.expand(25, -1, -1), paths, mask.expand(25, -1), "none").logsumexp(0)
    alone = -logits.log_softmax(-1)[0, [0, 3], [1, 0]].sum()
    loss = _tag_loss(heads, logits, paths[:1], mask, uncertain)
    assert loss.item() == pytest.approx((alone - every).item() / 2, abs=1e-4)


@pytest.mark.parametrize("length", [1, 2, 7, 24])
def test_the_loss_of_certain_tags_is_the_crfs_own(length):
    torch.manual_seed(length)
    heads, logits = Heads(8, TAGGER), 3 * torch.randn(6, length, 5)
    for parameter in heads.crf.parameters():
        parameter.data += torch.randn_like(parameter)
    mask = torch.arange(length) < torch.randint(1, length + 1, (6, 1))
    tags = torch.tensor([1, 2, 0, 3, 4, 4] * 4)[:length].repeat(6, 1)
    alone = torch.nn.functional.cross_entropy(logits[mask], tags[mask], reduction="sum")
    loss = _tag_loss(heads, logits, tags, mask, torch.zeros_like(mask))
    assert loss.item() == pytest.approx((alone - heads.crf(logits, tags, mask)).item() / 2, 1e-5)
