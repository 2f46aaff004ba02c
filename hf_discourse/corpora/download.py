"""Fetching the open corpora. A file appears only once it is whole and matches its checksum."""

import hashlib
import os
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, cast
from urllib.parse import quote

from huggingface_hub.utils import httpx

from hf_discourse.core.progress import progress_bar
from hf_discourse.corpora.patient_client import FetchError, PatientClient
from hf_discourse.corpora.sources import REPOSITORIES, SourceFile, source_files
from hf_discourse.errors import DiscourseError, remark
from hf_discourse.storage.files import staged

GITHUB = "https://raw.githubusercontent.com/{repository}/{commit}/{path}"
GITHUB_ARCHIVE = "https://codeload.github.com/{repository}/tar.gz/{commit}"
_SMALL = ("ted-mdb", "chinese-ted")  # repositories that hold little but the wanted files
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
    by_folder = defaultdict(list)
    for file in files:
        by_folder[file.folder].append(file)
    with (
        httpx.Client(follow_redirects=True, timeout=20) as client,
        progress_bar(f"Downloading {name}", "file", len(files), quiet) as bar,
    ):
        for folder, wanted in by_folder.items():
            try:
                _Repository(folder, wanted, data_dir, bar.update).fetch(client, template)
            except FetchError as failure:
                repository, commit = REPOSITORIES[folder]
                raise DiscourseError(
                    f"{name} could not be downloaded: {failure}; run this again, or put a copy of "
                    f"https://github.com/{repository} at commit {commit} in {data_dir / folder}"
                ) from None
    return len(files)


class _Repository:
    """The files that are still wanted from one repository."""

    def __init__(
        self, folder: str, files: Sequence[SourceFile], data_dir: Path, done: Callable[[], Any]
    ) -> None:
        self._folder, self._data_dir, self._done = folder, data_dir, done
        self._wanted = {file.path: file for file in files}

    def fetch(self, client: Any, template: str) -> None:
        """A large repository's archive is far more than what is wanted, so it comes last."""
        has_archive = template == GITHUB
        if has_archive and self._folder in _SMALL and len(self._wanted) > _AT_ONCE:
            with suppress(FetchError):
                self._fetch_archive(PatientClient(client))
        try:
            self._fetch_each(PatientClient(client), template)
        except FetchError as failure:
            if not (has_archive and failure.limited):
                raise
            remark(f"Single files are being refused, so all of {self._folder} is fetched at once")
            self._fetch_archive(PatientClient(client))
            if self._wanted:
                raise

    def _address(self, template: str, path: str = "") -> str:
        repository, commit = REPOSITORIES[self._folder]
        fields = {"repository": repository, "commit": commit, "folder": self._folder, "path": path}
        for field, value in fields.items():
            template = template.replace(f"{{{field}}}", quote(value))
        return template

    def _fetch_each(self, client: PatientClient, template: str) -> None:
        def fetch(path: str) -> None:
            data = client.get(self._address(template, path), path, lambda answer: answer.read())
            if not self._keep(path, data):
                raise FetchError(f"{path} does not match its checksum")

        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            list(pool.map(fetch, list(self._wanted)))
        finally:
            client.stopped = True
            pool.shutdown(cancel_futures=True)

    def _fetch_archive(self, client: PatientClient) -> None:
        """Only wanted members are read, and no name in the archive becomes a path."""

        def unpack(response: Any) -> None:
            with tempfile.TemporaryFile() as saved:
                saved.writelines(response.iter_bytes())
                saved.seek(0)
                with tarfile.open(fileobj=saved, mode="r|gz") as archive:
                    for member in archive:
                        path = member.name.partition("/")[2]
                        if path in self._wanted and member.isfile():
                            self._keep(path, cast(BinaryIO, archive.extractfile(member)).read())

        try:
            client.get(self._address(GITHUB_ARCHIVE), "its archive", unpack)
        except tarfile.TarError:
            raise FetchError("its archive is damaged") from None

    def _keep(self, path: str, data: bytes) -> bool:
        if hashlib.sha256(data).hexdigest() != self._wanted[path].sha256:
            return False
        target = self._wanted.pop(path).under(self._data_dir)
        with staged(target) as draft:
            draft.write_bytes(data)
            if target.exists():  # it may hold someone's corrections
                kept = target.replace(target.with_name(f"{target.name}.modified"))
                remark(f"{target} did not match its checksum, and is kept as {kept.name}")
        self._done()
        return True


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
