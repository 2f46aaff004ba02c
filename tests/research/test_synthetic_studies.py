import shutil
import sys

import pytest
import yaml

from hf_discourse.training.recipe import read_recipe

from support import LINES, ROOT, run, tiny_recipe, write

STUDY = (sys.executable, ROOT / "scripts" / "synthetic_study.py")
GRIDS = ROOT / "recipes" / "studies" / "synthetic"


@pytest.mark.parametrize("name", ["open", "licensed"])
def test_a_committed_grid_and_its_recipes_are_valid(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from synthetic_study import Grid

    values = yaml.safe_load((GRIDS / f"{name}.yaml").read_text(encoding="utf-8"))
    grid = Grid.model_validate(values)
    assert read_recipe(GRIDS / grid.source_recipe, []).corpora
    for language in grid.languages.values():
        words = [*language.options, "--corpora", language.gold]
        assert read_recipe(GRIDS / language.recipe, words).training["max_steps"] % 2 == 0
    with pytest.raises(ValueError, match="a row needs one of"):
        Grid.model_validate(values | {"synthetic": {}})


def test_a_grid_runs_on_stand_in_data_and_skips_finished_runs(encoder, checkpoint, tmp_path):
    grid = yaml.safe_load((GRIDS / "open.yaml").read_text(encoding="utf-8"))
    text = str(write(tmp_path / "text.txt", LINES))
    recipe = str(tiny_recipe(encoder, tmp_path / "tiny", max_steps=2, lora={"rank": 2, "alpha": 4}))
    # An English model trained for two steps would find no relation to transfer.
    shutil.copytree(checkpoint, tmp_path / grid["runs"] / "english")
    rows = [
        {"seeds": {"dev": [1, 2]}},
        {"synthetic": "transfer", "seeds": {"dev": [1]}},
        {"synthetic": "transfer", "gold": "last", "seeds": {"dev": [1]}},
    ]
    stand_in = {"gold": "sample", "source": text, "target": text, "recipe": recipe, "rows": rows}
    grid |= {"source_recipe": recipe, "aligner": str(encoder), "languages": {"xx": stand_in}}
    (tmp_path / "grid.yaml").write_text(yaml.safe_dump(grid))
    words = (*STUDY, "grid.yaml")
    first = run(*words, cwd=tmp_path)
    assert f"| gold + transfer | {len(LINES)} |" in first.out, first.err
    assert f"| transfer, then gold | {len(LINES)} |" in first.out
    assert len(list((tmp_path / grid["results"]).rglob("*.json"))) == 4
    again = run(*words, cwd=tmp_path)
    assert first.out.endswith(again.out) and "train_runtime" not in again.out
