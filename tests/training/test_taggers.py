import pytest
import torch
from transformers import pipeline

from hf_discourse import Parser
from hf_discourse.modeling.stock_tagger import NOT_SERVED
from hf_discourse.parsing.viterbi import best_tags
from hf_discourse.training.mixture import collate
from hf_discourse.training.recipe_corpora import load_corpora
from hf_discourse.training.run import build_trainer

from support import BECAUSE, GOLD, recipe_of, train_tiny


@pytest.mark.parametrize("tagger", ["linear", "bilstm", "bigru"])
def test_each_tagger_learns_and_says_whether_the_pipeline_serves_it(encoder, tmp_path, tagger):
    settings = {"unit": "sentence", "tagger": tagger, "per_device_train_batch_size": 8}
    folder = train_tiny(encoder, tmp_path / "run", max_steps=90, **settings)
    parser = Parser.from_pretrained(folder, backend="torch-float32")
    assert parser.engine.score(GOLD)["connectives"]["f1"] > 0.6
    tag = pipeline("token-classification", model=str(folder), aggregation_strategy="simple")
    labels, card = (
        {span["entity_group"] for span in tag(BECAUSE)},
        (folder / "README.md").read_text(),
    )
    is_served = tagger == "linear"
    assert labels == {"CONN" if is_served else NOT_SERVED}
    assert ("pipeline_tag" in card, "cannot serve" not in card) == (is_served, is_served)


def test_an_inside_tag_that_continues_nothing_begins_a_span():
    logits = torch.eye(5)[[2, 2, 0, 1, 4, 4]].numpy()
    assert best_tags(logits).tolist() == [1, 2, 0, 1, 3, 4]


def test_without_altlex_none_is_taught(encoder, tmp_path):
    def taught(altlex):
        recipe = recipe_of(encoder, tmp_path, unit="sentence", altlex=altlex)
        trainer = build_trainer(recipe, load_corpora(recipe))
        items = [trainer.mixture[index] for index in range(len(trainer.mixture))]
        return collate(trainer.objective.model, items)["targets"]["tags"].max().item()

    assert (taught(False), taught(True)) == (2, 4)
