import csv
import json
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import pytest
import regex

from hf_discourse import Document, Relation, load_corpus
from hf_discourse.corpora.corpus import Corpus, Origin
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.evaluation.usage import Phrases, Usage
from hf_discourse.formats.lexicon import Lexicon
from hf_discourse.research.analysis import curves, plots, similarity
from hf_discourse.research.analysis.connectives import FACTORS, group_connectives, score_connectives
from hf_discourse.research.analysis.mistakes import find_mistakes
from hf_discourse.research.analysis.report import Report
from hf_discourse.research.analysis.similarity import pairwise_cosines

from support import ROOT


def tagged(marked):
    """A document whose connectives are in brackets."""
    spans = [
        (match.start() - 2 * index, match.end() - 2 * index - 2)
        for index, match in enumerate(regex.finditer(r"\[.*?\]", marked))
    ]
    text = regex.sub(r"[\[\]]", "", marked)
    return Document("a", text, tuple(Relation("Explicit", (span,)) for span in spans))


def analysed(gold, predicted, training, lexicons):
    found = Predictions({"connective"})
    found.add(tagged(gold), tagged(predicted), [None] * gold.count("["))
    corpus = Corpus("own", Origin("Own", "tr"), {"train": [tagged(training)]})
    return found, score_connectives(found, "tr", corpus, ["Explicit"], lexicons)


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines(True)))


def test_the_three_aggregates_and_the_counts_are_right():
    found, scored = analysed(
        "[İçin] [için] [için] [ama] ve [ya da]",
        "[İçin] [için] için ama [ve] [ya] da",
        "[İÇİN] için [ama] ve ve",
        {"a.txt": Lexicon.of(["için", "ama", "ve"])},
    )
    listed, unlisted, every = group_connectives(scored)
    assert [(c.phrase, c.gold, c.usage) for c in listed.members] == [
        ("için", 3, Usage(1, 1)),
        ("ama", 1, Usage(1, 0)),
        ("ve", 0, Usage(0, 2)),
    ]
    assert (listed.mean_f1, listed.weighted_f1, listed.pooled_f1) == pytest.approx(
        (0.4, 0.6, 4 / 7)
    )
    assert (unlisted.pooled_f1, every.pooled_f1) == (0, found.score()["connectives"]["f1"])
    assert [listed.correlation(factor) for factor in FACTORS] == [None, 1, 1]
    assert [c.usage.entropy for c in listed.members] == [1, 0, 0]
    mistakes = [(m.kind, m.gold, m.predicted) for m in find_mistakes(found, ["Explicit"])]
    assert mistakes == [
        ("missed", "için", ""),
        ("missed", "ama", ""),
        ("boundary", "ya da", "ya"),
        ("spurious", "", "ve"),
    ]


@pytest.mark.parametrize(
    ("text", "language", "lower"),
    [("AYRICA", "tr", "ayrıca"), ("I\u0307çin", "tr", "için"), ("If", "en", "if")],
)
def test_lower_case_follows_the_language(text, language, lower):
    assert Phrases(text, language).at(0, len(text)) == lower


def test_cosines_are_of_each_pair_once():
    vectors = np.array([[2, 0], [0, 3], [1, 1]], dtype=np.float32)
    assert pairwise_cosines(vectors) == pytest.approx([0, 0.5**0.5, 0.5**0.5])


@pytest.mark.parametrize("phrase", ["但是", "$x^$ <b>&"])
def test_a_plot_holds_a_label_as_text(tmp_path, phrase):
    _, scored = analysed(*[f"[{phrase}]"] * 3, {})
    plots.scatter(tmp_path / "a.svg", group_connectives(scored), FACTORS[0])
    assert phrase in [
        text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
    ]


def test_the_curve_over_fractions_averages_the_seeds():
    results = ROOT / "results" / "studies" / "heads.json"
    [points] = curves.by_fraction(results, "chinese-ted").values()
    seeds = [json.loads(results.read_text())["runs"][f"crf.{seed}"] for seed in (1, 2, 3)]
    assert [share for share, _ in points] == [5, 10, 25, 50, 75, 100]
    scores = [seed["test"]["chinese-ted"]["connectives"]["f1"] for seed in seeds]
    assert points[-1][1] == pytest.approx(sum(scores) / 3)


def test_errors_are_as_many_as_the_matrices_hold_off_their_diagonals():
    whole = Relation("Implicit", (), ((0, 2),), ((3, 5),), ("Contingency.Cause",))
    gold = Document("a", "No go", (whole, replace(whole, arg1=()), replace(whole, arg2=())))
    found = Predictions({"type", "implicit_sense"})
    found.add(gold, gold, [replace(whole, senses=("Temporal",)), None, None])
    counted = Counter(mistake.kind for mistake in find_mistakes(found, ["Explicit"]))
    matrices = {task: np.array(found.score()[task]["confusion"]["matrix"]) for task in found.heads}
    assert counted == {task: m.sum() - m.trace() for task, m in matrices.items()}
    assert counted == {"type": 2, "implicit_sense": 3}


def test_the_page_names_an_altlex_on_the_other_side_and_a_logarithmic_axis(open_page, tmp_path):
    so, thus = tagged("It rained, [so] we left and [thus] lost.").relations
    gold = Document("a", "It rained, so we left and thus lost.", (replace(so, type="AltLex"), thus))
    found = Predictions({"connective"})
    found.add(gold, replace(gold, relations=(so, replace(thus, type="AltLex"))), [None, None])
    corpus = Corpus("own", Origin("Own", "en"), {"train": [gold]})
    model = SimpleNamespace(settings=SimpleNamespace(unit="window"))
    with patch.object(similarity, "embed_by_type", return_value={}):
        Report(tmp_path, "model", corpus, "train", corpus, ["Explicit"]).write(model, found)
    page = open_page(tmp_path / "index.html")
    missed, spurious = page.locator("h3 + ul .about").all_text_contents()
    assert missed.endswith("Gold: thus. Predicted: AltLex.")
    assert spurious.endswith("Gold: AltLex. Predicted: so.")
    assert "logarithmic scale" in open_page(tmp_path / "f1_by_count.svg").text_content("svg")


def test_the_report_is_whole_and_keeps_text_as_text(cli, checkpoint, tmp_path):
    hostile = tagged("[=cmd] <script>alert(1)</script>")
    documents = [*load_corpus("sample")["train"], hostile]
    corpus, lexicon = tmp_path / "own_test.jsonl", tmp_path / "words.txt"
    corpus.write_text("".join(json.dumps(d.to_dict()) + "\n" for d in documents))
    lexicon.write_bytes("\ufeffbecause\r\n但是\r\n".encode())
    words = ["analyze", "--corpus", corpus, "--model", checkpoint, "--counts-from", "sample"]
    assert cli(*words, "--lexicon", lexicon, "-o", tmp_path / "out").code == 0
    page = (tmp_path / "out" / "index.html").read_text()
    linked = set(regex.findall(r'(?:src|href)="([^#].*?)"', page))
    assert linked == {path.name for path in (tmp_path / "out").iterdir()} - {"index.html"}
    assert {
        "f1_by_entropy.svg",
        "type_confusion.csv",
        "similarity.svg",
        "loss_by_step.svg",
    } < linked
    assert "<script>" not in page and "&lt;script&gt;" in page and page.count("Cohen's κ") == 3
    table = {row["Connective"]: row for row in rows(tmp_path / "out" / "connectives.csv")}
    assert table["但是"]["Group"] == "in words.txt" and table["'=cmd"]["F1"] == "0.0"
    assert table["'=cmd"]["Precision"] == "" and "Back end: torch-float32" in page
    [error] = [row for row in rows(tmp_path / "out" / "errors.csv") if row["Gold"] == "'=cmd"]
    assert error["Connective"] == "'=cmd" and error["Marked context"].startswith("⟦=cmd⟧ <")
    [place] = regex.findall(r'href="#(errors-\d+)">=cmd<', page)
    assert f'id="{place}"><summary><b>=cmd</b>' in page
    assert int(table["because"]["Uses as a connective"]) > 0

    cli(*words, "-o", tmp_path / "out").refused("already exists")
    cli(*words, "--results", tmp_path, "-o", tmp_path / "b").refused("no runs on two fractions")
    cli(*words, "--lexicon", tmp_path / "no.xml", "-o", tmp_path / "b").refused("no.xml")
    assert cli(*words, "--examples", 0, "-o", tmp_path / "b").code == 0
    assert not any("alert" in path.read_text() for path in (tmp_path / "b").iterdir())
