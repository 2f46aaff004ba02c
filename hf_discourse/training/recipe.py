"""A recipe: one YAML file with our own keys and any field of `TrainingArguments`."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_type_hints

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)
from transformers import TrainingArguments

from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.storage.files import read_text
from hf_discourse.storage.model_settings import HEADS, LABEL_HEADS, Decoding, Head, Tagger, Unit
from hf_discourse.storage.yaml_files import parse_yaml

_HEADS_OF_UNIT: dict[str, tuple[Head, ...]] = {
    "window": HEADS,
    "sentence": ("connective",),
    "passage": LABEL_HEADS,
}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class CorpusUse(_Strict):
    name: str
    weight: float = Field(1.0, gt=0)
    dev: bool = True
    encoding: str | None = None
    license: str | None = None
    language: str | None = None
    fraction: float | None = Field(None, gt=0, le=1)
    random_split: bool | None = None
    convention: str | None = None


class Lora(_Strict):
    rank: int = Field(16, gt=0)
    alpha: float = Field(32, gt=0)


class Recipe(_Strict):
    encoder: str
    encoder_revision: str | None = None
    encoder_layers: int | None = Field(None, gt=0)
    init_from: str | None = None
    teacher: str | None = None
    soft_tags: float | None = Field(None, gt=0)
    replay: float | None = Field(None, ge=0)
    corpora: list[CorpusUse] = Field(min_length=1)
    data_dir: str | None = None
    balance: bool = False
    zero_shot: list[str] | None = None
    unit: Unit = "window"
    heads: dict[Head, float] = Field(default_factory=lambda: dict.fromkeys(HEADS, 1.0))
    tagger: Tagger = "crf"
    altlex: bool = True
    conventions: list[str] | None = Field(None, min_length=1)
    variation: float | None = Field(None, gt=0, le=0.5)
    lora: Lora | None = None
    packed: bool = False
    frozen_layers: int | None = Field(None, ge=0)
    reuse_frozen: bool = False
    window: int = Field(256, ge=16)
    head_width: int = Field(256, ge=8)
    head_learning_rate: float = Field(1e-3, gt=0)
    encoder_dropout: bool = True
    piece_dropout: float = Field(0.0, ge=0, lt=1)
    refit_penalty: float | None = Field(None, gt=0)
    refit_layer: int | None = Field(None, gt=0)
    refit_share: float = Field(0.5, gt=0, le=1)
    average_last: int | None = Field(None, gt=1)
    decoding: Decoding = Field(default_factory=Decoding)
    patience: int | None = Field(None, gt=0)
    threads: int | None = Field(None, gt=0)
    score_test: bool = False
    training: dict[str, Any] = Field(default_factory=dict)

    @field_validator("corpora", mode="before")
    @classmethod
    def _accept_bare_names(cls, value: Any) -> Any:
        uses = value.split(",") if isinstance(value, str) else value
        if not isinstance(uses, list):
            return uses
        return [{"name": use.strip()} if isinstance(use, str) else use for use in uses]

    @field_validator("zero_shot", "conventions", mode="before")
    @classmethod
    def _accept_commas(cls, value: Any) -> Any:
        return [code.strip() for code in value.split(",")] if isinstance(value, str) else value

    @field_validator("heads")
    @classmethod
    def _need_positive_weights(cls, weights: dict[Head, float]) -> dict[Head, float]:
        if min(weights.values(), default=0) < 0 or max(weights.values(), default=0) == 0:
            raise ValueError("expected loss weights of 0 or more, at least one of them above 0")
        return {head: weight for head, weight in weights.items() if weight}

    @model_validator(mode="after")
    def _need_keys_that_fit_together(self) -> "Recipe":
        possible = _HEADS_OF_UNIT[self.unit]
        if "heads" not in self.model_fields_set:
            self.heads = dict.fromkeys(possible, 1.0)
        if not self.heads.keys() <= set(possible):
            raise ValueError(f"unit: {self.unit} trains no head but {', '.join(possible)}")
        if self.unit != "passage" and any(use.random_split for use in self.corpora):
            raise ValueError("random_split divides relations, so it needs unit: passage")
        if self.unit == "passage" and self.refit_penalty:
            raise ValueError("refit_penalty reads arguments, so it needs unit: window")
        if self.unit != "window" and (self.conventions or self.variation):
            raise ValueError("conventions and variation need unit: window")
        if self.teacher and self.unit != "window":
            raise ValueError("teacher needs unit: window")
        if self.soft_tags and not self.teacher:
            raise ValueError("soft_tags needs a teacher")
        if self.refit_layer and self.reuse_frozen:
            raise ValueError("refit_layer cannot go with reuse_frozen")
        varies = self.encoder_dropout or self.piece_dropout
        recomputes = self.training.get("gradient_checkpointing")
        if self.reuse_frozen and (varies or recomputes or not self.frozen_layers):
            raise ValueError(
                "reuse_frozen needs frozen_layers and encoder_dropout: false, "
                "without piece_dropout or gradient_checkpointing"
            )
        return self

    @property
    def data_seed(self) -> int:
        seeds = (self.training.get("data_seed"), self.training.get("seed"), TrainingArguments.seed)
        return next(seed for seed in seeds if seed is not None)

    def to_dict(self) -> dict[str, Any]:
        """The recipe as it is saved, which never holds a token."""
        own = self.model_dump(exclude={"training"}, exclude_none=True)
        return own | {key: value for key, value in self.training.items() if key != "hub_token"}


_OWN_KEYS = [key for key in Recipe.model_fields if key != "training"]
_TRAINING_KEYS = [field.name for field in fields(TrainingArguments) if field.init]


def read_recipe(path: Path, overrides: Sequence[str] = ()) -> Recipe:
    """Read a recipe and apply `--key value` overrides; `--lora.rank 8` reaches a nested key."""
    return vary_recipe(path, [(*pair, "command line") for pair in parse_overrides(overrides)])


def vary_recipe(path: Path, changes: Iterable[tuple[str, Any, str]]) -> Recipe:
    """Each change is a key, its value, and the place to blame for it."""
    values, lines = read_yaml(path)
    places = {key: f"{path}:{line}" for key, line in lines.items()}
    for key, value, place in changes:
        outer, _, inner = key.partition(".")
        nested = values.get(outer) if isinstance(values.get(outer), dict) else {}
        values[outer] = {**(nested or {}), inner: value} if inner else value
        places[outer] = place
    for key in values:
        if key not in _OWN_KEYS + _TRAINING_KEYS:
            close = get_close_matches(str(key), _OWN_KEYS + _TRAINING_KEYS, n=1)
            hint = f"did you mean {close[0]}?" if close else "docs/training.md lists the keys"
            raise DiscourseError(f"{places.get(key, path)}: unknown recipe key {key!r}; {hint}")
    training = {
        key: _training_value(key, value, places[key])
        for key, value in values.items()
        if key not in _OWN_KEYS
    }
    try:
        own = {key: value for key, value in values.items() if key in _OWN_KEYS}
        return Recipe.model_validate({**own, "training": training})
    except ValidationError as error:
        problem = error.errors()[0]
        if not problem["loc"]:
            raise DiscourseError(f"{path}: {problem['ctx']['error']}") from None
        key = ".".join(str(part) for part in problem["loc"] if part != "[key]")
        reason = "unknown recipe key" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise DiscourseError(
            f"{places.get(str(problem['loc'][0]), path)}: {key}: {reason}"
        ) from None


def read_yaml(path: Path) -> tuple[dict[str, Any], dict[str, int]]:
    text = read_text(path)
    values, tree = parse_yaml(text, path), yaml.compose(text, yaml.SafeLoader)
    if not isinstance(values, dict) or tree is None:
        raise error_at(path, 1, "expected lines of `key: value`")
    lines: dict[str, int] = {}
    for key, _ in tree.value:
        if key.value in lines:
            raise error_at(path, key.start_mark.line + 1, f"{key.value} is given twice")
        lines[key.value] = key.start_mark.line + 1
    return values, lines


def parse_overrides(words: Sequence[str]) -> list[tuple[str, Any]]:
    pairs = []
    remaining = list(words)
    while remaining:
        word = remaining.pop(0)
        if not word.startswith("--"):
            raise DiscourseError("expected one recipe file, then options as --key value")
        key, has_value, text = word[2:].partition("=")
        if not has_value:
            text = remaining.pop(0) if remaining and not remaining[0].startswith("--") else "true"
        pairs.append((key.replace("-", "_"), _override_value(key, text)))
    return pairs


def _override_value(key: str, text: str) -> Any:
    """Scalars stay text until their key's type is known, so `--output_dir 007` keeps its zeros."""
    if text == "null":
        return None
    try:
        return parse_yaml(text, key) if text.startswith(("[", "{")) else text
    except DiscourseError:
        raise DiscourseError(f"command line: the value of --{key} is not valid YAML") from None


def _training_value(key: str, value: Any, place: str) -> Any:
    kind = get_type_hints(TrainingArguments)[key]
    if value is False and key.endswith("_strategy"):  # YAML reads `no` as false
        value = "no"
    if key == "resume_from_checkpoint" and isinstance(value, bool):
        value = str(value).lower()
    if key in ("output_dir", "resume_from_checkpoint") and str(value).startswith("~"):
        value = os.path.expanduser(value)  # noqa: PTH111, as pathlib raises for an unknown user
    try:
        adapter = TypeAdapter(kind, config=ConfigDict(arbitrary_types_allowed=True))
        return adapter.dump_python(adapter.validate_python(value), mode="json")
    except ValidationError as error:
        raise DiscourseError(f"{place}: {key}: {error.errors()[0]['msg']}") from None
