"""Write the list of files that each open corpus needs, with their checksums.

    scripts/run python scripts/checksums.py DATA_DIR

DATA_DIR holds the repositories at the commits in `hf_discourse/corpora/sources.py`.
"""

import hashlib
import sys
from pathlib import Path
from typing import Any

import typer

from hf_discourse.corpora.bank.origins import BANK_ORIGINS
from hf_discourse.corpora.bank.reading import source_names
from hf_discourse.corpora.catalogue import CATALOGUE, GOLD_CORPORA
from hf_discourse.corpora.sources import CHECKSUMS, source_folder
from hf_discourse.errors import reported
from hf_discourse.storage.files import write_json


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
    write_json(CHECKSUMS, checksums)


def _checksum(data_dir: Path, name: str) -> str:
    folder, _, path = name.partition("/")
    return hashlib.sha256((source_folder(data_dir, folder) / path).read_bytes()).hexdigest()


def main(data_dir: Path) -> None:
    with reported():
        write_checksums(data_dir.resolve())


if __name__ == "__main__":
    typer.run(main)
