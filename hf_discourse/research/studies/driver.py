"""Doing the runs of a grid that have no result yet."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from hf_discourse.errors import DiscourseError
from hf_discourse.research.studies import runs, synthetic
from hf_discourse.research.studies.grid import Grid, Row, read_grid, row_recipe
from hf_discourse.research.studies.result_files import (
    Result,
    is_one_file,
    read_results,
    save_result,
)
from hf_discourse.research.studies.tables import dev_table, results_table, synthetic_table
from hf_discourse.training.recipe import Recipe
from hf_discourse.training.run_folder import lasting_keys


@dataclass(frozen=True)
class Study:
    path: Path
    seeds: Sequence[int] = ()
    only: Sequence[str] = ()
    overrides: Sequence[str] = ()
    results: Path | None = None
    test: bool = True
    keep_models: bool = False

    def run(self, train: bool = True) -> str:
        """Returns the table, in Markdown. Every recipe is checked before the first one trains."""
        grid = read_grid(self.path)
        if self.results:
            folder = self.results.with_suffix("") if is_one_file(self.results) else self.results
            grid = grid.model_copy(update={"results": self.results, "runs": folder / "runs"})
        if grid.parallel and self.keep_models:
            raise DiscourseError("a grid with `parallel` keeps no models; leave --keep-models out")
        rows, stored = self._rows(grid), read_results(grid.results)
        plan = {
            f"{row.slug}.{seed}": (row, row_recipe(self.path, grid, row, seed, self.overrides))
            for row in rows
            for seed in self._seeds(grid, row)
        }
        for name, (row, recipe) in plan.items():
            _check_settings(grid, name, stored.get(name), runs.describe(grid, row, recipe))
        for name, (row, recipe) in plan.items():
            if train and not self._is_done(grid, stored.get(name)):
                print(f"{row.name}, seed {recipe.training['seed']}", file=sys.stderr)
                with redirect_stdout(sys.stderr):  # `Trainer` prints its log
                    stored[name] = stored.get(name, {}) | self._run(grid, row, recipe)
                save_result(grid.results, name, stored[name], grid.runs / ".lock")
        return self._table(grid, rows, stored)

    @property
    def _split(self) -> str:
        return "test" if self.test else "dev"

    def _seeds(self, grid: Grid, row: Row) -> list[int]:
        return list(dict.fromkeys(self.seeds or grid.seeds_of(row, self.test)))

    def _is_done(self, grid: Grid, result: Result | None) -> bool:
        """An ordinary run is scored on dev as it trains."""
        return result is not None and (self._split in result or not (self.test or grid.parallel))

    def _run(self, grid: Grid, row: Row, recipe: Recipe) -> Result:
        about = {"row": row.name, "seed": recipe.training["seed"]}
        about |= runs.describe(grid, row, recipe)
        if not grid.parallel:
            return about | runs.run(row, recipe, self.test, self.keep_models)
        folds = synthetic.run(row, recipe, grid.parallel, self.path.parent, self._split)
        return about | {self._split: folds}

    def _table(self, grid: Grid, rows: list[Row], stored: dict[str, Result]) -> str:
        def results(row: Row) -> list[Result]:
            if grid.parallel:  # its table shows both splits
                seeds = self.seeds or grid.seeds_of(row, True) + grid.seeds_of(row, False)
                return [stored[n] for seed in set(seeds) if (n := f"{row.slug}.{seed}") in stored]
            names = (f"{row.slug}.{seed}" for seed in self._seeds(grid, row))
            return [stored[name] for name in names if self._is_done(grid, stored.get(name))]

        done = [(row, results(row)) for row in rows]
        if grid.parallel:
            return synthetic_table(done, grid.figures)
        return results_table(done, grid.figures) if self.test else dev_table(done)

    def _rows(self, grid: Grid) -> list[Row]:
        names = [row.slug for row in grid.rows]
        if unknown := set(self.only) - {*names, *(row.name for row in grid.rows)}:
            raise DiscourseError(
                f"{self.path}: has no row {min(unknown)}; it has {', '.join(names)}"
            )
        return [row for row in grid.rows if not self.only or {row.name, row.slug} & {*self.only}]


def _check_settings(grid: Grid, name: str, result: Result | None, settings: Result) -> None:
    if result is None:
        return
    stored = result | {"recipe": lasting_keys(result.get("recipe", {}))}
    if any(stored.get(key) != value for key, value in settings.items()):
        raise DiscourseError(
            f"{grid.results}: {name} is the result of other settings; "
            "name another --results, or delete it"
        )
