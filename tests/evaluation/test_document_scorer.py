import json
from collections import Counter
from dataclasses import replace

import pytest
from sklearn import metrics

from hf_discourse import Document, Relation
from hf_discourse.evaluation.document_scorer import score_labels, score_parses
from hf_discourse.evaluation.metrics import classification

TEXT = "If it rains hard, then we stay at home."
GOLD = Relation("Explicit", ((0, 2), (18, 22)), ((23, 38),), ((3, 16),), ("Contingency.Condition",))


def scores(*predicted):
    return score_parses([Document("a", TEXT, (GOLD,))], [Document("a", TEXT, predicted)])


def test_each_part_of_a_connective_counts_apart():
    report = scores(replace(GOLD, connective=((0, 2),)))["connectives"]
    assert (report["precision"], report["recall"]) == (1, 0.5)


@pytest.mark.parametrize(
    ("change", "whole", "exact", "partial"),
    [
        ({}, 1, 1, 1),
        ({"arg1": ((23, 39),)}, 1, 1, 1),
        ({"senses": ("Contingency.Cause",)}, 1, 1, 1),
        ({"senses": ("Temporal.Synchronous",)}, 0, 1, 1),
        ({"type": "AltLex"}, 0, 1, 1),
        ({"arg2": ((3, 11),)}, 0, 0, 1),
        ({"arg2": ((3, 5),)}, 0, 0, 0),
        ({"arg1": GOLD.arg2, "arg2": GOLD.arg1}, 0, 0, 0),
    ],
)
def test_what_makes_a_relation_right(change, whole, exact, partial):
    report = scores(replace(GOLD, **change))
    names = ("relations", "arguments_exact", "arguments_partial")
    assert [report[name]["f1"] for name in names] == [whole, exact, partial]


def test_a_doubled_relation_is_right_only_once():
    assert scores(GOLD, GOLD)["relations"]["by_type"]["Explicit"]["precision"] == 0.5


def test_a_relation_in_no_window_is_a_miss():
    report = score_labels([Document("a", TEXT, (GOLD, GOLD))], [[GOLD, None]], ["type"])
    assert report["type"]["accuracy"] == 0.5 and report["coverage"]["in_no_window"] == 1


def test_class_figures_match_scikit_learn():
    gold, found = list("aaabbbccca"), list("aabbbdccaa")
    report = classification(Counter(zip(gold, found, strict=True)))
    for average in ("macro", "weighted"):
        expected = metrics.f1_score(gold, found, average=average)
        assert report[f"{average}_f1"] == pytest.approx(expected)
    assert report["accuracy"] == 0.7 and report["confusion"]["matrix"][0] == [3, 1, 0, 0]
    assert report["kappa"] == pytest.approx((0.7 - 0.31) / 0.69)


def test_evaluate_prints_tables_or_json(cli, checkpoint):
    words = ("evaluate", "--model", checkpoint, "--corpus", "sample", "--split")
    assert json.loads(cli(*words, "train", "--json").out)["connectives"]["f1"] > 0.9
    assert "kappa" in cli(*words, "dev").out
    cli(*words, "test").refused("no 'test' split")
