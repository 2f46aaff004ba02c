import pytest

from hf_discourse import DiscourseError, Parser
from hf_discourse.evaluation.figures import headline
from hf_discourse.training.recipe_corpora import load_corpora

from support import BECAUSE, GOLD, recipe_of, train_tiny


def test_a_passage_model_learns_and_classifies(encoder, tmp_path, parser):
    settings = {"unit": "passage", "per_device_train_batch_size": 8, "learning_rate": 1e-3}
    folder = train_tiny(encoder, tmp_path / "run", max_steps=160, **settings)
    trained = Parser.from_pretrained(folder, backend="torch-float32")
    assert min(headline(trained.engine.score(GOLD)).values()) > 0.6
    answer = trained.classify(BECAUSE.removesuffix("."))  # as a passage is written
    assert list(answer) == ["type", "explicit_sense", "implicit_sense"]
    assert answer["type"]["label"] == "Explicit"
    assert answer["explicit_sense"]["label"] == "Contingency"
    long = " ".join([BECAUSE] * 20)
    assert trained.classify(long) == trained.classify(long + " But it was cut off.")
    card = (folder / "README.md").read_text()
    assert "parser.classify(" in card and "cannot serve" in card and "widget" not in card
    for wrong, message in (
        (lambda: trained.parse(BECAUSE), "classify"),
        (lambda: trained.classify(" "), "empty"),
        (lambda: parser.classify(BECAUSE), "not trained on passages"),
    ):
        with pytest.raises(DiscourseError, match=message):
            wrong()


def test_a_separate_classifier_sees_only_its_own_passages(encoder, tmp_path):
    recipe = recipe_of(encoder, tmp_path, unit="passage", heads={"implicit_sense": 1})
    assert {d.relations[0].type for d in load_corpora(recipe)[0]["train"]} == {"Implicit"}
