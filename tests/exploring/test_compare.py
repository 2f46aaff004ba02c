import json
import random
import re
from collections import Counter

import pytest
from sklearn.metrics import cohen_kappa_score

from hf_discourse import load_corpus
from hf_discourse.evaluation.document_scorer import score_parses
from hf_discourse.exploring.agreement import kappa
from hf_discourse.formats.jsonl import from_record


@pytest.fixture
def pair(saved, record):
    a = (record("1", "A [but] b. C [so] d. E and f."), record("2", "G [yet] h."))
    b = record("1", "A [but] b. C [so|Contingency.Cause] d. E [and] f.", None, checked=True)
    return saved(*a, record("3", "I."), name="a.jsonl"), saved(a[1], b, name="b.jsonl")


def test_figures_and_disagreements_in_any_order_of_documents(cli, table, pair):
    report = json.loads(cli("compare", *pair, "--all", "--json").out)
    assert report["connectives"] == {"f1": 6 / 7, "a": 3, "b": 4, "both": 3}
    assert report["relations"]["f1"] == 4 / 7 and report["type"]["kappa"] is None
    assert report["level1"] == {"kappa": 0, "pairs": 3, "same": 2}
    rows = table("compare", *pair)
    assert [(row["differs"], row["connective_b"]) for row in rows] == [
        ("sense", "so"),
        ("only in B", "and"),
    ]
    printed = cli("compare", *pair).out
    assert "only in A: 1 (3)" in printed and "the checked ones of 2" in printed


def test_filters_keep_a_pair_that_either_side_matches(cli, table, pair):
    assert [row["differs"] for row in table("compare", *pair, "--sense", "Cause")] == ["sense"]
    assert json.loads(cli("compare", *pair, "--checked", "--json").out)["documents"] == 1


def compared(cli, *words):
    report = json.loads(cli("compare", *words, "--json").out)
    return report["documents"], report["disagreements"]


def test_only_checked_documents_are_compared_wherever_they_stand(cli, table, saved, record):
    a = saved(*(record(str(n), "A [so] b.", meta={"n": n}) for n in range(3)), name="a.jsonl")
    b = saved(*(record(str(n), "A so b.", checked=n == 1) for n in range(3)), name="b.jsonl")
    assert compared(cli, a, b) == compared(cli, b, a) == (1, 1)
    assert [row["document"] for row in table("compare", a, b)] == ["1"]
    for words, listed in (([], ["1"]), (["--all"], ["0", "1", "2"])):
        assert re.findall(r"(?m)^(\d): only in A$", cli("compare", a, b, *words).out) == listed
    assert compared(cli, a, b, "--all") == (3, 3)
    cli("compare", a, b, "--where", "n=0").refused("is checked", "--all")
    cli("compare", a, a, "--checked").refused("is checked")


@pytest.mark.parametrize("score", [0.9, None])
def test_of_an_edited_copy_only_the_edited_documents_are_compared(cli, saved, record, score):
    records = [record(str(n), "A [so] b. C [but] d.", score) for n in range(5)]
    original = saved(*records, name="a.jsonl")
    assert compared(cli, original, original) == (5, 0)
    records[1]["relations"][0] |= {"senses": ["Temporal"], "score": None, "edited": True}
    del records[3]["relations"][0]
    copy = saved(*records)
    assert compared(cli, original, copy) == compared(cli, copy, original) == (2, 2)
    assert compared(cli, original, copy, "--all") == (5, 2)


def test_two_parses_are_compared_whole_though_they_agree_on_some_documents(cli, saved, record):
    a = saved(*(record(str(n), "A [so] b.", 0.9) for n in range(3)), name="a.jsonl")
    b = saved(*(record(str(n), "A [so] b.", 0.8 if n == 2 else 0.9) for n in range(3)))
    assert compared(cli, a, b) == (3, 0)


def test_different_texts_are_refused_by_id(cli, pair, saved, record, tmp_path):
    other = saved(record("2", "G [yet] i."))
    cli("compare", pair[0], other, "-o", tmp_path / "d.csv").refused("2: its text differs")
    assert not (tmp_path / "d.csv").exists()
    cli("compare", pair[0], saved(record("9", "Z."))).refused("same id", "has 9")


def test_a_shortened_path_and_tidied_line_ends_are_the_same_document(cli, saved, record):
    a = saved(record("/texts/a.txt", "\ufeffZ. A\r\nb [so] c."), name="a.jsonl")
    report = json.loads(cli("compare", a, saved(record("a", "Z. A\nb [so] c.")), "--json").out)
    assert (report["relations"]["f1"], report["disagreements"]) == (1, 0)


def test_f1_is_that_of_evaluate_and_kappa_that_of_scikit_learn(cli, saved):
    chance, gold = random.Random(0), load_corpus("sample")["train"]
    records = [document.to_dict() for document in gold]
    for record in records:
        record["relations"] = [r for r in record["relations"] if chance.random() < 0.9]
        for relation in record["relations"]:
            relation["arg2"][-1][1] += chance.choice([0, 0, 1, -1])
            if relation["senses"] and chance.random() < 0.3:
                relation |= {"senses": ["Temporal.Synchronous"], "level3": None}
    ours = json.loads(cli("compare", "sample", saved(*records), "--json").out)
    theirs = score_parses(gold, list(map(from_record, records)))
    theirs["arguments"] = theirs["arguments_exact"]
    for name in ("connectives", "arguments", "relations"):
        assert ours[name]["f1"] == theirs[name]["f1"] < 1
    a, b = ([chance.choice("xxyz") for _ in range(50)] for _ in range(2))
    assert kappa(Counter(zip(a, b, strict=True))) == pytest.approx(cohen_kappa_score(a, b))
