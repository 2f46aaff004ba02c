"""Run a grid of recipes and seeds, and print its table. docs/training.md describes grids."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from hf_discourse.errors import DiscourseError, reported

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def main(
    context: typer.Context,
    grid: Annotated[Path, Argument(help="A grid file, such as those in recipes/studies.")],
    seeds: Annotated[str, Option(help="Such as 1,2,3.", show_default="the grid's")] = "",
    only: Annotated[list[str] | None, Option(help="A row's name. Repeat it for more.")] = None,
    split: Annotated[Literal["dev", "test"], Option(help="dev leaves test unscored.")] = "test",
    results: Annotated[Path | None, Option(help="Another folder or .json file.")] = None,
    keep_models: Annotated[bool, Option("--keep-models", help="Save full checkpoints.")] = False,
    table_only: Annotated[bool, Option("--table-only", help="Train nothing.")] = False,
) -> None:
    """Do the runs that have no result yet. Any other --key value changes every run's recipe."""
    with reported():
        numbers = [seed.strip() for seed in seeds.split(",")] if seeds else []
        if not all(map(str.isdecimal, numbers)):
            raise DiscourseError(f"expected --seeds such as 1,2,3, found {seeds!r}")
        from hf_discourse.research.studies.driver import Study

        chosen = list(map(int, numbers))
        study = Study(grid, chosen, only or (), context.args, results, split == "test", keep_models)
        print(study.run(train=not table_only))


if __name__ == "__main__":
    app()
