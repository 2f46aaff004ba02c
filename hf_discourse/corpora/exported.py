"""Corpora that `data export` or `data push` wrote, from a folder or the Hub."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from datasets import Dataset
from huggingface_hub import hf_hub_download
from pyarrow import ArrowException, parquet

from hf_discourse.corpora.corpus import MANIFEST, Corpus, Origin
from hf_discourse.corpora.views import HUB_SPLITS, from_documents_view
from hf_discourse.errors import DiscourseError, first_line
from hf_discourse.storage.files import read_json
from hf_discourse.storage.hub_errors import explained

FORMAT_VERSION = 1


def load_exported(source: str, name: str | None, revision: str | None = None) -> Corpus:
    """One corpus of an exported folder or a Hub dataset. `name` is optional if it has no other."""
    local = Path(source).expanduser().is_dir()

    def fetch(file: str) -> Path:
        if local:
            return Path(source).expanduser() / file
        with explained(f"{source} is not a path, and {file} could not be fetched from the Hub"):
            return Path(hf_hub_download(source, file, repo_type="dataset", revision=revision))

    entries = read_manifest(fetch(MANIFEST), source)
    name = name or (next(iter(entries)) if len(entries) == 1 else "")
    name = name if name in entries else name.removesuffix("-documents")
    if name not in entries:
        raise DiscourseError(f"expected {source}:NAME, with NAME one of {', '.join(entries)}")
    splits = {}
    for split in entries[name]["counts"]:
        file = fetch(parquet_path(name, "documents", HUB_SPLITS[split]))
        try:
            splits[split] = from_documents_view(
                Dataset(parquet.read_table(file), fingerprint=split)
            )
        except (ArrowException, OSError, KeyError) as error:
            raise DiscourseError(f"{file}: cannot be read: {first_line(error)}") from None
    origin = Origin(
        **{f.name: entries[name][f.name] for f in fields(Origin) if f.name in entries[name]}
    )
    return Corpus(name, origin if local else replace(origin, dataset=source), splits)


def read_manifest(path: Path, source: str) -> dict[str, Any]:
    manifest = read_json(path)
    if manifest.get("format_version") != FORMAT_VERSION:
        raise DiscourseError(
            f"{source}: has format version {manifest.get('format_version')}, and this release "
            f"reads up to {FORMAT_VERSION}; upgrade hf-discourse"
        )
    return manifest["corpora"]


def parquet_path(name: str, view: str, split: str) -> str:
    return f"{name}/{view}/{split}.parquet"
