import pytest
from transformers import TrainingArguments

from hf_discourse import DiscourseError
from hf_discourse.training import run_folder
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.recipe_corpora import load_corpora
from hf_discourse.training.run import build_trainer, fit

from support import recipe_of


def test_a_run_in_the_home_folder_resumes_before_any_damage(encoder, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    steps = {"max_steps": 2, "save_strategy": "steps", "save_steps": 1}
    recipe = recipe_of(encoder, tmp_path, unit="sentence", output_dir="~/run", **steps)
    corpora, folder = load_corpora(recipe), tmp_path / "home" / "run"
    fit(recipe, corpora)
    for name in (run_folder.WEIGHTS, run_folder.MOMENTS, run_folder.SCHEDULE):
        whole = (path := folder / "checkpoint-2" / name).read_bytes()
        path.write_bytes(whole[:-9])
        assert run_folder.saved_checkpoints(folder)[0].name == "checkpoint-1"
        path.write_bytes(whole)
    path.write_text("")
    assert fit(recipe, corpora).state.global_step == 2 and not (tmp_path / "~").exists()
    assert f"Resuming from {folder / 'checkpoint-1'}" in capsys.readouterr().err


def test_one_process_uses_one_of_several_gpus(encoder, tmp_path, monkeypatch, capsys):
    original = TrainingArguments.__post_init__

    def with_two_gpus(args):
        original(args)
        args._n_gpu = 2

    monkeypatch.setattr(TrainingArguments, "__post_init__", with_two_gpus)
    recipe = recipe_of(encoder, tmp_path, unit="sentence")
    assert build_trainer(recipe, load_corpora(recipe)).args.n_gpu == 1
    assert "accelerate launch --multi_gpu" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("value", "cause"),
    [("2025-02-30", "a.yaml:3: .*put quotes"), ("- " * 2000, "nested too deeply")],
    ids=["date", "depth"],
)
def test_yaml_that_cannot_be_built_gets_one_line(tmp_path, value, cause):
    (tmp_path / "a.yaml").write_text(f"encoder: x\nrun_name:\n {value}\n")
    with pytest.raises(DiscourseError, match=cause):
        read_recipe(tmp_path / "a.yaml")
