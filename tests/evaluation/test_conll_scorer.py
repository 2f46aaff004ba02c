import json

import pytest

from hf_discourse.evaluation.conll_exact import exact_figures, figures
from hf_discourse.evaluation.conll_partial import partial_figures
from hf_discourse.evaluation.connective_heads import head_positions
from hf_discourse.formats.conll.rows import Part, Row

from conll_files import chinese_folder, conll_folder, json_lines, records_of

AND, BUT, REASON = "Expansion.Conjunction", "Comparison.Contrast", "Contingency.Cause.Reason"


def row(arg1, arg2, *senses, connective=(), words=""):
    parts = Part(tuple(range(*arg1))), Part(tuple(range(*arg2))), Part(connective, words=words)
    return Row("a", "Explicit" if connective else "Implicit", senses or (AND,), *parts)


def counts(report):
    return report["correct"], report["predicted"], report["gold"]


@pytest.mark.parametrize(
    ("connective", "places"),
    [
        ("Two weeks after", [2]),
        ("largely as a result", [1, 2, 3]),
        ("if only", [0]),
        ("If then", [0, 1]),
        ("a day or two before", [4]),
        ("in stark contrast", [0, 2]),
        ("虽然 但是", [0, 1]),
    ],
)
def test_a_head_is_the_connective_without_its_modifiers(connective, places):
    assert head_positions(connective) == places


@pytest.mark.parametrize(
    ("tokens", "correct"), [((7,), 1), ((5, 6, 7), 1), ((5, 6), 0), ((7, 8), 0)]
)
def test_a_connective_must_hold_the_head_and_nothing_outside(tokens, correct):
    gold = row((0, 5), (8, 12), connective=(5, 6, 7), words="two weeks after")
    found = row((0, 5), (8, 12), connective=tokens)
    assert counts(exact_figures([gold], [found, found])["connective"]) == (correct, 2, 1)


def test_overall_is_the_official_figure_with_a_strict_one_beside_it():
    gold = [
        row((0, 2), (2, 4), AND, REASON),
        row((4, 6), (6, 8), BUT),
        row((8, 10), (10, 12), "Expansion"),
        row((12, 14), (14, 16), BUT),
    ]
    predicted = [
        row((0, 2), (2, 4), REASON),  # right, through a sense that is nobody's first
        row((4, 6), (6, 8), BUT),
        row((4, 6), (6, 8), AND),  # the last of two is judged
        row((8, 10), (10, 12), AND),  # skipped with its gold
        row((12, 14), (14, 17), AND),
        row((20, 22), (22, 24), REASON),  # wrong, and officially correct
    ]
    report = exact_figures(gold, predicted)
    assert counts(report["overall"]) == (2, 3, 3) and report["overall"]["ignored"] == 0
    assert counts(strict := report["overall_strict"]) == (1, 3, 3) and strict["ignored"] == 1
    assert [counts(report[name])[0] for name in ("arg1", "arg2", "both")] == [4, 3, 3]


def test_empty_sides_and_exact_halves_are_as_the_official_scorer_has_them():
    assert [figures(0, 0, 3)[key] for key in ("precision", "recall", "f1")] == [1, 0, 0]
    assert figures(0, 0, 0)["f1"] == 1
    assert (figures(1, 32, 32)["f1"], figures(1, 32, 32, halves_up=True)["f1"]) == (0.0312, 0.0313)


def test_partial_figures():
    gold = [row((0, 10), (10, 20)), row((20, 30), (30, 40), BUT), row((40, 41), (41, 50))]
    predicted = [row((2, 10), (10, 20)), row((25, 30), (30, 40), AND), row((40, 41), (41, 50))]
    assert {name: counts(each) for name, each in partial_figures(gold, predicted).items()} == {
        "arg1": (1, 3, 3),
        "arg2": (3, 3, 3),
        "concatenated": (4, 6, 6),
        "both": (1, 2, 2),
        "overall": (1, 3, 3),
    }


def test_partial_alignment_is_the_best_and_not_the_first():
    gold = [row((2, 12), (50, 60)), row((0, 8), (50, 60))]
    predicted = [row((1, 11), (50, 60)), row((5, 14), (50, 60))]
    assert partial_figures(gold, predicted)["arg1"]["correct"] == 2


@pytest.mark.parametrize("make", [conll_folder, chinese_folder])
def test_the_command_scores_three_groups(make, cli, tmp_path):
    gold = make(tmp_path) / "relations.json"
    rows = [each | {"Type": "Implicit", "Sense": each["Sense"][:1]} for each in records_of(gold)]
    system = json_lines(tmp_path / "output.json", rows)
    report = json.loads(cli("score", gold, system, "--json").out)
    assert [report[group]["both"]["f1"] for group in report] == [1, 0, 0.6667]
    assert report["non_explicit"]["overall_strict"]["ignored"] == len(rows) // 2
    for flags, perfect in (((), 54), (("--partial",), 45)):
        result = cli("score", tmp_path, system, "--sense-only", *flags)
        assert result.out.count("1.0000") == perfect and not result.err
    json_lines(system, rows[1:])
    cli("score", gold, system, "--sense-only").refused("no row for the gold relation with ID 70")
    cli("score", gold, tmp_path / "relations-no-senses.json").refused(":1: has no sense")
    cli("score", gold, tmp_path / "parses.json").refused("parses.json:1:", "DocID")
