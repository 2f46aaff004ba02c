import json

import pytest

from support import rels_file, token_file


def test_score_compares_files_of_either_spelling(cli, tmp_path):
    gold, found = tmp_path / "gold.tok", tmp_path / "found.tok"
    gold.write_text(token_file({"d": "a so/B b as/B if/I c", "hidden": "__ __/B"}))
    found.write_text(token_file({"d": "a/B so/B b as/B if c", "hidden": "__ __"}, old=True))
    report = json.loads(cli("score", gold, found, "--json").out)
    assert (report["precision"], report["recall"], report["f1"]) == (1 / 3, 0.5, 0.4)
    assert report["masked_documents"] == 1
    found.write_text(token_file({"d": "a so/B x as/B if/I c"}))
    cli("score", gold, found).refused("found.tok:4", "'x'")


def test_score_gives_rels_accuracy(cli, tmp_path):
    for name, labels in (("gold", ["causal", "mode"]), ("found", ["causal", "query"])):
        rows = [("d", "1", "2", "1<2", "_", "_", label) for label in labels]
        (tmp_path / f"{name}.rels").write_text(rels_file(rows))
    result = cli("score", tmp_path / "gold.rels", tmp_path / "found.rels", "--json")
    assert json.loads(result.out)["accuracy"] == 0.5


def test_score_reproduces_the_shared_tasks_scorer(corpora, cli):
    folder = corpora.parent / "scoring"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        report = json.loads(cli("score", folder / expected["gold"], folder / name, "--json").out)
        assert report["f1"] == pytest.approx(expected["f_score"])
        assert report["precision"] == pytest.approx(expected["precision"])
