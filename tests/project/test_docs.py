import json

import pytest
import regex

from hf_discourse import DiscourseError
from hf_discourse.evaluation.figures import headline
from hf_discourse.storage.model_files import BUNDLED_MODELS, DEFAULT_MODEL
from tables import filled, refresh_pages

from support import ROOT

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
}
README = PAGES[ROOT / "README.md"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)


@each_page
def test_the_tables_are_those_of_the_result_files(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert filled(PAGES[page]) == PAGES[page], "run scripts/tables.py"


def test_every_open_grid_has_its_table_and_all_its_runs():
    page = PAGES[ROOT / "docs" / "study-results.md"]
    grids = list((ROOT / "recipes" / "studies" / "open").glob("*.yaml"))
    assert grids and all(f"<!-- table: {path.relative_to(ROOT)} " in page for path in grids)
    assert "not run" not in page


def test_the_published_figures_are_the_result_files():
    metrics = BUNDLED_MODELS[DEFAULT_MODEL] / "metrics.json"
    scores = json.loads(metrics.read_text(encoding="utf-8"))["scores"]["test"]
    page = PAGES[ROOT / "docs" / "accuracy.md"]
    for name in scores.keys() - {"checklist", "luna"}:
        first, second = (f"{100 * value:.1f}" for value in [*headline(scores[name]).values()][:2])
        assert f"{first} {'/' if name.startswith('bank') else '|'} {second}" in page
    assert f"GDTB | {100 * scores['gdtb']['connectives']['f1']:.1f} (" in README


def test_a_stale_table_is_rewritten_and_an_unknown_one_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results").mkdir()
    scores = {"corpora": {"a": {"stock": {"f1": 0.5}, "crf": {"f1": 0.6}}}}
    (tmp_path / "results" / "stock_pipeline.json").write_text(json.dumps(scores))
    page = tmp_path / "README.md"
    page.write_text("Before\n<!-- table: stock pipeline -->\nstale\n<!-- end -->\nAfter\n")
    assert len(refresh_pages()) == 1 and refresh_pages() == []
    assert page.read_text().endswith("|\n| a | 50.0 | -10.0 |\n<!-- end -->\nAfter\n")
    with pytest.raises(DiscourseError, match="unknown table"):
        filled("<!-- table: nothing -->\n<!-- end -->")


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for target, heading in regex.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if heading:
            titles = regex.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            slugs = [regex.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
            assert heading in slugs, f"{target}#{heading}"
