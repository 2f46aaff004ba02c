"""Making a finished run the model that ships in the package."""

import shutil
import tempfile
from pathlib import Path

from hf_discourse.errors import DiscourseError
from hf_discourse.publishing.models import export_model
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import ADAPTER, CARD, COMPACT_FOLDER, METRICS, RECIPE


def bundle(run: Path, target: Path) -> None:
    """Copy the run's compact model as it is, with its recipe and the scores that it has."""
    if not (run / COMPACT_FOLDER / ADAPTER).is_file():
        raise DiscourseError(f"expected {run} to be a finished run with LoRA")
    if not read_json(run / METRICS)["scores"].get("test"):
        raise DiscourseError(f"{run} has no test scores; run scripts/score_run.py on it first")
    shutil.copytree(run / COMPACT_FOLDER, target, dirs_exist_ok=True)
    for name in (RECIPE, METRICS):
        shutil.copyfile(run / name, target / name)


def copy_card(model: Path, target: Path) -> None:
    """A compact model has no card of its own, so take the one that an export gives it."""
    with tempfile.TemporaryDirectory() as scratch:
        export_model(Path(scratch) / "model", model)
        shutil.copyfile(Path(scratch) / "model" / CARD, target)
