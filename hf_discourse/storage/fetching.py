"""Finding a model's files: in the package, in a folder, in the cache, or on the Hub."""

from contextlib import suppress
from pathlib import Path

import regex

from hf_discourse.errors import DiscourseError
from hf_discourse.storage.model_files import (
    BUNDLED_MODELS,
    CARD,
    CONFIG,
    GRAPHS_FILE,
    HEADS_FILE,
    LICENSE,
    METRICS,
    RECIPE,
    TOKENIZER,
    local_folder,
)
from hf_discourse.storage.model_settings import Settings, read_settings
from hf_discourse.storage.packed import is_packed

_ENCODER_FILES = [
    "config.json",
    "*token*.json",
    "vocab.*",
    "merges.txt",
    "*.model",
    "model*.safetensors*",
]
_MODEL_FILES = [*_ENCODER_FILES, HEADS_FILE, GRAPHS_FILE, RECIPE, METRICS, CARD, LICENSE]


def fetch_model(name: str | Path | None, revision: str | None = None) -> tuple[Path, Settings]:
    """A trained model; the default one if there is no name. A compact one lacks its encoder."""
    folder = _find_model(name, revision)
    return folder, read_settings(folder, str(name or folder))


def encoder_folder(folder: Path, settings: Settings) -> Path:
    """Where a model's encoder lies. That of a compact model is fetched if need be."""
    if holds_encoder(folder):
        return folder
    return find_encoder(settings.base_model, settings.base_revision)


def holds_encoder(folder: Path) -> bool:
    return (folder / CONFIG).is_file() or is_packed(folder)


def is_commit(revision: str | None) -> bool:
    return bool(regex.fullmatch("[0-9a-f]{40}", revision or ""))


def _find_model(name: str | Path | None, revision: str | None) -> Path:
    if name is None or (name != "" and local_folder(name).is_dir()):
        if revision:
            raise DiscourseError("a revision can only be chosen for a model on the Hub")
        return local_folder(name)
    # A mistyped folder should not be answered with talk of the network.
    if not Path(name).expanduser().exists() and (isinstance(name, Path) or "/" not in name):
        raise DiscourseError(
            f"{name}: no such model folder; a Hub id looks like USER/MODEL, "
            f"and the package holds {', '.join(BUNDLED_MODELS)}"
        )
    return _fetch(str(name), revision, _MODEL_FILES)


def find_encoder(name: str, revision: str | None = None) -> Path:
    return _fetch(name, revision, _ENCODER_FILES)


def has_tokenizer(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in (TOKENIZER, "vocab.*", "*.model"))


def _fetch(name: str, revision: str | None, files: list[str]) -> Path:
    # Slow to import, and a model that lies in the package needs none of them.
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError

    from hf_discourse.storage.hub_errors import explained

    def snapshot(cached: bool) -> Path:
        found = snapshot_download(
            name,
            revision=revision,
            allow_patterns=files,
            ignore_patterns="*/*",
            local_files_only=cached,
        )
        return Path(str(found))

    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if path.exists():
        raise DiscourseError(f"{name}: is a file; name the model's folder")
    with explained(f"{name} is neither a folder nor in the cache, and cannot be downloaded"):
        try:
            # A commit never changes, so a cached one needs no request.
            if is_commit(revision):
                with suppress(LocalEntryNotFoundError):
                    folder = snapshot(cached=True)
                    if any(folder.glob("model*.safetensors")) and has_tokenizer(folder):
                        return folder
            return snapshot(cached=False)
        except HFValidationError:
            raise DiscourseError(f"{name}: no such model folder") from None
