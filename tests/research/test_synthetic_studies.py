import json
import shutil

import pytest
import yaml

from hf_discourse import DiscourseError
from hf_discourse.research.studies.driver import Study
from hf_discourse.research.studies.grid import read_grid, row_recipe
from hf_discourse.training.recipe import read_recipe

from support import GOLD, LINES, ROOT, own_corpus, tiny_recipe, write

GRIDS = ROOT / "recipes" / "studies" / "synthetic"


def varied(path, **changes):
    values = yaml.safe_load((GRIDS / "turkish.yaml").read_text(encoding="utf-8"))
    path.write_text(yaml.safe_dump(values | changes))
    return path


@pytest.mark.parametrize("path", sorted(GRIDS.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_committed_grid_and_its_recipes_are_valid(path):
    grid = read_grid(path)
    assert read_recipe(GRIDS / grid.parallel.source_recipe).corpora
    for row in grid.rows:
        assert row_recipe(path, grid, row, 1, ()).training["max_steps"] % 2 == 0


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rows": [{"name": "a", "gold": "last"}]}, "a row needs `synthetic`"),
        ({"rows": [{"name": "a", "seeds": []}]}, "a row needs a seed"),
        ({"rows": [{"name": "a", "baseline": True}]}, "a row has no baseline"),
        ({"parallel": None}, "needs the grid's `parallel`"),
    ],
)
def test_rows_that_do_not_fit_are_refused(tmp_path, changes, cause):
    with pytest.raises(DiscourseError, match=cause):
        read_grid(varied(tmp_path / "grid.yaml", **changes))


@pytest.fixture
def stand_in(encoder, checkpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = str(write(tmp_path / "text.txt", LINES))
    recipe = str(tiny_recipe(encoder, tmp_path / "tiny", max_steps=2, lora={"rank": 2, "alpha": 4}))
    # An English model trained for two steps would find no relation to transfer.
    shutil.copytree(checkpoint, tmp_path / "english")
    parallel = {"source": text, "target": text, "aligner": str(encoder)}
    parallel |= {"source_recipe": recipe, "source_model": "english"}

    def grid(rows, folds=False):
        values = {"recipe": recipe, "set": {}, "results": "results.json", "rows": rows}
        return varied(tmp_path / "grid.yaml", parallel=parallel | {"folds": folds}, **values)

    return grid


def stored_runs(folder):
    return json.loads((folder / "results.json").read_text())["runs"]


def test_a_grid_runs_on_stand_in_data_and_skips_finished_runs(stand_in, tmp_path, capsys):
    transfer = {"method": "transfer"}
    rows = [
        {"name": "gold", "dev_seeds": [1, 2]},
        {"name": "gold + transfer", "synthetic": transfer},
        {"name": "transfer, then gold", "synthetic": transfer, "gold": "last"},
        {"name": "on test alone", "dev_seeds": []},
    ]
    study = Study(stand_in(rows), test=False)
    table = study.run()
    assert f"| gold + transfer | {len(LINES)}, on dev |" in table
    assert f"| transfer, then gold | {len(LINES)}, on dev |" in table
    assert len(stored_runs(tmp_path)) == 4 and "train_runtime" in capsys.readouterr().err
    assert study.run() == table and "train_runtime" not in capsys.readouterr().err
    rows[1]["synthetic"] = transfer | {"threshold": 0.5}
    with pytest.raises(DiscourseError, match="other settings"):
        Study(stand_in(rows), test=False).run()


def test_folds_hold_out_each_training_document(stand_in, tmp_path):
    corpus = own_corpus(tmp_path / "two", GOLD[:2])
    Study(
        stand_in([{"name": "gold"}], folds=True), [2], [], ["--corpora", corpus], test=False
    ).run()
    folds = stored_runs(tmp_path)["gold.2"]["dev"]
    sizes = {name: fold["scores"]["relations"]["gold"] for name, fold in folds.items()}
    assert sizes == {f"without_{d.id}": len(d.relations) for d in GOLD[:2]}
