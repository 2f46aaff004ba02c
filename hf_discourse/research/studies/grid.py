"""A grid file: the rows of one table, each a recipe with some keys changed."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import regex
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from xxhash import xxh32_hexdigest

from hf_discourse.augmentation.settings import ALIGNER, Method
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.training.recipe import CorpusUse, Recipe, parse_overrides, read_yaml, vary_recipe

Figure = Literal[
    "connectives",
    "signals",
    "arguments_exact",
    "relations",
    "type",
    "explicit_sense",
    "implicit_sense",
    "type_accuracy",
    "explicit_sense_accuracy",
    "implicit_sense_accuracy",
]


class ScoredCorpus(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str
    splits: list[str] = Field(default=["test"], min_length=1)
    encoding: str | None = None
    random_split: bool | None = None

    @property
    def title(self) -> str:
        """Without the path of `NAME=PATH`."""
        name = self.name.partition("=")[0]
        return name if self.splits == ["test"] else f"{name}, {' + '.join(self.splits)}"

    @classmethod
    def of(cls, use: CorpusUse) -> "ScoredCorpus":
        return cls(name=use.name, encoding=use.encoding, random_split=use.random_split)


class Synthetic(BaseModel):
    """How a row's synthetic corpus is labelled; the keys are options of `augment`."""

    model_config = ConfigDict(extra="forbid")

    method: Method
    threshold: float | None = None
    no_punctuation: bool = False
    drop_lost: bool = False
    lexicon: str | None = None

    @property
    def folder_name(self) -> str:
        """Rows with the same settings share one corpus."""
        return f"{self.method}-{xxh32_hexdigest(self.model_dump_json().encode())}"


class Parallel(BaseModel):
    """The text that a grid's synthetic corpora are made from, under the data folder."""

    model_config = ConfigDict(extra="forbid")

    source: str
    target: str
    document_ids: str | None = None
    alignments: str | None = None
    aligner: str = ALIGNER
    source_recipe: str
    source_model: Path
    """Where `source_recipe` is trained, unless a finished model is there already."""
    folds: bool = False
    """For a language with no dev split: each training document is held out in turn."""


class Row(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: str = Field(pattern=r"\w")
    baseline: bool = False
    """Count instead of training: tag what is mostly a connective, and give the commonest label."""
    set: dict[str, Any] = {}
    """Recipe keys, which beat the grid's."""
    seeds: list[int] | None = None
    dev_seeds: list[int] | None = None
    """Those of `--split dev`, if they differ. An empty list leaves the row out."""
    synthetic: Synthetic | None = None
    gold: bool | Literal["last"] = True
    """Whether gold shares the steps with the synthetic corpus; `last` gives it the second half."""
    test: list[ScoredCorpus] | None = None
    """By default, the test splits of the corpora that it trains on."""
    published: dict[str, dict[Figure, float]] = {}
    """By the title of a tested corpus."""

    @field_validator("test", mode="before")
    @classmethod
    def _accept_bare_names(cls, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return [{"name": each} if isinstance(each, str) else each for each in value]

    @model_validator(mode="after")
    def _need_something_to_run(self) -> "Row":
        if self.gold is not True and not self.synthetic:
            raise ValueError("a row needs `synthetic` to go without gold, or to have it last")
        if self.seeds == [] and not self.dev_seeds:
            raise ValueError("a row needs a seed")
        return self

    @property
    def slug(self) -> str:
        return "-".join(regex.findall(r"\w+", self.name.lower()))


class Grid(BaseModel):
    model_config = ConfigDict(extra="forbid")

    recipe: str
    runs: Path
    results: Path
    """A `.json` file that holds every run, or a folder with a file for each."""
    figures: list[Figure] = Field(min_length=1)
    seeds: list[int] = Field(default=[1], min_length=1)
    dev_seeds: list[int] | None = None
    set: dict[str, Any] = {}
    parallel: Parallel | None = None
    rows: list[Row] = Field(min_length=1)

    def seeds_of(self, row: Row, test: bool) -> list[int]:
        own = (row.seeds, self.seeds)
        choices = own if test else (row.dev_seeds, self.dev_seeds, *own)
        return next(seeds for seeds in choices if seeds is not None)


def read_grid(path: Path) -> Grid:
    values, lines = read_yaml(path)
    try:
        grid = Grid.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        line = lines.get(str(problem["loc"][0]), 1)
        raise error_at(path, line, f"{key}: {problem['msg']}") from None
    for slug, count in Counter(row.slug for row in grid.rows).items():
        if count > 1:
            raise error_at(path, lines["rows"], f"{count} rows are named like {slug}; rename one")
    if grid.parallel and any(row.baseline or row.test or row.published for row in grid.rows):
        raise error_at(
            path, lines["rows"], "with `parallel`, a row has no baseline, test or published"
        )
    if not grid.parallel and any(row.synthetic for row in grid.rows):
        raise error_at(path, lines["rows"], "a row with `synthetic` needs the grid's `parallel`")
    return grid


def row_recipe(path: Path, grid: Grid, row: Row, seed: int, overrides: Sequence[str]) -> Recipe:
    """The row's keys beat the grid's, and the command line's beat both."""
    asked = parse_overrides(overrides)
    own = {"seed": seed, "output_dir": str(grid.runs / f"{row.slug}.{seed}")}
    if taken := [key for key, _ in asked if key in own]:
        raise DiscourseError(f"--{taken[0]} is set for each run; use --seeds or --results")
    changes = [(key, value, str(path)) for key, value in grid.set.items()]
    changes += [(key, value, f"{path}: {row.name}") for key, value in (row.set | own).items()]
    changes += [(key, value, "command line") for key, value in asked]
    return vary_recipe(path.parent / grid.recipe, changes)
