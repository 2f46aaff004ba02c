import json
import random
from dataclasses import replace

import pytest
import torch
from transformers import pipeline

from hf_discourse import DiscourseError, Document, Parser, Relation, load_corpus
from hf_discourse.corpora.sampling import count_relations, sample_sentences, split_relations
from hf_discourse.evaluation.figures import headline
from hf_discourse.modeling.checkpoint import NOT_SERVED
from hf_discourse.modeling.viterbi import best_tags
from hf_discourse.modeling.windows import reading_windows
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.passages import passage_of, passages_of
from hf_discourse.training.data import load_corpora
from hf_discourse.training.mixture import collate
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import build_trainer, fit
from hf_discourse.training.trainer import DiscourseTrainer

from support import BECAUSE, sample_texts, tiny_recipe, train_tiny

GOLD = load_corpus("sample")["train"]


def recipe_of(encoder, folder, **changes):
    return read_recipe(tiny_recipe(encoder, folder / "run", **changes))


def own_corpus(folder, documents, dev=()):
    folder.mkdir()
    for split, chosen in (("train", documents), ("dev", dev)):
        if chosen:
            lines = (json.dumps(document.to_dict()) + "\n" for document in chosen)
            (folder / f"{split}.jsonl").write_text("".join(lines))
    return str(folder)


@pytest.mark.parametrize("tagger", ["linear", "bilstm", "bigru"])
def test_each_tagger_learns_and_says_whether_the_pipeline_serves_it(encoder, tmp_path, tagger):
    settings = {"unit": "sentence", "tagger": tagger, "per_device_train_batch_size": 8}
    folder = train_tiny(encoder, tmp_path / "run", max_steps=90, **settings)
    parser = Parser.from_pretrained(folder, backend="torch-float32")
    assert score_parser(parser, GOLD)["connectives"]["f1"] > 0.6
    tag = pipeline("token-classification", model=str(folder), aggregation_strategy="simple")
    labels, card = (
        {span["entity_group"] for span in tag(BECAUSE)},
        (folder / "README.md").read_text(),
    )
    is_served = tagger == "linear"
    assert labels == {"CONN" if is_served else NOT_SERVED}
    assert ("pipeline_tag" in card, "cannot serve" not in card) == (is_served, is_served)
    assert json.loads((folder / "config.json").read_text())["discourse"]["format_version"] == 2


def test_an_inside_tag_that_continues_nothing_begins_a_span():
    logits = torch.eye(5)[torch.tensor([[2, 2, 0, 1, 4, 4, 2]])]
    mask = torch.tensor([[1, 1, 1, 1, 1, 1, 0]])
    assert best_tags(logits, mask).tolist() == [[1, 2, 0, 1, 3, 4, 0]]


def test_without_altlex_none_is_taught(encoder, tmp_path):
    def taught(altlex):
        recipe = recipe_of(encoder, tmp_path, unit="sentence", altlex=altlex)
        trainer = build_trainer(recipe, load_corpora(recipe))
        items = [trainer.mixture[index] for index in range(len(trainer.mixture))]
        return collate(trainer.objective.model, items)["targets"]["tags"].max().item()

    assert (taught(False), taught(True)) == (2, 4)


def test_sentence_windows_tile_any_text_and_cross_no_sentence(parser):
    rng = random.Random(0)
    for _ in range(30):
        text = rng.choice(sample_texts())
        start = rng.randrange(len(text))
        pieces, size = parser._model.cutter(text[start : start + 400]), rng.randint(4, 40)
        windows = reading_windows(pieces, size, "sentence")
        assert [i for w in windows for i in range(w.start, w.end)] == list(range(len(pieces)))
        assert all(w.end - w.start <= size for w in windows)
        assert {*pieces.sentence_starts.tolist()} <= {0, *(w.start for w in windows)}


def test_a_passage_model_learns_and_classifies(encoder, tmp_path, parser):
    settings = {"unit": "passage", "per_device_train_batch_size": 8, "learning_rate": 1e-3}
    folder = train_tiny(encoder, tmp_path / "run", max_steps=160, **settings)
    trained = Parser.from_pretrained(folder, backend="torch-float32")
    assert min(headline(score_parser(trained, GOLD)).values()) > 0.6
    answer = trained.classify(BECAUSE)
    assert list(answer) == ["type", "explicit_sense", "implicit_sense"]
    assert answer["explicit_sense"]["label"] in (
        "Comparison",
        "Contingency",
        "Expansion",
        "Temporal",
    )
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


@pytest.mark.parametrize(
    ("relation", "text"),
    [
        (Relation("Explicit", ((0, 2),), ((14, 21),), ((3, 12),)), "we left As it rained"),
        (Relation("Implicit", ((0, 2),), ((3, 12),), ((14, 21),)), "it rained we left"),
        (Relation("Explicit", ((10, 12),), ((14, 21),), ((3, 12),)), "we left it rained"),
    ],
)
def test_a_passage_is_arg1_connective_arg2(relation, text):
    passage = passage_of(Document("a", "As it rained, we left.", (relation,)), 0)
    assert passage.text == text
    assert passage.relations[0].arg2_text == "As it rained, we left."[slice(*relation.arg2[0])]


def test_a_separate_classifier_sees_only_its_own_passages(encoder, tmp_path):
    recipe = recipe_of(encoder, tmp_path, unit="passage", heads={"implicit_sense": 1})
    assert {d.relations[0].type for d in load_corpora(recipe)[0]["train"]} == {"Implicit"}


def test_the_random_split_is_seeded_and_loses_nothing():
    def ids(seed):
        return {k: [d.id for d in v] for k, v in split_relations({"train": GOLD}, seed).items()}

    every = sorted(d.id for d in passages_of(GOLD))
    assert sorted(id for part in ids(1).values() for id in part) == every
    assert len(ids(1)["dev"]) == len(ids(1)["test"]) == round(len(every) / 10)
    assert ids(1) == ids(1) != ids(2)


@pytest.mark.parametrize("seed", range(4))
def test_a_fraction_keeps_its_connectives_and_lies_in_a_larger_one(seed):
    def connectives(documents):
        return [d.text[a:b] for d in documents for r in d.relations for a, b in r.connective]

    small, large = (sample_sentences(GOLD, fraction, seed) for fraction in (0.25, 0.5))
    assert small == sample_sentences(GOLD, 0.25, seed) != sample_sentences(GOLD, 0.25, seed + 1)
    assert {*connectives(small)} < {*connectives(large)} < {*connectives(GOLD)}
    assert 0.35 < sum(len(d.text) for d in large) / sum(len(d.text) for d in GOLD) < 0.65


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


def test_reusing_frozen_layers_gives_the_same_states_without_running_them(encoder, tmp_path):
    settings = {"unit": "sentence", "frozen_layers": 1, "encoder_dropout": False}
    recipe = recipe_of(encoder, tmp_path, reuse_frozen=True, **settings)
    trainer = build_trainer(recipe, load_corpora(recipe))
    model, calls = trainer.objective.model, []
    batch = collate(model, [trainer.mixture[index] for index in range(6)])
    ids, mask = batch["input_ids"], batch["attention_mask"]
    plain = model.run_encoder(ids, mask)
    model.encode(ids.flip(0), mask.flip(0))
    model.stock.base_model.encoder.layer[0].register_forward_hook(lambda *_: calls.append(1))
    assert torch.allclose(model.encode(ids, mask)[mask.bool()], plain[mask.bool()], atol=1e-5)
    assert not calls


def test_patience_stops_a_run_and_it_stays_stopped(encoder, tmp_path, monkeypatch):
    scores = iter([0.1, 0.5, 0.4, 0.5, 0.9])

    def headline_of(_):
        return {"connectives": next(scores)}

    monkeypatch.setattr("hf_discourse.training.trainer.headline", headline_of)
    corpora = [own_corpus(tmp_path / "a", GOLD[:1], [replace(GOLD[1], id="dev")])]
    steps = {"eval_strategy": "steps", "save_strategy": "steps", "eval_steps": 1, "max_steps": 9}
    recipe = recipe_of(encoder, tmp_path, unit="sentence", corpora=corpora, patience=2, **steps)
    for _ in range(2):
        state = fit(recipe, load_corpora(recipe)).state
        assert (state.global_step, state.best_global_step) == (4, 2)
        monkeypatch.setattr(
            DiscourseTrainer, "compute_loss", lambda *_, **__: pytest.fail("a step")
        )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"unit": "sentence", "heads": {"type": 1}}, "trains no head but connective"),
        ({"corpora": [{"name": "sample", "random_split": True}]}, "needs unit: passage"),
        ({"corpora": [{"name": "sample", "fraction": 25}]}, "fraction"),
        ({"reuse_frozen": True}, "needs frozen_layers"),
        ({"tagger": "lstm"}, "bilstm"),
    ],
)
def test_settings_that_do_not_fit_are_refused(encoder, tmp_path, changes, message):
    with pytest.raises(DiscourseError, match=message):
        recipe_of(encoder, tmp_path, **changes)
