"""A tiny model taught the same texts under two conventions."""

import json
from dataclasses import replace

import pytest
from transformers import pipeline

from hf_discourse import DiscourseError, Document, Parser, Relation
from hf_discourse.publishing.models import export_model

from support import own_corpus, texts, train_tiny

BECAUSE = "The bus left because the bell rang."
OPENING = "But the children ran outside."
CHINESE = "因为下雨，比赛取消了。"
CAUSE = ("Contingency.Cause",)


def documents(inside):
    arg2 = ((13 if inside else 21, 34),)
    cause = Relation("Explicit", ((13, 20),), ((0, 12),), arg2, CAUSE, level3="Reason")
    but = Relation("Explicit", ((0, 3),), (), ((4, 28),), ("Comparison.Concession",))
    chinese = Relation("Explicit", ((0, 2),), ((5, 10),), ((2, 4),), CAUSE, level3="Result")
    return [
        Document("a", BECAUSE, (cause,)),
        Document("b", OPENING, unattached=(replace(but, level3="Arg2-as-denier"),)),
        Document("c", CHINESE, (chinese,)),
        Document(
            "d", "It rained. We left.", (Relation("Implicit", (), ((0, 9),), ((11, 18),), CAUSE),)
        ),
    ]


@pytest.fixture(scope="module")
def folder(encoder, tmp_path_factory):
    root = tmp_path_factory.mktemp("conventions")
    corpora = [
        {"name": own_corpus(root / name, documents(inside), documents(inside)), "convention": name}
        for name, inside in (("cut", False), ("kept", True))
    ]
    options = {"conventions": ["cut", "kept"], "variation": 0.05, "max_steps": 220}
    return train_tiny(encoder, root / "run", corpora=corpora, **options)


@pytest.fixture(scope="module")
def taught(folder):
    return Parser.from_pretrained(folder, backend="torch-float32")


def test_the_convention_decides_whether_a_connective_stays_inside(taught):
    cut, kept = (taught.parse(BECAUSE, convention=name) for name in (None, "kept"))
    assert [texts(r) for r in cut.relations] == [("because", "The bus left", "the bell rang")]
    assert [r.arg2_text for r in kept.relations] == ["because the bell rang"]
    assert (cut.convention, kept.to_dict()["convention"]) == (None, "kept")
    with pytest.raises(DiscourseError, match="no convention 'gdtb'; it has cut, kept"):
        taught.parse(BECAUSE, convention="gdtb")


def test_each_corpus_is_scored_under_its_own_convention(folder):
    scores = json.loads((folder / "metrics.json").read_text(encoding="utf-8"))["scores"]["dev"]
    assert [report["relations"]["f1"] for report in scores.values()] == [1, 1]


def test_level_3_and_the_scores(taught):
    first, second = (taught.parse(text).relations[0] for text in (BECAUSE, CHINESE))
    assert (first.level3, second.level3) == ("Reason", "Result")
    assert 0.5 < first.score <= first.connective_score <= 1
    assert taught.parse(BECAUSE, min_score=first.score).relations == (first,)
    with pytest.raises(DiscourseError, match="from 0 to 1"):
        taught.parse(BECAUSE, min_score=80)


@pytest.mark.parametrize("format", ["table", "jsonl", "csv", "html"])
def test_a_connective_with_no_arg1_is_kept_and_shown(taught, folder, cli, format):
    document = taught.parse(OPENING)
    assert not document.relations
    assert [texts(r) for r in document.unattached] == [("But", "", "the children ran outside")]
    shown = cli("parse", "--model", folder, "--text", OPENING, "--format", format)
    assert "Arg2-as-denier" in shown.out or (format == "html" and "Concession" in shown.out)


def test_no_argument_runs_over_a_line(taught, folder, cli):
    text = "The bus\nleft because the bell\nrang."
    words = ("parse", "--model", folder, "--text", text, "--format", "jsonl")
    assert "\n" in taught.parse(text).relations[0].arg2_text
    (record,) = cli(*words, "--lines", "break").records
    spans = [s for r in record["relations"] + record.get("unattached", []) for s in r["arg2"]]
    assert spans and all("\n" not in text[start:end] for start, end in spans)
    assert cli(*words, "--min-score", "1").records[0]["relations"] == []


def test_an_export_can_tag_senses(folder, taught, tmp_path):
    export_model(tmp_path / "senses", folder, sense_tags=True)
    tag = pipeline("token-classification", str(tmp_path / "senses"), aggregation_strategy="simple")
    found = [(BECAUSE[s["start"] : s["end"]].strip(), s["entity_group"]) for s in tag(BECAUSE)]
    assert found == [("because", "Contingency")]
    reopened = Parser.from_pretrained(tmp_path / "senses", backend="torch-float32")
    assert reopened.parse(BECAUSE) == taught.parse(BECAUSE)


def test_the_convention_decides_whether_an_argument_crosses_a_paragraph(encoder, tmp_path):
    text = "The bus left because the bell rang.\n\nThe gate shut."

    def corpus(name, end):
        cause = Relation("Explicit", ((13, 20),), ((0, 12),), ((21, end),), CAUSE)
        copies = [Document(str(number), text, (cause,)) for number in range(10)]
        return {"name": own_corpus(tmp_path / name, copies), "convention": name}

    corpora, conventions = [corpus("within", 34), corpus("over", 50)], ["within", "over"]
    run = train_tiny(
        encoder, tmp_path / "run", corpora=corpora, conventions=conventions, max_steps=80
    )
    parser = Parser.from_pretrained(run)
    assert parser.engine.settings.crossing_conventions == ["over"]
    for options, end in (({}, 34), ({"convention": "over"}, 50)):
        (found,) = parser.parse(text, **options).relations
        assert found.arg2 == ((21, end),)
        assert found.level3 is None  # which these corpora never give
    broken = parser.parse(text, convention="over", lines="break").all_relations
    assert broken and all("\n" not in r.arg2_text for r in broken)
