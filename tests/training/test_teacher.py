import json

import pytest

from hf_discourse import DiscourseError, Document, Parser, load_corpus
from hf_discourse.corpora.bank.records import LABELS, read_records
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.recipe_corpora import load_corpora
from hf_discourse.training.run import build_trainer

from support import GOLD, tiny_recipe, train_tiny, write


def test_a_student_learns_from_its_teacher_without_any_label(encoder, checkpoint, tmp_path):
    bare = [Document(d.id, d.text, layers=frozenset()).to_dict() for d in GOLD]
    texts = write(tmp_path / "texts.jsonl", list(map(json.dumps, bare)))
    changes = {"teacher": str(checkpoint), "corpora": [str(texts)]}
    recipe = read_recipe(tiny_recipe(encoder, tmp_path / "untaught", **changes))
    untaught = Parser(build_trainer(recipe, load_corpora(recipe)).objective.model)
    folder = train_tiny(encoder, tmp_path / "student", max_steps=150, **changes)
    before, after = (
        parser.engine.score(GOLD)
        for parser in (untaught, Parser.from_pretrained(folder, backend="torch-float32"))
    )
    assert after["connectives"]["f1"] > 0.7
    assert after["relations"]["f1"] > before["relations"]["f1"] + 0.15
    corpora = json.loads((folder / "metrics.json").read_text(encoding="utf-8"))["corpora"]
    assert list(corpora) == ["sample", "texts"]


def test_a_teacher_that_cannot_teach_is_refused(encoder, checkpoint, tmp_path):
    passages = train_tiny(encoder, tmp_path / "passages", unit="passage")
    for changes, need in (
        ({"teacher": str(passages)}, "must read windows"),
        ({"teacher": str(checkpoint), "heads": {"connective": 1}}, "give weights"),
        ({"teacher": str(checkpoint), "init_from": "bundled"}, "without init_from"),
    ):
        with pytest.raises(DiscourseError, match=need):
            train_tiny(encoder, tmp_path / "bad", **changes)


def test_the_unlabelled_texts_hold_no_dev_or_test_document(corpora):
    parts = {d.id.rpartition(":")[0] for d in load_corpus("bank-texts", corpora)["train"]}
    real = [record for record in read_records(LABELS, "bank-*/*") if "text" not in record]
    held = {
        f"{r['source']}/{r['file']}:{r['part']}" in parts for r in real if r["split"] != "train"
    }
    assert held == {False} and len(parts) > 1000
