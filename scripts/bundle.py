"""Make a finished, scored run a bundled model, and write its card.

scripts/run python scripts/bundle.py runs/bundled
scripts/run python scripts/bundle.py runs/bundled-open --name bundled-open
scripts/run python scripts/bundle.py    # only the card and the graphs, after code or scores changed
"""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument

from hf_discourse.errors import DiscourseError, reported
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.modeling.tracing import trace
from hf_discourse.publishing.models import export_model
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import (
    BUNDLED_MODELS,
    CARD,
    COMPACT_FOLDER,
    GRAPHS_FILE,
    METRICS,
    PACKED_FOLDER,
    RECIPE,
)

CARDS = Path(__file__).parent.parent / "model_cards"


def bundle(run: Path, target: Path) -> None:
    """Copy the run's packed or compact model as it is, with its recipe and its scores."""
    small = next(filter(Path.is_dir, (run / PACKED_FOLDER, run / COMPACT_FOLDER)), None)
    if not small:
        raise DiscourseError(f"expected {run} to be a finished run, packed or with LoRA")
    if not read_json(run / METRICS)["scores"].get("test"):
        raise DiscourseError(f"{run} has no test scores; run scripts/score_run.py on it first")
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(small, target)
    for name in (RECIPE, METRICS):
        shutil.copyfile(run / name, target / name)


def copy_card(model: Path, target: Path) -> None:
    """A compact model has no card of its own, so take the one that an export gives it."""
    with tempfile.TemporaryDirectory() as scratch:
        export_model(Path(scratch) / "model", model)
        shutil.copyfile(Path(scratch) / "model" / CARD, target)


def main(
    run: Annotated[Path | None, Argument()] = None,
    name: Literal["bundled", "bundled-small", "bundled-open"] = "bundled",
) -> None:
    with reported():
        if run:
            bundle(run, BUNDLED_MODELS[name])
        else:
            trace(load_model(BUNDLED_MODELS[name])).write(BUNDLED_MODELS[name] / GRAPHS_FILE)
        copy_card(BUNDLED_MODELS[name], CARDS / f"{name}.md")


if __name__ == "__main__":
    typer.run(main)
