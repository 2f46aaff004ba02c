"""Parses that the scripts on counting share. Each is made once for a model, and kept."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import xxhash
from typer import Option

from hf_discourse.core.document import Document
from hf_discourse.formats.jsonl import read_documents
from hf_discourse.formats.output import write_documents
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.runtime.onnx_cache import model_key
from hf_discourse.storage.model_files import local_folder

KEPT = Path(tempfile.gettempdir()) / "hf-discourse-parses"
Folder = Annotated[Path, Option(help="The folder in which parses are kept between runs.")]


def kept_parse(documents: Sequence[Document], model: str, folder: Path) -> list[Document]:
    texts = xxhash.xxh3_64_hexdigest("\0".join(document.text for document in documents).encode())
    path = folder / f"{model_key(local_folder(model))[:12]}-{texts}.jsonl"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_documents(ModelChoice(model).load().pipe(documents), "jsonl", path)
    return read_documents(path)
