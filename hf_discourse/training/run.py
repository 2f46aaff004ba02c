"""A training run, from its recipe to the finished checkpoint."""

import hashlib
import json
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import TrainingArguments, set_seed

from hf_discourse.core.document import Document
from hf_discourse.corpora.corpus import Corpus
from hf_discourse.errors import DiscourseError, first_line, remark
from hf_discourse.evaluation.figures import HEADLINE
from hf_discourse.publishing.destination import Destination
from hf_discourse.publishing.models import push_model
from hf_discourse.runtime.hardware import use_cores
from hf_discourse.runtime.memory import reuse_freed_memory
from hf_discourse.training import run_folder
from hf_discourse.training.building import build_model, count_labels, standardise
from hf_discourse.training.examples import Example, prepare
from hf_discourse.training.finishing import finish
from hf_discourse.training.habits import learn_habits
from hf_discourse.training.mixture import Mixture
from hf_discourse.training.objective import Objective
from hf_discourse.training.precision import hardware_defaults, make_repeatable
from hf_discourse.training.recipe import Recipe
from hf_discourse.training.recipe_corpora import load_corpora
from hf_discourse.training.refit import fit_linear_head
from hf_discourse.training.replay import replay_share, replayed
from hf_discourse.training.soft_tags import SoftTags
from hf_discourse.training.teacher import Teacher
from hf_discourse.training.teacher_parses import TeacherParses
from hf_discourse.training.trainer import DiscourseTrainer
from hf_discourse.training.variation import vary


def train(recipe: Recipe, corpora: Sequence[Corpus] | None = None) -> Path:
    """Start the run, or carry on from where it stopped. Returns the finished checkpoint.

    `corpora` stand in for those that the recipe names.
    """
    if not recipe.training.get("output_dir"):
        raise DiscourseError("the recipe has no output_dir; give one, or pass --output_dir")
    folder = Path(recipe.training["output_dir"])
    run_folder.check_folder(folder, recipe)
    args = training_arguments(recipe, has_dev=True)
    with args.main_process_first(desc="fetching corpora"):
        corpora = corpora or load_corpora(recipe)
    run_folder.check_data(folder, corpus_digests(corpora))
    destination = _destination(recipe) if args.process_index == 0 else None
    if run_folder.is_finished(folder):
        print(f"{folder} already holds this run, finished.", file=sys.stderr)
    else:
        trainer = fit(recipe, corpora)
        if trainer.is_world_process_zero():
            finish(trainer, corpora, folder)
    if destination:
        print(f"Published {push_model(destination, folder)}", file=sys.stderr)
    return folder


def fit(recipe: Recipe, corpora: Sequence[Corpus]) -> DiscourseTrainer:
    """Train or resume in the output folder. The first process is left with the best model."""
    folder, digests = Path(recipe.training["output_dir"]), corpus_digests(corpora)
    run_folder.check_folder(folder, recipe)
    run_folder.check_data(folder, digests)
    trainer = build_trainer(recipe, corpora)
    trainer.accelerator.wait_for_everyone()
    if trainer.is_world_process_zero():
        run_folder.claim(folder, recipe, digests)
    trainer.train_from(_resume_point(recipe, folder))
    if trainer.is_world_process_zero():
        trainer.load_final_weights()
        model = trainer.objective.model
        if _refits(recipe, corpora) and "implicit_sense" in model.settings.heads:
            fit_linear_head(model, trainer.mixture, recipe)
    return trainer


def _refits(recipe: Recipe, corpora: Sequence[Corpus]) -> bool:
    """A head that is fitted anew to a small corpus loses all that the earlier run taught it."""
    is_small = replay_share(recipe, [(corpus["train"], 1) for corpus in corpora]) > 0
    return bool(recipe.refit_penalty) and not is_small


def training_arguments(recipe: Recipe, has_dev: bool) -> TrainingArguments:
    asked = recipe.training
    values: dict[str, Any] = {"report_to": "none", "logging_steps": 50}
    values["save_total_limit"] = recipe.average_last or 2
    values["disable_tqdm"] = not sys.stderr.isatty()
    values |= hardware_defaults(asked)
    strategy = asked.get("eval_strategy", "epoch") if has_dev else "no"
    values["save_strategy"] = "epoch" if strategy == "no" else strategy
    if strategy == "steps":
        values["save_steps"] = asked.get("eval_steps", asked.get("logging_steps", 50))
    if strategy != "no":
        values["metric_for_best_model"] = "score"
    # Only the finished model is published, and not by `Trainer`.
    values |= asked | {"eval_strategy": strategy, "push_to_hub": False, "hub_token": None}
    try:
        return TrainingArguments(**values)
    except (ValueError, TypeError) as error:
        raise DiscourseError(f"recipe: {first_line(error)}") from None


def build_trainer(recipe: Recipe, corpora: Sequence[Corpus]) -> DiscourseTrainer:
    uses = list(zip(corpora, recipe.corpora, strict=True))
    dev = {c.name: c["dev"] for c, use in uses if use.dev and "dev" in c.splits}
    args = training_arguments(recipe, bool(dev))
    if args.n_gpu > 1:
        # `Trainer` would use DataParallel, which splits a batch's windows from their targets.
        remark(f"Using one of {args.n_gpu} GPUs; to use all, run `accelerate launch --multi_gpu`")
        args._n_gpu = 1
    figures = ["score", *(f"{name}_{figure}" for name in dev for figure in HEADLINE)]
    if dev and (args.metric_for_best_model or "score").removeprefix("eval_") not in figures:
        raise DiscourseError(f"expected metric_for_best_model to be one of {', '.join(figures)}")
    use_cores(recipe.threads)
    if args.use_cpu:
        make_repeatable()
        reuse_freed_memory()
    set_seed(args.seed)
    weighted = [(corpus["train"], use.weight) for corpus, use in uses]
    teacher = Teacher(recipe.teacher, args.device) if recipe.teacher else None
    counts = count_labels(weighted)
    model = build_model(recipe, counts, args.bf16, teacher, _refits(recipe, corpora)).to(
        args.device
    )
    settings = model.settings
    replay = replayed(model, recipe, weighted)
    learn_habits(settings, [d for documents, _ in weighted + replay for d in documents])

    if teacher:
        parses = TeacherParses(teacher.placement, corpora)
        weighted = [(parses.labelled(c["train"], use.convention), use.weight) for c, use in uses]

    def example_of(document: Document) -> Example:
        # Capitals stay, since the stock pipeline does not fold them as the parser does.
        return prepare(document, model.cutter(document.text, keep_capitals=True), settings)

    def varied(example: Example, rng: random.Random) -> Example:
        document = vary(example.document, recipe.variation or 0, rng)
        return example if document is example.document else example_of(document)

    mixture = Mixture(
        [(list(map(example_of, documents)), weight) for documents, weight in weighted + replay],
        model.window_size,
        args.per_device_train_batch_size,
        recipe.data_seed,
        recipe.unit,
        varied if recipe.variation else None,
    )
    if not recipe.init_from:
        standardise(model, mixture)
        if teacher:
            teacher.lend_heads(model, mixture)
    soft_tags = SoftTags(teacher.placement, model) if teacher and recipe.soft_tags else None
    objective = Objective(model, recipe.heads, recipe.soft_tags)
    return DiscourseTrainer(objective, args, recipe, mixture, dev, soft_tags)


def _destination(recipe: Recipe) -> Destination | None:
    """A missing token is refused before training. As in `Trainer`, the folder gives the name."""
    asked = recipe.training
    if not asked.get("push_to_hub"):
        return None
    destination = Destination(
        asked.get("hub_model_id") or Path(asked["output_dir"]).resolve().name,
        private=bool(asked.get("hub_private_repo")),
        token=asked.get("hub_token"),
        branch=asked.get("hub_revision"),
    )
    destination.check_token()
    return destination


def _resume_point(recipe: Recipe, folder: Path) -> str | None:
    asked = recipe.training.get("resume_from_checkpoint")
    if asked not in (None, "true", "false"):
        if not run_folder.is_whole(Path(asked)):
            raise DiscourseError(f"{asked}: is not a whole checkpoint of a run")
        return str(asked)
    last = None if asked == "false" else next(iter(run_folder.saved_checkpoints(folder)), None)
    if last:
        print(f"Resuming from {last}", file=sys.stderr)
    return str(last) if last else None


def corpus_digests(corpora: Sequence[Corpus]) -> dict[str, str]:
    return {corpus.name: _digest(corpus) for corpus in corpora}


def _digest(corpus: Corpus) -> str:
    documents = (*corpus["train"], *corpus.splits.get("dev", ()))
    content = [
        (
            d.text,
            [(r.type, r.connective, r.arg1, r.arg2, r.senses) for r in d.relations],
            *d.uncertain,
        )
        for d in documents
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
