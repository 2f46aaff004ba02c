import json
from dataclasses import replace

import pytest

from hf_discourse import DiscourseError, Document, Parser, load_corpus
from hf_discourse.corpora.bank.origins import LANGUAGES
from hf_discourse.corpora.bank.records import LABELS, read_records
from hf_discourse.corpora.corpus import Corpus, Origin
from hf_discourse.parsing.backends import Placement, place
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.recipe_corpora import load_corpora
from hf_discourse.training.run import build_trainer
from hf_discourse.training.teacher_parses import TeacherParses

from support import BECAUSE, GOLD, tiny_recipe, train_tiny, write


def without_relations(folder, *layers):
    records = (Document(d.id, d.text, layers=frozenset(layers)).to_dict() for d in GOLD)
    return write(folder / "texts.jsonl", list(map(json.dumps, records)))


def test_a_student_learns_from_its_teacher_without_any_label(encoder, checkpoint, tmp_path):
    texts = without_relations(tmp_path)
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


def test_soft_tags_teach_connectives_that_no_label_marks(encoder, checkpoint, tmp_path):
    texts = without_relations(tmp_path, "senses")
    changes = {"teacher": str(checkpoint), "corpora": [str(texts)], "soft_tags": 1}
    recipe = read_recipe(tiny_recipe(encoder, tmp_path / "untaught", **changes))
    untaught = Parser(build_trainer(recipe, load_corpora(recipe)).objective.model)
    folder = train_tiny(encoder, tmp_path / "student", max_steps=150, **changes)
    before, after = (
        parser.engine.score(GOLD)["connectives"]["f1"]
        for parser in (untaught, Parser.from_pretrained(folder, backend="torch-float32"))
    )
    assert after > max(0.7, before + 0.15)


def test_a_text_is_parsed_once_and_is_not_kept(checkpoint, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DISCOURSE_CACHE", str(tmp_path))
    teacher, given = (
        place(checkpoint, None, "onnx", None),
        [Document("a", BECAUSE, layers=frozenset()), GOLD[0]],
    )
    parsed, gold = TeacherParses(teacher, []).labelled(given)
    assert parsed.relations == Parser(teacher.load()).parse(BECAUSE).relations != ()
    assert gold is GOLD[0]
    (kept,) = tmp_path.glob("parses-*/*.json")
    assert "pitch" not in kept.read_text(encoding="utf-8")
    monkeypatch.delattr(Placement, "load")
    assert TeacherParses(teacher, []).labelled(given) == [parsed, gold]


def test_texts_are_dealt_the_conventions_of_their_own_language(encoder, tmp_path):
    folder = train_tiny(encoder, tmp_path / "teacher", conventions=["bank", "gdtb"])
    english = Corpus("mine", Origin("", "en"), {"train": [replace(GOLD[0], convention="gdtb")]})
    parses = TeacherParses(place(folder, None, "onnx", None), [english])
    for language, wanted in (("en", {"bank", "gdtb"}), ("tr", {"bank"})):
        meta = {"language": language}
        texts = [Document("a", f"{n} {BECAUSE}", layers=frozenset(), meta=meta) for n in range(12)]
        assert {document.convention for document in parses.labelled(texts)} == wanted


def test_a_recipe_names_the_convention_in_which_texts_are_parsed(encoder, tmp_path):
    teacher = train_tiny(encoder, tmp_path / "teacher", conventions=["bank", "gdtb"])
    texts = without_relations(tmp_path)
    changes = {"teacher": str(teacher), "corpora": [{"name": str(texts), "convention": "gdtb"}]}
    recipe = read_recipe(tiny_recipe(encoder, tmp_path / "student", **changes))
    packs = build_trainer(recipe, load_corpora(recipe)).mixture
    items = [item for pack in packs for item in (pack if isinstance(pack, list) else [pack])]
    assert {example.document.convention for example, _ in items} == {"gdtb"}


def test_a_teacher_that_cannot_teach_is_refused(encoder, checkpoint, tmp_path):
    passages = train_tiny(encoder, tmp_path / "passages", unit="passage")
    for changes, need in (
        ({"teacher": str(passages)}, "must read windows"),
        ({"teacher": str(checkpoint), "heads": {"connective": 1}}, "give weights"),
        ({"soft_tags": 1}, "soft_tags needs a teacher"),
    ):
        with pytest.raises(DiscourseError, match=need):
            train_tiny(encoder, tmp_path / "bad", **changes)


def test_the_unlabelled_texts_hold_no_dev_or_test_document(corpora):
    texts = load_corpus("bank-texts", corpora)["train"]
    assert {document.meta["language"] for document in texts} == set(LANGUAGES)
    parts = {document.id.rpartition(":")[0] for document in texts}
    real = [record for record in read_records(LABELS, "bank-*/*") if "text" not in record]
    held = {
        f"{r['source']}/{r['file']}:{r['part']}" in parts for r in real if r["split"] != "train"
    }
    assert held == {False} and len(parts) > 1000


@pytest.mark.parametrize(("script", "own", "other"), [("hans", *"为為"), ("hant", *"為为")])
def test_the_chinese_texts_come_in_one_script(corpora, script, own, other):
    texts = load_corpus(f"bank-texts-zh-{script}", corpora)["train"]
    assert {document.meta["language"] for document in texts} == {"zh"}
    for source in ("cmrc2018", "transcripts"):  # as published, one is in each script
        text = "".join(document.text for document in texts if document.id.startswith(source))
        assert f"因{own}" in text and f"因{other}" not in text
