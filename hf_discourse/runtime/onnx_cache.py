"""Converted encoders, kept under a key of the weights that they came from."""

import atexit
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import xxhash
from filelock import FileLock
from huggingface_hub.constants import HF_ASSETS_CACHE

from hf_discourse.errors import DiscourseError
from hf_discourse.runtime.graphs_file import ENCODER, MakeGraphs
from hf_discourse.runtime.hardware import safe_weight_bits
from hf_discourse.storage.fetching import encoder_folder, is_commit
from hf_discourse.storage.files import read_json, staged_folder, write_json
from hf_discourse.storage.model_files import GRAPHS_FILE, ONNX_FOLDER, ONNX_INFO, PACKED_CONFIG
from hf_discourse.storage.model_settings import Settings
from hf_discourse.storage.packed import is_packed

_CONVERSION = 4  # raise it when the same files would give another graph
_KEYED = (
    "*.safetensors",
    "config.json",
    "discourse.json",
    "tokenizer*.json*",
    "vocab.*",
    PACKED_CONFIG,
)


class CannotConvertError(DiscourseError):
    """The model cannot be had in ONNX Runtime, but torch can run it."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(f"{reason}; {remedy}choose --backend torch")
        self.reason = reason


def cache_root() -> Path:
    root = os.environ.get("HF_DISCOURSE_CACHE") or Path(HF_ASSETS_CACHE) / "hf-discourse"
    return Path(root).expanduser()


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder):
            return True
    except OSError:
        return False


@cache
def _passing_root() -> Path:
    """Private, and gone when this process ends."""
    root = tempfile.mkdtemp(prefix="hf-discourse-")
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return Path(root)


def model_key(folder: Path, settings: Settings) -> str:
    """The same for the same weights, wherever they lie."""
    return files_key(folder, encoder_folder(folder, settings))


def converted(folder: Path, settings: Settings, graphs: MakeGraphs, quiet: bool) -> Path:
    """The folder of the model's ONNX graphs, which are made if nobody has made them yet."""
    key = _conversion_key(folder, settings)
    exported = folder / ONNX_FOLDER
    if (exported / ONNX_INFO).is_file() and read_json(exported / ONNX_INFO).get("key") == key:
        return exported
    root = cache_root()
    note = f"Converting the model, once, into {root / key}"
    if is_packed(folder) and not ((root / key).is_dir() or _is_writable(root)):
        note = "Converting the model for this run only; set HF_DISCOURSE_CACHE to a writable folder"
        root = _passing_root()  # it converts in a few seconds, so it can do without a cache
    target = root / key
    if target.is_dir():
        return target
    encoder_folder(folder, settings)  # so that a failed download is not blamed on the cache
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{key}.lock")):
            if not target.is_dir():  # or another process made it while we waited
                with staged_folder(target) as draft:
                    convert_into(draft, folder, settings, graphs, "" if quiet else note)
    except OSError as error:
        raise CannotConvertError(
            f"{root}: cannot hold the converted model: {error.strerror}",
            "set HF_DISCOURSE_CACHE to another folder, or ",
        ) from None
    return target


def convert_into(
    target: Path, folder: Path, settings: Settings, make_graphs: MakeGraphs, note: str = ""
) -> None:
    from hf_discourse.runtime.onnx_conversion import convert

    graphs = make_graphs()
    if not (graphs.ranges or ENCODER in graphs.traced):
        raise CannotConvertError(f"{folder}: its kind of encoder cannot be traced into ONNX")
    if note:
        print(note, file=sys.stderr)
    convert(folder, encoder_folder(folder, settings), settings, graphs, target)
    info = {
        "key": _conversion_key(folder, settings),
        "model": model_key(folder, settings),
        "heads": [name for name in graphs.traced if name != ENCODER],
    }
    write_json(target / ONNX_INFO, info)


def _conversion_key(folder: Path, settings: Settings) -> str:
    return f"{cache_key(folder, settings)}-{_CONVERSION}-{safe_weight_bits()}"


def cache_key(folder: Path, settings: Settings) -> str:
    """A commit names its encoder for good, so that one need not be at hand."""
    return files_key(folder) if is_commit(settings.base_revision) else model_key(folder, settings)


def files_key(folder: Path, *encoder: Path) -> str:
    digest = xxhash.xxh3_128()
    for source in dict.fromkeys((folder, *encoder)):
        paths = {path for pattern in _KEYED for path in source.glob(pattern)}
        for path in sorted(paths - {source / GRAPHS_FILE}):
            digest.update(path.name.encode())
            # The Hub's cache links to a name that is the file's hash. With Xet, that links on.
            if source != folder and path.is_symlink() and path.readlink().parent.name == "blobs":
                digest.update(path.readlink().name.encode())
                continue
            with path.open("rb") as stream:
                while chunk := stream.read(1 << 20):
                    digest.update(chunk)
    return digest.hexdigest()
