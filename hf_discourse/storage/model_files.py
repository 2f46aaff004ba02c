"""The names of a model's files."""

import hashlib
from pathlib import Path

BUNDLED = Path(__file__).parent.parent / "bundled"
BUNDLED_MODELS = {
    name: BUNDLED.with_name(name.replace("-", "_"))
    for name in ("bundled", "bundled-small", "bundled-open")
}
DEFAULT_MODEL = "bundled-small"
"""It reads text unless another is named. Fine-tuning and exports start from `BUNDLED`."""

CONFIG = "config.json"
HEADS_FILE = "discourse_heads.safetensors"
GRAPHS_FILE = "discourse_graphs.safetensors"
RECIPE = "recipe.yaml"
METRICS = "metrics.json"
CARD = "README.md"
LICENSE = "LICENSE"  # beside a card whose licence is `other`
PLACEHOLDER_ID = "USER/MODEL"  # in a card, until the model is published

COMPACT_FOLDER = "compact"
COMPACT_CONFIG = "discourse.json"
ADAPTER = "lora.safetensors"

PACKED_FOLDER = "packed"
PACKED_CONFIG = "encoder.json"
PACKED_LAYERS = "layers.safetensors"
PACKED_VOCABULARY = "vocabulary.safetensors"
PACKED_TOKENIZER = "tokenizer.json.xz"

ONNX_FOLDER = "onnx"
ONNX_GRAPH = "encoder_int8.onnx"
ONNX_INFO = "conversion.json"
TOKENIZER = "tokenizer.json"

# What loading a model may read.
PATTERNS = (
    *(CONFIG, COMPACT_CONFIG, PACKED_CONFIG, PACKED_TOKENIZER, RECIPE, METRICS, f"{ONNX_FOLDER}/*"),
    *("*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "*.model"),
)


def local_folder(name: str | Path | None) -> Path:
    """A bundled model's name stands for its folder, unless one of the user's has that name."""
    path = Path(name or BUNDLED_MODELS[DEFAULT_MODEL]).expanduser()
    return BUNDLED_MODELS.get(name, path) if isinstance(name, str) and not path.is_dir() else path


def model_label(folder: Path) -> str:
    """What a record says of its model: a name that is no path, and a digest as its version."""
    digest = hashlib.sha256()
    for name in (CONFIG, COMPACT_CONFIG, METRICS, HEADS_FILE):
        if (folder / name).is_file():
            digest.update((folder / name).read_bytes())
    folder = folder.resolve()
    names = {path.resolve(): name for name, path in BUNDLED_MODELS.items()}
    if folder.parent.name == "snapshots":  # in the Hub's cache
        names[folder] = folder.parent.parent.name.removeprefix("models--").replace("--", "/")
    return f"{names.get(folder, folder.name)}@{digest.hexdigest()[:8]}"
