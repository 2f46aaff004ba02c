import json
from dataclasses import replace

import pytest

from hf_discourse import Document, Relation, load_corpus
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.training.finetuning import divide, verdict
from hf_discourse.training.replay import replay_share, replayed

from support import GOLD, recipe_of, write


def corrected(path, documents):
    return write(path, (json.dumps(document.to_dict()) for document in documents))


def test_only_checked_documents_are_used_and_some_are_held_out(tmp_path):
    one = GOLD[0]
    documents = [replace(one, id=str(i), text=one.text + "!" * i, checked=i < 5) for i in range(8)]
    training, held_out = divide(load_corpus(corrected(tmp_path / "mine.jsonl", documents)))
    assert len(held_out) == 1 and sorted(d.id for d in training + held_out) == list("01234")


@pytest.mark.parametrize(
    ("count", "after", "words"),
    [(30, 0.9, "too little to tell"), (400, 0.4, "no better"), (100, 0.45, "within chance")],
)
def test_the_verdict_is_plain(count, after, words):
    report = {"before": {"relations": 0.4}, "after": {"relations": after}}
    assert words in verdict(report | {"held_out_relations": count})


def test_it_trains_reports_and_does_not_train_twice(cli, checkpoint, parser, tmp_path):
    text = "We stayed at home because it rained."
    relation = Relation("Explicit", ((18, 25),), ((0, 17),), ((26, 35),), ("Contingency.Cause",))
    documents = [Document(f"pupil-{i}", text + " Yes." * i, (relation,)) for i in range(5)]
    words = ("finetune", corrected(tmp_path / "mine.jsonl", documents), "-o", tmp_path / "new")
    first = cli(*words, "--model", checkpoint)
    assert first.code == 0 and "4 documents, and holding out 1 document." in first.err
    assert "Before" in first.out and "too little to tell" in first.out
    before, after = parser.engine.model.heads, load_model(tmp_path / "new").heads
    assert 0 < (before.connective.weight - after.connective.weight).abs().max() < 0.01
    saved = b"".join(path.read_bytes() for path in (tmp_path / "new").rglob("*") if path.is_file())
    for private in (text, "pupil-", "mine.", tmp_path, checkpoint.parent):
        assert str(private).encode() not in saved
    assert "train_runtime" not in first.out and "it/s" not in first.err
    assert "already holds this run" in cli(*words, "--model", checkpoint).err
    corrected(tmp_path / "mine.jsonl", documents[1:])
    cli(*words, "--model", checkpoint).refused("holds another run")
    corrected(tmp_path / "mine.jsonl", [Document("a", text)])
    cli(*words, "--model", checkpoint).refused("no relation to train on")


def test_a_small_corpus_is_joined_by_as_much_replayed_text(encoder, parser, tmp_path):
    own = [(GOLD[:1], 1.0)]
    recipe = recipe_of(encoder, tmp_path, init_from="earlier")
    ((documents, weight),) = replayed(parser.engine.model, recipe, own)
    assert weight * sum(len(d.text) for d in documents) == pytest.approx(len(GOLD[0].text))
    assert all(r.score is not None for d in documents for r in d.relations)
    assert replay_share(recipe, [(GOLD * 200, 1.0)]) == 0
    assert replay_share(recipe_of(encoder, tmp_path), own) == 0
