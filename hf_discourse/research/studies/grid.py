"""A grid file: the rows of one table, each a recipe with some keys changed."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import regex
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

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


class Row(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: str = Field(pattern=r"\w")
    baseline: bool = False
    set: dict[str, Any] = {}
    seeds: list[int] | None = Field(None, min_length=1)
    test: list[ScoredCorpus] | None = None
    published: dict[str, dict[Figure, float]] = {}
    """By the title of a tested corpus."""

    @field_validator("test", mode="before")
    @classmethod
    def _accept_bare_names(cls, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return [{"name": each} if isinstance(each, str) else each for each in value]

    @property
    def slug(self) -> str:
        return "-".join(regex.findall(r"\w+", self.name.lower()))


class Grid(BaseModel):
    model_config = ConfigDict(extra="forbid")

    recipe: str
    runs: Path
    results: Path
    figures: list[Figure] = Field(min_length=1)
    seeds: list[int] = Field(default=[1], min_length=1)
    set: dict[str, Any] = {}
    rows: list[Row] = Field(min_length=1)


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
