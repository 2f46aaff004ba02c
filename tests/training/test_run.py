import json
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from hf_discourse import DiscourseError
from hf_discourse.training.mixture import collate
from hf_discourse.training.recipe_corpora import load_corpora
from hf_discourse.training.run import build_trainer, fit
from hf_discourse.training.trainer import DiscourseTrainer

from support import (
    BECAUSE,
    GOLD,
    ROOT,
    STEPWISE,
    own_corpus,
    pipe_row,
    recipe_of,
    run,
    tiny_recipe,
    train_tiny,
    two_processes,
    write_pair,
)


def test_reusing_frozen_layers_gives_the_same_states_without_running_them(encoder, tmp_path):
    settings = {"unit": "sentence", "frozen_layers": 1, "encoder_dropout": False}
    recipe = recipe_of(encoder, tmp_path, reuse_frozen=True, **settings)
    trainer = build_trainer(recipe, load_corpora(recipe))
    model, calls = trainer.objective.model, []
    batch = collate(model, [trainer.mixture[index] for index in range(6)])
    ids, mask = batch["input_ids"], batch["attention_mask"]
    plain = model.run_encoder(ids, mask)[0]
    model.encode(ids.flip(0), mask.flip(0))
    model.stock.base_model.encoder.layer[0].register_forward_hook(lambda *_: calls.append(1))
    assert torch.allclose(model.encode(ids, mask)[0][mask.bool()], plain[mask.bool()], atol=1e-5)
    assert not calls


def test_patience_stops_a_run_and_it_stays_stopped(encoder, tmp_path, monkeypatch):
    scores = iter([0.1, 0.5, 0.4, 0.5, 0.9])

    def headline_of(_):
        return {"connectives": next(scores)}

    monkeypatch.setattr("hf_discourse.training.metric.headline", headline_of)
    corpora = [own_corpus(tmp_path / "a", GOLD[:1], [replace(GOLD[1], id="dev")])]
    steps = {"eval_strategy": "steps", "save_strategy": "steps", "eval_steps": 1, "max_steps": 9}
    recipe = recipe_of(encoder, tmp_path, unit="sentence", corpora=corpora, patience=2, **steps)
    for _ in range(2):
        state = fit(recipe, load_corpora(recipe)).state
        assert (state.global_step, state.best_global_step) == (4, 2)
        monkeypatch.setattr(
            DiscourseTrainer, "compute_loss", lambda *_, **__: pytest.fail("a step")
        )


def weights(folder):
    return load_file(folder / "model.safetensors") | load_file(
        folder / "discourse_heads.safetensors"
    )


@pytest.mark.parametrize("lora", [None, {"rank": 4}])
def test_an_interrupted_run_resumes_to_the_same_result(encoder, tmp_path, monkeypatch, lora):
    options = {
        **STEPWISE,
        "max_steps": 36,
        "eval_steps": 12,
        "save_steps": 5,
        "lora": lora,
        "piece_dropout": 0.1,
    }
    whole = train_tiny(encoder, tmp_path / "whole", **options)
    steps, original = [], DiscourseTrainer.training_step

    def step(trainer, *arguments, **named):
        steps.append(trainer.state.global_step)
        if len(steps) == 28:
            raise KeyboardInterrupt
        return original(trainer, *arguments, **named)

    monkeypatch.setattr(DiscourseTrainer, "training_step", step)
    with pytest.raises(KeyboardInterrupt):
        train_tiny(encoder, tmp_path / "cut", **options)
    (tmp_path / "cut" / "checkpoint-30").mkdir()  # as a kill during a save leaves it
    resumed = train_tiny(encoder, tmp_path / "cut", **options)
    assert steps[28] == 25
    for name in ("checkpoint-36/learned.safetensors", "model.safetensors"):
        assert (whole / name).read_bytes() == (resumed / name).read_bytes()
    (resumed / "config.json").unlink()  # as a kill after the last step leaves it
    train_tiny(encoder, tmp_path / "cut", **options)
    assert steps[-1] == 35 and (resumed / "config.json").exists()
    assert not [p for p in resumed.rglob("*") if p.suffix in (".pt", ".pth", ".bin", ".pkl")]


def test_losses_and_corpora_are_logged_apart_and_the_best_step_is_kept(
    encoder, tmp_path, monkeypatch
):
    scores = iter([0.2, 0.9, 0.1])
    monkeypatch.setattr("hf_discourse.training.metric.headline", lambda _: {"type": next(scores)})
    folder = train_tiny(encoder, tmp_path / "run", **STEPWISE, max_steps=10)
    record = json.loads((folder / "metrics.json").read_text())["training"]
    logged = {key for entry in record["log"] for key in entry}
    assert {"loss_connective", "loss_argument", "loss_implicit_sense", "eval_sample_type"} < logged
    best = load_file(folder / "checkpoint-8" / "learned.safetensors")
    assert record["kept_step"] == 8
    assert weights(folder)["site.weight"].equal(best["model.heads.site.weight"])


def test_two_processes_train_one_model(encoder, tmp_path):
    (tmp_path / "probe.py").write_text(
        "import runpy, sys, torch\n"
        "from safetensors.torch import save_file\n"
        "from hf_discourse.training.trainer import DiscourseTrainer as T\n"
        "train = T.train\n"
        "def probed(self, **options):\n"
        "    train(self, **options)\n"
        "    assert torch.distributed.get_world_size() == 2\n"
        "    assert torch.distributed.get_backend() == 'gloo'\n"
        "    save_file(self.objective.learned_state(), f'{self.args.process_index}.safetensors')\n"
        "T.train = probed\n"
        f"runpy.run_path({str(ROOT / 'recipes' / 'multitask.py')!r}, run_name='__main__')\n"
    )
    recipe = tiny_recipe(encoder, tmp_path / "run", **STEPWISE, gradient_checkpointing=True)
    result = run(*two_processes(), "probe.py", recipe, cwd=tmp_path)
    assert result.code == 0, result.err
    first, second = (load_file(tmp_path / f"{rank}.safetensors") for rank in (0, 1))
    assert all(first[name].equal(second[name]) for name in first)
    assert first["model.heads.crf.transitions"][0, 0] != 0
    assert json.loads((tmp_path / "run" / "metrics.json").read_text())["training"]["processes"] == 2


def test_another_runs_folder_is_refused(encoder, tmp_path):
    row = pipe_row("Explicit", "25..32", "0..24", "33..54", "Contingency.Cause")
    corpus = {"corpora": [str(write_pair(tmp_path / "mine", BECAUSE, row))]}
    folder = train_tiny(encoder, tmp_path / "run", **corpus)
    assert train_tiny(encoder, folder, **corpus, logging_steps=3) == folder
    with pytest.raises(DiscourseError, match="another run, whose seed differs"):
        train_tiny(encoder, folder, **corpus, seed=2)
    write_pair(tmp_path / "mine", BECAUSE, row.replace("Cause", "Purpose"))
    with pytest.raises(DiscourseError, match="other contents"):
        train_tiny(encoder, folder, **corpus)
    with pytest.raises(DiscourseError, match="not from this run"):
        train_tiny(encoder, tmp_path / "mine")


def test_the_last_saved_steps_are_averaged(encoder, tmp_path):
    options = {"save_strategy": "steps", "save_steps": 2, "average_last": 2}
    folder = train_tiny(encoder, tmp_path / "run", **options)
    fourth, sixth = (
        load_file(folder / f"checkpoint-{step}" / "learned.safetensors")["model.heads.site.weight"]
        for step in (4, 6)
    )
    kept = load_file(folder / "discourse_heads.safetensors")["site.weight"]
    assert not fourth.equal(sixth) and kept.allclose((fourth + sixth) / 2)
