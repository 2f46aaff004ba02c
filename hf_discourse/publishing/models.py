"""A model as a full checkpoint: in a folder, or on the Hub."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.checkpoint import load_model, save_checkpoint
from hf_discourse.parsing.backends import graphs_of
from hf_discourse.publishing.destination import Destination, listing
from hf_discourse.publishing.discretion import without_folders
from hf_discourse.publishing.model_card import write_card
from hf_discourse.runtime.onnx_cache import convert_into
from hf_discourse.storage.fetching import fetch_model
from hf_discourse.storage.files import read_text, staged_folder, write_text
from hf_discourse.storage.model_files import (
    BUNDLED,
    CARD,
    LICENSE,
    METRICS,
    ONNX_FOLDER,
    PLACEHOLDER_ID,
    RECIPE,
)
from hf_discourse.storage.yaml_files import load_yaml


def export_model(
    target: Path,
    name: str | Path | None = None,
    revision: str | None = None,
    onnx: bool = False,
    sense_tags: bool = False,
    strict: bool = True,
) -> None:
    """Write a model, `bundled` by default, as a checkpoint for the stock pipeline."""
    with staged_folder(target) as folder:
        source, settings = fetch_model(BUNDLED if name is None else name, revision)
        if sense_tags and not (
            settings.tags_senses and settings.senses and "connective" in settings.heads
        ):
            raise DiscourseError("--tags senses needs a model that has learnt them; train it anew")
        model, graphs = load_model(source), graphs_of(source)
        model.settings.base_model = without_folders(settings.base_model)
        save_checkpoint(model, folder, sense_tags, graphs, strict)
        for file in (RECIPE, METRICS, CARD, LICENSE):
            if (source / file).is_file():
                shutil.copyfile(source / file, folder / file)
        if (folder / RECIPE).is_file() and (folder / METRICS).is_file():
            had_paths = drop_paths(folder / RECIPE)
            # A card shows the recipe and the stock pipeline's output.
            if had_paths or sense_tags or not (folder / CARD).exists():
                model.settings.base_model = settings.base_model
                write_card(folder, model)
        if onnx:
            (folder / ONNX_FOLDER).mkdir()
            convert_into(folder / ONNX_FOLDER, folder, settings, lambda: graphs)


def drop_paths(recipe: Path) -> bool:
    """Returns whether a saved recipe had any path from a root or a home."""
    saved = load_yaml(recipe)
    if (public := without_folders(saved)) != saved:
        write_text(recipe, yaml.safe_dump(public, sort_keys=False, allow_unicode=True))
    return public != saved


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
