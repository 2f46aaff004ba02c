"""A training run, from its recipe to the finished checkpoint."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import regex
from transformers import TrainingArguments, set_seed

from hf_discourse.corpora.corpus import Corpus
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import DiscourseError, first_line
from hf_discourse.training.building import build_model, count_labels, standardise
from hf_discourse.training.examples import prepare
from hf_discourse.training.hardware import hardware_defaults, make_repeatable, use_cores
from hf_discourse.training.mixture import Mixture
from hf_discourse.training.objective import Objective
from hf_discourse.training.recipe import Recipe
from hf_discourse.training.trainer import DiscourseTrainer


def training_arguments(recipe: Recipe, has_dev: bool) -> TrainingArguments:
    asked = recipe.training
    values: dict[str, Any] = {"report_to": "none", "save_total_limit": 2, "logging_steps": 50}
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
    use_cores(recipe.threads)
    if args.use_cpu:
        make_repeatable()
    set_seed(args.seed)
    weighted = [(corpus["train"], use.weight) for corpus, use in uses]
    model = build_model(recipe, count_labels(weighted), args.bf16).to(args.device)
    examples = [
        ([prepare(document, model.cutter(document.text)) for document in documents], weight)
        for documents, weight in weighted
    ]
    seed = args.seed if args.data_seed is None else args.data_seed
    mixture = Mixture(examples, model.window_size, args.per_device_train_batch_size, seed)
    standardise(model, mixture)
    return DiscourseTrainer(Objective(model, recipe.heads), args, recipe, mixture, dev)


def train(recipe: Recipe, corpora: Sequence[Corpus], resume: str | None) -> None:
    trainer = build_trainer(recipe, corpora)
    trainer.train(resume_from_checkpoint=resume)
