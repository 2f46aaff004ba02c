"""Write the list of files that each open corpus needs, with their checksums.

    scripts/run python scripts/checksums.py DATA_DIR

DATA_DIR holds the repositories at the commits in `hf_discourse/corpora/sources.py`.
"""

import hashlib
import sys
from pathlib import Path
from typing import Any

import typer

from hf_discourse.corpora.bank.extraction import NTREX_IDS
from hf_discourse.corpora.bank.origins import BANK_ORIGINS, UNLABELLED
from hf_discourse.corpora.bank.reading import source_names
from hf_discourse.corpora.catalogue import CATALOGUE, GOLD_CORPORA
from hf_discourse.corpora.sources import CHECKSUMS, source_folder
from hf_discourse.errors import reported
from hf_discourse.storage.files import write_json

_RAW_TEXTS = {
    "cmrc2018": ["*/*.json"],
    "d2l-tr": ["chapter_*/*.md"],
    "global-asp": ["*/*.md"],
    "ntrex": [NTREX_IDS, "NTREX-128/*.txt"],
    "onestop": ["*/*/*.txt"],
    "opensource-guide": ["_articles/**/*.md"],
    "parlamint-tr": ["*/*.xml"],
    "transcripts": ["*.md"],
    "xquad": ["*.json"],
}


def write_checksums(data_dir: Path) -> None:
    opened: set[Path] = set()

    def record(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and Path(str(arguments[0])).is_relative_to(data_dir):
            opened.add(Path(str(arguments[0])))

    sys.addaudithook(record)
    checksums = {}
    for name in GOLD_CORPORA:
        root = data_dir / CATALOGUE[name].folders[0]
        opened.clear()
        CATALOGUE[name].read(root, [], "utf-8")
        checksums[name] = {
            path.relative_to(data_dir).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in sorted({*opened, *root.glob("LICENSE*")})
        }
    for name in BANK_ORIGINS:
        if names := source_names(name):
            checksums[name] = {file: _checksum(data_dir, file) for file in names}
    unlabelled = (
        f"{source}/{path.relative_to(root).as_posix()}"
        for source, patterns in _RAW_TEXTS.items()
        for root in [source_folder(data_dir, source)]
        for pattern in patterns
        for path in sorted(root.glob(pattern))
        if path.stem != "README"
    )
    checksums[UNLABELLED] = {file: _checksum(data_dir, file) for file in unlabelled}
    write_json(CHECKSUMS, checksums)


def _checksum(data_dir: Path, name: str) -> str:
    folder, _, path = name.partition("/")
    return hashlib.sha256((source_folder(data_dir, folder) / path).read_bytes()).hexdigest()


def main(data_dir: Path) -> None:
    with reported():
        write_checksums(data_dir.resolve())


if __name__ == "__main__":
    typer.run(main)
