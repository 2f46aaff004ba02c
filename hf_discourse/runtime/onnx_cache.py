"""Converted encoders, kept under a key of the weights that they came from."""

import os
import sys
from pathlib import Path

import xxhash
from filelock import FileLock
from huggingface_hub.constants import HF_ASSETS_CACHE

from hf_discourse.errors import DiscourseError
from hf_discourse.runtime.hardware import safe_weight_bits
from hf_discourse.storage.fetching import find_encoder
from hf_discourse.storage.files import read_json, staged_folder
from hf_discourse.storage.model_files import CONFIG, ONNX_FOLDER, ONNX_INFO
from hf_discourse.storage.model_settings import read_settings

_CONVERSION = 2  # raise it when the same weights would give another graph
_BERT_LIKE = ("bert", "roberta", "xlm-roberta")
_KEYED = ("*.safetensors", "config.json", "discourse.json", "tokenizer*.json", "vocab.*")


class CannotConvertError(DiscourseError):
    """The model cannot be had in int8, but torch can run it."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(f"{reason}; {remedy}choose --backend torch")
        self.reason = reason


def check_convertible(folder: Path) -> None:
    config = read_json(_source_folders(folder)[-1] / CONFIG)
    is_bert_like = config.get("model_type") in _BERT_LIKE and config.get("hidden_act") == "gelu"
    if not is_bert_like or config.get("is_decoder"):
        raise CannotConvertError(f"{folder}: the onnx backend takes BERT, RoBERTa and XLM-R")


def model_key(folder: Path) -> str:
    """The same for the same files, wherever they lie."""
    digest = xxhash.xxh3_128()
    for source in _source_folders(folder):
        for path in sorted({path for pattern in _KEYED for path in source.glob(pattern)}):
            digest.update(path.name.encode())
            # The Hub's cache links to a name that is the file's hash. With Xet, that links on.
            if source != folder and path.is_symlink() and path.readlink().parent.name == "blobs":
                digest.update(path.readlink().name.encode())
                continue
            with path.open("rb") as stream:
                while chunk := stream.read(1 << 20):
                    digest.update(chunk)
    return digest.hexdigest()


def conversion_key(folder: Path) -> str:
    return f"{model_key(folder)}-{_CONVERSION}-{safe_weight_bits()}"


def converted(folder: Path, quiet: bool) -> Path:
    """The folder of the model's ONNX graphs, which are made if nobody has made them yet."""
    check_convertible(folder)
    key = conversion_key(folder)
    exported = folder / ONNX_FOLDER
    if (exported / ONNX_INFO).is_file() and read_json(exported / ONNX_INFO).get("key") == key:
        return exported
    root = Path(os.environ.get("HF_DISCOURSE_CACHE") or Path(HF_ASSETS_CACHE) / "hf-discourse")
    target = root.expanduser() / key
    if target.is_dir():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{key}.lock")):
            if not target.is_dir():  # or another process made it while we waited
                if not quiet:
                    print(f"Converting the model to int8, once, into {target}", file=sys.stderr)
                from hf_discourse.runtime.onnx_conversion import convert

                with staged_folder(target) as draft:
                    convert(folder, draft)
    except OSError as error:
        raise CannotConvertError(
            f"{root}: cannot hold the converted model: {error.strerror}",
            "set HF_DISCOURSE_CACHE to another folder, or ",
        ) from None
    return target


def _source_folders(folder: Path) -> list[Path]:
    if (folder / CONFIG).is_file():
        return [folder]
    settings = read_settings(folder, str(folder))
    return [folder, find_encoder(settings.base_model, settings.base_revision)]
