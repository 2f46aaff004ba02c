"""A `Trainer` for several heads and several corpora, whose checkpoints hold no pickles."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.utils.data import DataLoader
from transformers import Trainer, TrainerCallback, TrainerState, TrainingArguments, set_seed

from hf_discourse.core.document import Document
from hf_discourse.parsing.engine import Engine
from hf_discourse.training.metric import DiscourseMetric
from hf_discourse.training.mixture import Mixture, collate, mask_pieces
from hf_discourse.training.objective import Objective
from hf_discourse.training.recipe import Recipe
from hf_discourse.training.run_folder import MOMENTS, SCHEDULE, WEIGHTS, saved_checkpoints
from hf_discourse.training.soft_tags import SoftTags


class _SeededSteps(TrainerCallback):
    """Ties the batches and the dropout to the step, so that no random state has to be saved."""

    def __init__(self, mixture: Mixture) -> None:
        self._mixture = mixture

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._mixture.set_epoch(int(state.epoch or 0))

    def on_step_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        step = state.global_step * args.world_size + args.process_index
        set_seed((args.seed * 1_000_003 + step) % 2**32)


class _SaveWhatIsScored(TrainerCallback):
    """Any scored step may be the best one, and the last step is always a candidate."""

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step >= state.max_steps and args.eval_strategy == "steps":
            control.should_evaluate = True

    def on_evaluate(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        control.should_save |= args.save_strategy in ("steps", "epoch")


class _Patience(TrainerCallback):
    """Stops once the best dev score is `limit` evaluations old. The log is its only memory."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit

    def is_spent(self, args: Any, state: Any) -> bool:
        key = f"eval_{(args.metric_for_best_model or 'score').removeprefix('eval_')}"
        scores = [entry[key] for entry in state.log_history if key in entry]
        if not (self._limit and scores):
            return False
        return len(scores) - 1 - scores.index(max(scores)) >= self._limit

    def on_evaluate(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        control.should_training_stop |= self.is_spent(args, state)


class DiscourseTrainer(Trainer):
    loss_is_scaled_for_ga = False

    def __init__(
        self,
        objective: Objective,
        args: TrainingArguments,
        recipe: Recipe,
        mixture: Mixture,
        dev: Mapping[str, Sequence[Document]],
        soft_tags: SoftTags | None,
    ) -> None:
        self._patience = _Patience(recipe.patience)
        super().__init__(
            objective,
            args,
            data_collator=partial(collate, objective.model),
            train_dataset=mixture,
            eval_dataset=dict(dev) or None,
            callbacks=[_SeededSteps(mixture), _SaveWhatIsScored(), self._patience],
        )
        self.objective: Objective = objective
        self.mixture: Mixture = mixture
        self.recipe, self.dev, self._soft_tags = recipe, dev, soft_tags
        self._head_losses: dict[str, list[Tensor]] = defaultdict(list)

    def train_from(self, checkpoint: str | None) -> None:
        """`Trainer` would take one more step after resuming from the last one."""
        state = checkpoint and TrainerState.load_from_json(f"{checkpoint}/trainer_state.json")
        same_run = checkpoint and Path(checkpoint).parent == Path(str(self.args.output_dir))
        if state and same_run and self._has_ended(state):
            self.state = state
            self._load_from_checkpoint(str(checkpoint))
        else:
            self.train(resume_from_checkpoint=checkpoint)

    def _has_ended(self, state: TrainerState) -> bool:
        return state.global_step >= state.max_steps or self._patience.is_spent(self.args, state)

    def get_train_dataloader(self) -> DataLoader[Any]:
        batch_size, workers = (
            self.args.per_device_train_batch_size,
            self.args.dataloader_num_workers,
        )
        return self.accelerator.prepare(
            DataLoader(self.mixture, batch_size, collate_fn=self.data_collator, num_workers=workers)
        )

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            groups = defaultdict(list)
            # The encoder comes first, because `Trainer` logs the first group's rate.
            named = self.objective.named_parameters()
            for name, parameter in sorted(named, key=lambda item: ".heads." in item[0]):
                if parameter.requires_grad:
                    is_head = name.startswith("model.heads.")
                    rate = self.recipe.head_learning_rate if is_head else self.args.learning_rate
                    decays = parameter.ndim > 1 and ".crf." not in name
                    groups[rate, self.args.weight_decay * decays].append(parameter)
            kind, options = self.get_optimizer_cls_and_kwargs(self.args)
            self.optimizer = kind(
                [{"params": p, "lr": lr, "weight_decay": wd} for (lr, wd), p in groups.items()],
                **options,
            )
        return self.optimizer

    def compute_loss(
        self,
        model: Any,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Any = None,
    ) -> Tensor:
        mask_id = self.objective.model.tokenizer.mask_token_id
        if self.recipe.piece_dropout and mask_id is not None:
            inputs = mask_pieces(inputs, self.recipe.piece_dropout, mask_id)
        if self._soft_tags:
            inputs["targets"]["soft_tags"] = self._soft_tags.logits(inputs)
        total, losses = model(**inputs)
        for head, loss in losses.items():
            self._head_losses[head].append(loss)
        return total

    def floating_point_ops(self, inputs: dict[str, Any]) -> int:
        return 0

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            for head, losses in self._head_losses.items():
                mean = self.accelerator.reduce(torch.stack(losses).mean(), "mean")
                logs[f"loss_{head}"] = round(mean.item(), 4)
            self._head_losses.clear()
        super().log(logs, start_time)

    def evaluate(self, *_: Any, metric_key_prefix: str = "eval", **__: Any) -> dict[str, float]:
        """Score each dev corpus as a user would meet it. `score` is the mean of all figures."""
        engine, metric = Engine(self.objective.model), DiscourseMetric()
        metrics = {
            f"{metric_key_prefix}_{name}_{figure}": value
            for name, documents in self.dev.items()
            for figure, value in metric.score(engine.predict(documents)).items()
        }
        metrics[f"{metric_key_prefix}_score"] = sum(metrics.values()) / max(len(metrics), 1)
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        if self.args.should_save:
            folder = Path(output_dir or str(self.args.output_dir))
            folder.mkdir(parents=True, exist_ok=True)
            save_file(self.objective.learned_state(), folder / WEIGHTS)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        weights = load_file(Path(resume_from_checkpoint) / WEIGHTS)
        self.objective.load_state_dict(weights, strict=False)

    def load_final_weights(self) -> None:
        """The mean of the last few saved steps if the recipe asks for that, and else the best."""
        if not self.recipe.average_last:
            return self._load_best_model()
        last = saved_checkpoints(Path(str(self.args.output_dir)))[: self.recipe.average_last]
        if states := [load_file(checkpoint / WEIGHTS) for checkpoint in last]:
            mean = {name: sum(state[name] for state in states) / len(states) for name in states[0]}
            self.objective.load_state_dict(mean, strict=False)

    def _load_best_model(self) -> None:
        """Load the step with the best dev score, if any was scored and saved."""
        # By its step, since the path in the state is stale once the folder has been moved.
        best = Path(str(self.args.output_dir)) / f"checkpoint-{self.state.best_global_step}"
        if best.is_dir():
            self._load_from_checkpoint(str(best))

    def _save_optimizer_and_scheduler(self, output_dir: str) -> None:
        if not self.args.should_save:
            return
        assert self.optimizer and self.lr_scheduler
        state = self.optimizer.state_dict()
        moments = {
            f"{index}.{name}": torch.as_tensor(value).contiguous()
            for index, values in state["state"].items()
            for name, value in values.items()
            if value is not None
        }
        save_file(moments, Path(output_dir) / MOMENTS)
        scaler = self.accelerator.scaler
        schedule = {
            "groups": state["param_groups"],
            "scheduler": self.lr_scheduler.state_dict(),
            "scaler": scaler.state_dict() if scaler else None,
        }
        (Path(output_dir) / SCHEDULE).write_text(json.dumps(schedule), encoding="utf-8")

    def _load_optimizer_and_scheduler(self, checkpoint: str | None) -> None:
        if checkpoint is None:
            return
        assert self.optimizer and self.lr_scheduler
        schedule = json.loads((Path(checkpoint) / SCHEDULE).read_text(encoding="utf-8"))
        state: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for key, value in load_file(Path(checkpoint) / MOMENTS).items():
            index, name = key.split(".", 1)
            state[int(index)][name] = value
        self.optimizer.load_state_dict({"state": state, "param_groups": schedule["groups"]})
        self.lr_scheduler.load_state_dict(schedule["scheduler"])
        if self.accelerator.scaler and schedule["scaler"]:
            self.accelerator.scaler.load_state_dict(schedule["scaler"])

    def _needs_no_file(self, _folder: str | None) -> None:
        """The scaler is saved with the schedule, and `_SeededSteps` restores the random state."""

    _save_scaler = _load_scaler = _save_rng_state = _load_rng_state = _needs_no_file  # type: ignore[assignment]
