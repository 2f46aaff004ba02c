"""Parses that the scripts on counting share. Each is made once for a model, in int8, and kept."""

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

KEPT = Path(tempfile.gettempdir()) / "hf-discourse-parses"
Folder = Annotated[Path, Option(help="The folder in which parses are kept between runs.")]


def kept_parse(documents: Sequence[Document], model: str, folder: Path) -> list[Document]:
    texts = xxhash.xxh3_64_hexdigest("\0".join(document.text for document in documents).encode())
    choice = ModelChoice(model, backend="onnx")
    path = folder / f"{choice.placement.model_key[:12]}-{texts}.jsonl"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_documents(choice.load().parse(documents), "jsonl", path)
    return read_documents(path)
