"""Finding a model's files: in a folder, in the cache, or on the Hub."""

from pathlib import Path

from huggingface_hub import snapshot_download

_MODEL_FILES = ["*.json", "model*.safetensors", "*.txt", "*.model"]


def fetch_model(name: str, revision: str | None = None) -> Path:
    if Path(name).is_dir():
        return Path(name)
    return Path(snapshot_download(name, revision=revision, allow_patterns=_MODEL_FILES))
