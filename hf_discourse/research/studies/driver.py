"""Doing the runs of a grid that have no result file yet."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hf_discourse.errors import DiscourseError
from hf_discourse.research.studies import runs
from hf_discourse.research.studies.grid import Grid, Row, read_grid, row_recipe
from hf_discourse.research.studies.tables import dev_table, results_table
from hf_discourse.storage.files import read_json, write_json
from hf_discourse.training.recipe import Recipe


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
            grid = grid.model_copy(update={"results": self.results, "runs": self.results / "runs"})
        plan = [
            (row, row_recipe(self.path, grid, row, seed, self.overrides))
            for row in self._rows(grid)
            for seed in dict.fromkeys(self.seeds or row.seeds or grid.seeds)
        ]
        finished = [self._finished(grid, row, recipe) for row, recipe in plan]
        by_row: dict[str, list[dict[str, Any]]] = {row.name: [] for row, _ in plan}
        for (row, recipe), result in zip(plan, finished, strict=True):
            if result is None and train:
                print(f"{row.name}, seed {recipe.training['seed']}", file=sys.stderr)
                with redirect_stdout(sys.stderr):  # `Trainer` prints its log
                    result = runs.run(row, recipe, self.test, self.keep_models)
                write_json(_result_file(grid, row, recipe), result)
            if result:
                by_row[row.name].append(result)
        rows = [(row, by_row[row.name]) for row in self._rows(grid)]
        return results_table(rows, grid.figures) if self.test else dev_table(rows)

    def _rows(self, grid: Grid) -> list[Row]:
        names = [row.slug for row in grid.rows]
        if unknown := set(self.only) - {*names, *(row.name for row in grid.rows)}:
            raise DiscourseError(
                f"{self.path}: has no row {min(unknown)}; it has {', '.join(names)}"
            )
        return [row for row in grid.rows if not self.only or {row.name, row.slug} & {*self.only}]

    def _finished(self, grid: Grid, row: Row, recipe: Recipe) -> dict[str, Any] | None:
        if not (path := _result_file(grid, row, recipe)).is_file():
            return None
        result = read_json(path)
        if any(result.get(key) != value for key, value in runs.describe(row, recipe).items()):
            raise DiscourseError(
                f"{path} is the result of other settings; name another --results, or delete it"
            )
        return result if "test" in result or not self.test else None


def _result_file(grid: Grid, row: Row, recipe: Recipe) -> Path:
    return grid.results / f"{row.slug}.{recipe.training['seed']}.json"
