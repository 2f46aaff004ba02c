"""From a trained model to the checkpoint in its output folder."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from hf_discourse.corpora.corpus import Corpus
from hf_discourse.modeling.checkpoint import (
    load_model,
    save_checkpoint,
    save_compact,
    save_compact_settings,
    save_packed,
)
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.modeling.tracing import trace
from hf_discourse.parsing.engine import Engine
from hf_discourse.publishing.model_card import write_card
from hf_discourse.storage.files import write_json
from hf_discourse.storage.model_files import (
    COMPACT_FOLDER,
    GRAPHS_FILE,
    METRICS,
    PACKED_FOLDER,
    RECIPE,
)
from hf_discourse.storage.workspaces import workspace_for
from hf_discourse.training.calibrating import calibrate
from hf_discourse.training.continuing import EarlierRun, inherited_corpora
from hf_discourse.training.recipe import Recipe
from hf_discourse.training.run_folder import move_in
from hf_discourse.training.trainer import DiscourseTrainer


def finish(trainer: DiscourseTrainer, corpora: Sequence[Corpus], folder: Path) -> None:
    """Save the model, score it as saved, and describe it."""
    recipe, model = trainer.recipe, trainer.objective.model
    model.shortcut = None
    with workspace_for(folder / "model", alone=True) as draft:
        model, small = _through_small_form(model, recipe, draft)
        engine, settings = Engine(model), model.settings
        inherited_weights, settings.calibration = settings.calibration, {}
        found = {name: engine.predict(dev) for name, dev in trainer.dev.items()}
        calibrate(settings, found.values())
        settings.calibration = inherited_weights | settings.calibration
        graphs = trace(model)
        if small:
            save_compact_settings(settings, small)
            graphs.write(small / GRAPHS_FILE)
        save_checkpoint(model, draft, graphs=graphs, strict=False)
        scores = {"dev": {name: predictions.score() for name, predictions in found.items()}}
        if recipe.score_test:
            tested = (corpus for corpus in corpora if "test" in corpus.splits)
            scores["test"] = {c.name: engine.score(c["test"]) for c in tested}
        inherited = inherited_corpora(recipe)
        metrics = {
            "corpora": inherited | {corpus.name: asdict(corpus.origin) for corpus in corpora},
            "training": training_record(trainer),
            "scores": scores,
        }
        write_json(draft / METRICS, metrics)
        shutil.copyfile(folder / RECIPE, draft / RECIPE)
        write_card(draft, model)
        move_in(draft, folder)


def _through_small_form(
    model: DiscourseModel, recipe: Recipe, draft: Path
) -> tuple[DiscourseModel, Path | None]:
    """Save it compact or packed and load that, so that its two forms are the very same model."""
    small, vocabulary = None, model.vocabulary
    if recipe.lora:
        save_compact(model, small := draft / COMPACT_FOLDER)
        base = EarlierRun(recipe.init_from).packed if recipe.init_from else None
        model = load_model(small, base=base).to(model.device)
        if base or vocabulary:  # its factors do not fit the encoder that it names
            shutil.rmtree(small)
            small = None
    if vocabulary:
        save_packed(model, vocabulary, small := draft / PACKED_FOLDER)
        model = load_model(small).to(model.device)
    return model, small


def training_record(trainer: DiscourseTrainer) -> dict[str, Any]:
    state, args = trainer.state, trainer.args
    return {
        "steps": state.global_step,
        "kept_step": state.best_global_step or state.global_step,
        "processes": args.world_size,
        "device": args.device.type,
        "threads": torch.get_num_threads(),
        "bfloat16": args.bf16,
        "versions": {name: version(name) for name in ("hf-discourse", "torch", "transformers")},
        "log": state.log_history,
    }
