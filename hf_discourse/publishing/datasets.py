"""Corpora as Parquet datasets: in a folder, or on the Hub."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import regex
from huggingface_hub.errors import RemoteEntryNotFoundError
from pyarrow import parquet

from hf_discourse.corpora.bank.facts import bank_facts
from hf_discourse.corpora.corpus import MANIFEST, Corpus
from hf_discourse.corpora.exported import FORMAT_VERSION, parquet_path, read_manifest
from hf_discourse.corpora.stats import split_counts
from hf_discourse.corpora.views import HUB_SPLITS, VIEWS
from hf_discourse.errors import DiscourseError
from hf_discourse.publishing.cards import render_card
from hf_discourse.publishing.destination import Destination, listing
from hf_discourse.publishing.discretion import for_publishing
from hf_discourse.publishing.hub_metadata import language_codes, license_keys, write_terms
from hf_discourse.publishing.licenses import strictest, why_not_public
from hf_discourse.storage.files import (
    staged_folder,
    visible_files,
    write_json,
    write_text,
)


def export_datasets(target: Path, corpora: Sequence[Corpus], fields: Sequence[str] = ()) -> None:
    corpora = for_publishing(corpora, fields)
    with staged_folder(target) as folder:
        _write(folder, corpora, "USER/DATASET", {})


def push_datasets(
    destination: Destination,
    corpora: Sequence[Corpus],
    dry_run: bool = False,
    fields: Sequence[str] = (),
) -> str:
    """Add corpora to a repository, keeping those it has. Returns as `push_model` does."""
    for corpus in corpora:
        if not destination.private and (reason := why_not_public(corpus.origin.license)):
            raise DiscourseError(
                f"{corpus.name} is never pushed to a public repository: {reason}; "
                "use --private, or `data export`"
            )
    corpora = for_publishing(corpora, fields)
    earlier, parent = ({}, None) if dry_run else _open(destination)
    with tempfile.TemporaryDirectory(prefix="hf-discourse-") as scratch:
        _write(Path(scratch), corpora, destination.repo_id, earlier)
        files = {p.relative_to(scratch).as_posix(): p for p in visible_files(Path(scratch))}
        message = f"Upload {', '.join(corpus.name for corpus in corpora)}"
        return listing(files) if dry_run else destination.commit(files, message, parent)


def _open(destination: Destination) -> tuple[dict[str, Any], str | None]:
    """The corpora that the repository already has, and the commit at which it has them."""
    destination.open()
    api, repo_id = destination.api, destination.repo_id
    with destination.explaining():
        commit = api.repo_info(repo_id, repo_type="dataset").sha
        try:
            path = api.hf_hub_download(repo_id, MANIFEST, repo_type="dataset", revision=commit)
        except RemoteEntryNotFoundError:
            return {}, commit
    return read_manifest(Path(path), repo_id), commit


def _write(folder: Path, corpora: Sequence[Corpus], repo_id: str, earlier: dict[str, Any]) -> None:
    entries: dict[str, Any] = {}
    for corpus in corpora:
        # Configuration names and file patterns allow few characters.
        name = regex.sub(r"[^\w.-]+", "-", corpus.name).strip("._-") or "corpus"
        if name in entries:
            raise DiscourseError(f"two corpora are named {name}; rename a folder")
        entries[name] = asdict(corpus.origin) | {
            "counts": split_counts(corpus),
            "left_out": Counter(note.reason for note in corpus.notes if note.left_out),
            "model_labelled": corpus.origin.model_labelled
            or any(
                r.score is not None
                for ds in corpus.splits.values()
                for d in ds
                for r in d.relations
            ),
            "views": {view: _write_view(folder, name, corpus, view) for view in VIEWS},
        }
    entries = earlier | entries
    write_json(folder / MANIFEST, {"format_version": FORMAT_VERSION, "corpora": entries})
    license = strictest(entry["license"] for entry in entries.values())
    write_text(folder / "README.md", _card(entries, repo_id, license))
    if license == "other":
        write_terms(folder, entries)


def _write_view(folder: Path, name: str, corpus: Corpus, view: str) -> list[str]:
    datasets = corpus.to_datasets(view)
    for split, dataset in datasets.items():
        path = folder / parquet_path(name, view, split)
        path.parent.mkdir(parents=True, exist_ok=True)
        parquet.write_table(dataset.data.table, path)
    return list(datasets)


def _card(entries: dict[str, Any], repo_id: str, license: str) -> str:
    configs = [
        {
            "config_name": f"{name}-{view}",
            "data_files": [
                {"split": split, "path": parquet_path(name, view, split)} for split in splits
            ],
        }
        for name, entry in entries.items()
        for view, splits in entry["views"].items()
        if splits
    ]
    metadata = {
        "pretty_name": "Shallow discourse corpora",
        "language": sorted(language_codes(entry["language"] for entry in entries.values())),
        **license_keys(license, "see-sources"),
        "task_categories": ["token-classification", "text-classification"],
        "tags": ["hf-discourse", "discourse-parsing", "pdtb"],
        "configs": configs,
    }
    return render_card(
        "dataset.md.jinja",
        metadata,
        repo_id=repo_id,
        corpora=entries,
        splits=HUB_SPLITS,
        bank=bank_facts(entries),
    )
