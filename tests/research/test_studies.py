import json
import runpy
import sys

import pytest
import regex
import yaml

from hf_discourse import DiscourseError
from hf_discourse.corpora.catalogue import CATALOGUE
from hf_discourse.corpora.folders import by_name_hash
from hf_discourse.research.studies import runs
from hf_discourse.research.studies.driver import Study
from hf_discourse.research.studies.grid import read_grid, row_recipe

from support import ROOT, Result, pipe_row, tiny_recipe, write_pair

STUDIES = ROOT / "recipes" / "studies"


OPEN, LICENSED = (sorted((STUDIES / name).glob("*.yaml")) for name in ("open", "licensed"))


# Long enough that a twentieth of the sentences, or a tenth of the relations, has every label.
PARAGRAPH = "It rained so we left. We ran so we fell. Ann drove. "


TEXT = PARAGRAPH * 8
ROWS = "".join(
    pipe_row(kind, *(f"{at + s[0]}..{at + s[1]}" if s else "" for s in spans), *sense)
    for at in range(0, len(TEXT), len(PARAGRAPH))
    for kind, spans, *sense in (
        ("Explicit", [(10, 12), (0, 9), (13, 20)], "Contingency.Cause"),
        ("Implicit", [(), (13, 20), (22, 39)], "Expansion.Conjunction"),
        ("Explicit", [(29, 31), (22, 28), (32, 39)], "Contingency.Cause"),
        ("EntRel", [(), (22, 39), (41, 50)]),
    )
)


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    """Model-written files in the licensed corpora's layouts."""
    data = tmp_path_factory.mktemp("stand-ins")
    for section in ("02", "03", "22", "23"):
        write_pair(data / "pdtb", TEXT, ROWS, f"{section}/wsj_{section}01")
    by_split = {by_name_hash(f"{number:08}"): number for number in range(60)}
    for name in ("tdb", "cdtb"):
        for number in (*by_split.values(), *range(100, 108)):
            write_pair(data / name, TEXT, ROWS, f"{number:08}.txt")
    for talk in (1927, 1971, 1976, 1978, 2009, 2150):
        write_pair(data / "ted-mdb" / "Turkish", TEXT, ROWS, f"01/talk_{talk}_tr.txt")
    return data


@pytest.fixture
def grid(encoder, stand_ins, tmp_path):
    changes = {"corpora": ["pdtb"], "data_dir": str(stand_ins), "unit": "sentence", "max_steps": 2}
    values = {
        "recipe": tiny_recipe(encoder, tmp_path / "base", **changes).name,
        "runs": str(tmp_path / "runs"),
        "results": str(tmp_path / "results"),
        "figures": ["connectives"],
        "rows": [
            {"name": "Counting", "baseline": True, "published": {"pdtb": {"connectives": 40.2}}},
            {"name": "A|B", "seeds": [1, 2]},
        ],
    }
    (tmp_path / "grid.yaml").write_text(yaml.safe_dump(values))
    return tmp_path / "grid.yaml"


def test_a_grid_does_each_run_once_and_renders_it(grid, tmp_path, monkeypatch):
    assert Study(grid).run(train=False).count("not run") == 2
    table = Study(grid, keep_models=True).run()
    files = sorted((tmp_path / "results").iterdir())
    assert [file.name for file in files] == ["a-b.1.json", "a-b.2.json", "counting.1.json"]
    assert (tmp_path / "runs" / "a-b.1" / "model.safetensors").is_file()
    assert "| Counting | 100.0 [100, 100] *(40.2)* | 0 |" in table
    for file, right in zip(files, (5, 7), strict=False):
        result = json.loads(file.read_text())
        share = right / 10
        scores = {"f1": share, "recall": share, "gold": 10, "predicted": 10}
        file.write_text(json.dumps(result | {"test": {"pdtb": {"connectives": scores}}}))
    monkeypatch.delattr(runs, "run")
    assert r"| A\|B | 60.0 ± 14.1 [" in Study(grid).run()
    with pytest.raises(DiscourseError, match="other settings"):
        Study(grid, overrides=["--max_steps", "3"]).run()


def test_one_file_holds_every_run_and_later_ones_are_added(grid, tmp_path, monkeypatch):
    file = tmp_path / "study.json"
    Study(grid, only=["Counting"], results=file).run()
    table = Study(grid, [1], results=file).run()
    assert list(json.loads(file.read_text())["runs"]) == ["a-b.1", "counting.1"]
    monkeypatch.delattr(runs, "run")
    assert Study(grid, [1], results=file).run() == table and "not run" not in table
    file.write_text('{"runs": []}')
    with pytest.raises(DiscourseError, match="is not as"):
        Study(grid, results=file).run()


def test_a_dev_run_scores_no_test_data(grid, tmp_path):
    Study(grid, only=["Counting"], test=False).run()
    assert "test" not in json.loads((tmp_path / "results" / "counting.1.json").read_text())


def test_a_grid_cannot_test_on_what_it_trains_on(grid):
    values = yaml.safe_load(grid.read_text())
    values["rows"][0]["test"] = [{"name": "pdtb", "splits": ["dev", "test"]}]
    grid.write_text(yaml.safe_dump(values))
    with pytest.raises(DiscourseError, match="trains or tunes on"):
        Study(grid).run()


def test_the_script_refuses_a_bad_grid_in_one_line(grid, monkeypatch, capsys):
    grid.write_text(grid.read_text().replace("figures", "figure"))
    monkeypatch.setattr(sys, "argv", ["study.py", str(grid)])
    with pytest.raises(SystemExit) as stop:
        runpy.run_path(ROOT / "scripts" / "study.py", run_name="__main__")
    Result(stop.value.code, *capsys.readouterr()).refused(f"{grid}:1", "figures")


@pytest.mark.parametrize("path", LICENSED, ids=lambda path: path.stem)
def test_each_licensed_grid_runs_on_stand_ins(path, encoder, stand_ins, tmp_path):
    assert "NOT RUN" in path.read_text()
    small = f"--encoder {encoder} --data_dir {stand_ins} --window 64 --max_steps 2 --eval_steps 2"
    words = [*small.split(), "--bf16", "false", "--use_cpu", "true"]
    table = Study(path, [1], overrides=words, results=tmp_path).run()
    rows = read_grid(path).rows
    assert "not run" not in table and len(list(tmp_path.glob("*.json"))) == len(rows)
    published = [v for row in rows for figures in row.published.values() for v in figures.values()]
    assert all(regex.search(rf"\] \*\({value:g}\)\*", table) for value in published)


def test_zero_shot_rows_use_nothing_of_the_languages_they_test():
    rows = [
        (row, row_recipe(path, grid, row, 1, ()))
        for path in OPEN + LICENSED
        for grid in [read_grid(path)]
        for row in grid.rows
        if not row.baseline
        and (row.name.startswith("Zero-shot") or path.match("open/passages*.yaml"))
    ]
    assert len(rows) >= 4
    for row, recipe in rows:
        used, tested = (
            {CATALOGUE[each.name].origin.language for each in corpora}
            for corpora in (recipe.corpora, row.test)
        )
        assert used == {"en"} and tested - used == set(recipe.zero_shot) and not recipe.init_from
