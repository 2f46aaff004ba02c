"""Training speed of a recipe beside a plain float32 `Trainer`, on the same windows."""

import tempfile
import time
from pathlib import Path
from typing import Any

from transformers import (
    AutoModelForTokenClassification,
    DataCollatorForTokenClassification,
    Trainer,
    TrainerCallback,
    TrainingArguments,
)

from hf_discourse.research.measurements.machine import describe_machine
from hf_discourse.storage.model_settings import TAGS
from hf_discourse.training.mixture import collate
from hf_discourse.training.recipe import read_recipe
from hf_discourse.training.recipe_corpora import load_corpora
from hf_discourse.training.run import build_trainer

WARM_UP, WINDOWS = 8, 72


class Stopwatch(TrainerCallback):
    """Times the steps from `WARM_UP` windows to `WINDOWS` windows."""

    def __init__(self) -> None:
        self.times: dict[int, float] = {}

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        seen = state.global_step * args.per_device_train_batch_size
        self.times[seen] = time.perf_counter()
        control.should_training_stop = seen >= WINDOWS


def seconds(trainer: Trainer) -> float:
    trainer.add_callback(watch := Stopwatch())
    trainer.train()
    return watch.times[WINDOWS] - watch.times[WARM_UP]


def measure_training(recipe_file: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        quiet = ["--output_dir", scratch, "--eval_strategy", "no", "--save_strategy", "no"]
        recipe = read_recipe(recipe_file, quiet)
        ours = build_trainer(recipe, load_corpora(recipe))
        model, mixture = ours.objective.model, ours.mixture
        batches = [collate(model, [mixture[index]]) for index in range(WINDOWS)]
        rows = [
            {"input_ids": b["input_ids"][0].tolist(), "labels": b["targets"]["tags"][0].tolist()}
            for b in batches
        ]
        pieces = sum(len(row["input_ids"]) for row in rows[WARM_UP:])
        speeds = {"recipe": pieces / seconds(ours)}
        for size in (recipe.training["per_device_train_batch_size"], 8):
            plain = Trainer(
                AutoModelForTokenClassification.from_pretrained(
                    recipe.encoder, num_labels=len(TAGS)
                ),
                TrainingArguments(
                    scratch,
                    per_device_train_batch_size=size,
                    train_sampling_strategy="sequential",
                    use_cpu=ours.args.use_cpu,
                    save_strategy="no",
                ),
                DataCollatorForTokenClassification(model.tokenizer),
                rows,
            )
            speeds[f"plain_batch_{size}"] = pieces / seconds(plain)
    fastest_plain = max(speed for name, speed in speeds.items() if name != "recipe")
    return {
        "machine": describe_machine(),
        "pieces_per_second": speeds,
        "times_plain": speeds["recipe"] / fastest_plain,
    }
