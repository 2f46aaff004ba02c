import pytest

from hf_discourse import DiscourseError, load_corpus
from hf_discourse.corpora.subsets import count_relations
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.text.passages import passages_of
from hf_discourse.training.examples import prepare
from hf_discourse.training.mixture import Mixture
from hf_discourse.training.recipe_corpora import load_corpora

from support import (
    BECAUSE,
    GOLD,
    own_corpus,
    pipe_row,
    recipe_of,
    train_tiny,
    write_pair,
)


def test_balancing_cuts_each_corpus_to_the_smallest(encoder, tmp_path):
    corpora = [own_corpus(tmp_path / "few", passages_of(GOLD)[:20]), "sample"]
    recipe = recipe_of(encoder, tmp_path, unit="passage", corpora=corpora, balance=True)
    assert [count_relations(corpus["train"]) for corpus in load_corpora(recipe)] == [20, 20]


def test_a_zero_shot_run_cannot_train_or_select_on_its_target(encoder, tmp_path):
    source = {"name": own_corpus(tmp_path / "a", GOLD[:1], GOLD[1:2]), "language": "en"}
    target = {"name": own_corpus(tmp_path / "b", GOLD[2:3], GOLD[3:4]), "language": "tr-TR"}
    for corpora, message in (
        ([source, target], "is tr-TR"),
        ([source, target | {"dev": False}], "is tr-TR"),
        ([source, {"name": target["name"]}], "no known language"),
        ([source, "sample"], "is multilingual"),
    ):
        with pytest.raises(DiscourseError, match=message):
            load_corpora(recipe_of(encoder, tmp_path, corpora=corpora, zero_shot="tr"))
    inheriting = recipe_of(encoder, tmp_path, corpora=[source], zero_shot="tr", init_from="bundled")
    with pytest.raises(DiscourseError, match=r"zero_shot: .* is (tr|multilingual), so"):
        load_corpora(inheriting)
    assert len(load_corpora(recipe_of(encoder, tmp_path, corpora=[source], zero_shot="tr"))) == 1


def test_a_weight_is_a_number_of_passes(checkpoint):
    model = load_model(checkpoint)
    document = load_corpus("sample")["train"][0]
    light, heavy = (
        prepare(document, model.cutter(document.text), model.settings) for _ in range(2)
    )
    mixture = Mixture([([light], 1), ([heavy], 3)], 62, 2, seed=0)
    assert sum(example is heavy for example, _ in mixture) / len(mixture) == pytest.approx(
        0.75, abs=0.05
    )


def test_test_talks_are_never_trained_on(encoder, tmp_path):
    row = pipe_row("Explicit", "25..32", "0..24", "33..54", "Contingency.Cause")
    folder = write_pair(tmp_path / "mine", BECAUSE, row, "talk_2009_de.txt")
    with pytest.raises(DiscourseError, match="test talk"):
        train_tiny(encoder, tmp_path / "run", corpora=[str(folder)])
