import pytest

from hf_discourse import Document, Relation
from hf_discourse.core.older_senses import CONLL_SENSES, to_conll
from hf_discourse.core.senses import LEVEL1, LEVEL2, LEVEL3, to_level3, to_pdtb, to_pdtb_senses
from hf_discourse.evaluation.implicit_ways import score_implicit_ways
from hf_discourse.evaluation.printing import print_report


def scores(*cases, type="Implicit"):
    """Each case is the gold labels, then the predicted sense."""
    gold = [Relation(type, senses=to_pdtb_senses(c[:-1]), source_senses=c[:-1]) for c in cases]
    answers = [case[-1] and Relation(type, senses=case[-1:]) for case in cases]
    return score_implicit_ways([Document("a", "", tuple(gold))], [answers])


def test_any_listed_gold_sense_is_right_and_other_relations_are_left_out(capsys):
    report = scores(
        ("Expansion.Conjunction", "Contingency.Cause.Result", "Contingency.Cause"),
        ("Expansion.Conjunction", "Contingency.Cause"),
        ("Comparison.Similarity", "Expansion.Conjunction", "Expansion.Conjunction"),
        ("Expansion.Manner", None),
        ("Expansion.Exception", "Expansion.Exception"),
    )
    way = report["implicit_14way"]
    assert (way["count"], way["accuracy"], len(way["senses"])) == (4, 0.5, 3)
    assert way["macro_f1"] == pytest.approx((2 / 3 + 2 / 3 + 0) / 3)
    assert report["implicit_4way"]["accuracy"] == 0.6
    print_report(report)
    assert "14-way 50.0 44.4 4 3" in " ".join(capsys.readouterr().out.split())
    assert scores(("Contingency.Cause", "Contingency.Cause"), type="Explicit") == {}


def test_eleven_way_is_judged_by_pdtb2s_own_labels():
    way = scores(
        ("Expansion.List", "Expansion.Conjunction"),
        ("Expansion.Restatement.Specification", "Expansion.Equivalence"),
        ("Contingency.Pragmatic cause.Justification", "Contingency.Cause+Belief"),
        ("Temporal.Synchrony", "Temporal.Synchronous"),
        ("Comparison.Pragmatic contrast", "Comparison.Contrast"),
    )["implicit_11way"]
    assert (way["count"], way["accuracy"]) == (4, 0.75)
    assert way["senses"]["Expansion.List"]["recall"] == 0


@pytest.mark.parametrize("language", CONLL_SENSES)
def test_every_sense_has_a_conll_label_and_those_survive_the_round_trip(language):
    for sense in LEVEL1 + LEVEL2:
        for level3 in (None, *LEVEL3.get(sense, ())):
            assert to_conll(sense, level3, language) in CONLL_SENSES[language]
    for label in CONLL_SENSES[language] - {"EntRel", "Progression"}:
        assert to_conll(to_pdtb(label), to_level3(label), language) == label
