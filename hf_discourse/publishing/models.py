"""A model as a full checkpoint: in a folder, or on the Hub."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.checkpoint import load_model, save_checkpoint
from hf_discourse.publishing.destination import Destination, listing
from hf_discourse.publishing.model_card import write_card
from hf_discourse.runtime.onnx_conversion import convert
from hf_discourse.storage.fetching import fetch_model
from hf_discourse.storage.files import read_text, staged_folder, write_text
from hf_discourse.storage.model_files import (
    CARD,
    LICENSE,
    METRICS,
    ONNX_FOLDER,
    PLACEHOLDER_ID,
    RECIPE,
)


def export_model(
    target: Path,
    name: str | Path | None = None,
    revision: str | None = None,
    onnx: bool = False,
    sense_tags: bool = False,
) -> None:
    """Write a model, the bundled one by default, as a checkpoint for the stock pipeline."""
    with staged_folder(target) as folder:
        source, settings = fetch_model(name, revision)
        if sense_tags and not (settings.tags_senses and "connective" in settings.heads):
            raise DiscourseError(
                "--tags senses needs a model that was trained with `conventions`, as the bundled "
                "one was"
            )
        model = load_model(source)
        save_checkpoint(model, folder, sense_tags)
        # A card shows the stock pipeline's own output, so it is made anew for other tags.
        for file in (RECIPE, METRICS) if sense_tags else (RECIPE, METRICS, CARD, LICENSE):
            if (source / file).is_file():
                shutil.copyfile(source / file, folder / file)
        if not (folder / CARD).exists() and all((folder / f).exists() for f in (RECIPE, METRICS)):
            write_card(folder, model)
        if onnx:
            (folder / ONNX_FOLDER).mkdir()
            convert(folder, folder / ONNX_FOLDER)


def push_model(destination: Destination, name: str | Path | None, dry_run: bool = False) -> str:
    """Returns the commit's address or, for a dry run, the list of files."""
    with _exported(name) as folder:
        if not dry_run:
            destination.open()
        if (card := folder / CARD).exists():
            write_text(card, read_text(card).replace(PLACEHOLDER_ID, destination.repo_id))
        files = {path.name: path for path in folder.iterdir()}
        return listing(files) if dry_run else destination.commit(files, "Upload the model")


@contextmanager
def _exported(name: str | Path | None) -> Iterator[Path]:
    """Going through an export proves that the model loads, and leaves a run's other files out."""
    with tempfile.TemporaryDirectory(prefix="hf-discourse-") as scratch:
        export_model(Path(scratch) / "model", name)
        yield Path(scratch) / "model"
