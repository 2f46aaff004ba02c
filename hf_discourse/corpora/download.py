"""Fetching the open corpora. A file appears only once it is whole and matches its checksum."""

import hashlib
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

from huggingface_hub.utils import httpx

from hf_discourse.core.progress import progress_bar
from hf_discourse.corpora.sources import REPOSITORIES, SourceFile, source_files
from hf_discourse.errors import DiscourseError
from hf_discourse.storage.files import staged

GITHUB = "https://raw.githubusercontent.com/{repository}/{commit}/{path}"
_AT_ONCE = 8


def download_corpus(
    name: str, data_dir: Path, mirror: str | None = None, quiet: bool = False
) -> int:
    """Fetch the files that are missing or differ, and return their number."""
    return fetch_files(
        name,
        [f for f in source_files(name) if not _is_intact(f, data_dir)],
        data_dir,
        mirror,
        quiet,
    )


def fetch_files(
    name: str,
    files: Sequence[SourceFile],
    data_dir: Path,
    mirror: str | None = None,
    quiet: bool = False,
) -> int:
    if not files:
        return 0
    template = _template(mirror or os.environ.get("HF_DISCOURSE_MIRROR"))
    pool = ThreadPoolExecutor(_AT_ONCE)
    with (
        httpx.Client(follow_redirects=True, timeout=20) as client,
        progress_bar(f"Downloading {name}", "file", len(files), quiet) as bar,
    ):
        try:
            for _ in pool.map(lambda file: _fetch(client, template, file, data_dir), files):
                bar.update()
        except _Failed as failure:
            folder = failure.folder
            repository, commit = REPOSITORIES[folder]
            raise DiscourseError(
                f"{name} could not be downloaded: {failure}; run this again, or put a copy of "
                f"https://github.com/{repository} at commit {commit} in {data_dir / folder}"
            ) from None
        finally:
            pool.shutdown(cancel_futures=True)
    return len(files)


class _Failed(Exception):
    def __init__(self, reason: str, file: SourceFile) -> None:
        super().__init__(reason)
        self.folder = file.folder


def _template(mirror: str | None) -> str:
    """A mirror is a copy of a data folder, unless its address has fields of its own."""
    if not mirror:
        return GITHUB
    if not mirror.startswith(("http://", "https://")):
        raise DiscourseError("expected the mirror to be an http:// or https:// address")
    return mirror if "{path}" in mirror else mirror.rstrip("/") + "/{folder}/{path}"


def _is_intact(file: SourceFile, data_dir: Path) -> bool:
    path = file.under(data_dir)
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == file.sha256


def _fetch(client: Any, template: str, file: SourceFile, data_dir: Path) -> None:
    repository, commit = REPOSITORIES[file.folder]
    fields = {"repository": repository, "commit": commit, "folder": file.folder, "path": file.path}
    for field, value in fields.items():
        template = template.replace(f"{{{field}}}", quote(value))
    try:
        response = client.get(template)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _Failed(
            f"no network, or the connection was lost ({type(error).__name__})", file
        ) from None
    if not response.is_success:
        raise _Failed(
            f"the server answered with error {response.status_code} for {file.path}", file
        )
    if hashlib.sha256(response.content).hexdigest() != file.sha256:
        raise _Failed(f"{file.path} does not match its checksum", file)
    target = file.under(data_dir)
    with staged(target) as draft:
        draft.write_bytes(response.content)
        if target.exists():  # it may hold someone's corrections
            kept = target.replace(target.with_name(f"{target.name}.modified"))
            print(
                f"{target} did not match its checksum, and is kept as {kept.name}", file=sys.stderr
            )
