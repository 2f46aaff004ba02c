import json
import shutil

import pytest
import regex

from hf_discourse import DiscourseError
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.run import train

from support import (
    ROOT,
    STEPWISE,
    recipe_of,
    train_tiny,
)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"unit": "sentence", "heads": {"type": 1}}, "trains no head but connective"),
        ({"corpora": [{"name": "sample", "random_split": True}]}, "needs unit: passage"),
        ({"corpora": [{"name": "sample", "fraction": 25}]}, "fraction"),
        ({"reuse_frozen": True}, "needs frozen_layers"),
        ({"tagger": "lstm"}, "bilstm"),
    ],
)
def test_settings_that_do_not_fit_are_refused(encoder, tmp_path, changes, message):
    with pytest.raises(DiscourseError, match=message):
        recipe_of(encoder, tmp_path, **changes)


def test_overrides_reach_both_kinds_of_key():
    words = ["--seed", "7", "--lora.rank=8", "--bf16", "false", "--output-dir", "007"]
    recipe = read_recipe(ROOT / "recipes" / "open.yaml", words)
    assert (recipe.lora.rank, recipe.lora.alpha) == (8, 64)
    assert [recipe.training[key] for key in ("seed", "bf16", "output_dir")] == [7, False, "007"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"learning_rat": 1}, r"yaml:\d+: unknown recipe key 'learning_rat'; did you mean"),
        ({"heads": {"conective": 1}}, "heads.conective"),
        ({"max_steps": "many"}, "max_steps"),
        ({"corpora": ["gdbt"]}, "did you mean gdtb"),
        ({"window": 9999}, "window is 9999"),
        ({"metric_for_best_model": "eval_typo", **STEPWISE}, "metric_for_best_model"),
    ],
)
def test_a_bad_recipe_is_refused_before_training(encoder, tmp_path, change, cause):
    with pytest.raises(DiscourseError, match=cause):
        train_tiny(encoder, tmp_path / "run", **change)
    assert not list(tmp_path.glob("run/*"))


def test_the_licensed_recipe_runs_on_refilled_files(corpora, encoder, tmp_path):
    masked = corpora / "disrpt-masked" / "data"
    words = ["--encoder", str(encoder), "--frozen_layers", "1", "--max_steps", "3"]
    words += ["--output_dir", str(tmp_path / "run")]
    with pytest.raises(DiscourseError, match="masked"):
        train(read_recipe(ROOT / "recipes" / "licensed.yaml", [*words, "--data_dir", str(masked)]))
    for path in shutil.copytree(masked, tmp_path / "data", copy_function=shutil.copyfile).glob(
        "*/*"
    ):
        text = regex.sub(r"(?m)(?<=^\d+\t)_+", lambda m: "a" * len(m[0]), path.read_text())
        for split in ("dev", "train"):
            path.with_name(path.name.replace("dev", split)).write_text(text)
    recipe = read_recipe(
        ROOT / "recipes" / "licensed.yaml", [*words, "--data_dir", str(tmp_path / "data")]
    )
    folder = train(recipe)
    assert list(json.loads((folder / "metrics.json").read_text())["scores"]["dev"]) == [
        "pdtb",
        "tdb",
        "cdtb",
    ]
    assert "license: other" in (folder / "README.md").read_text()
