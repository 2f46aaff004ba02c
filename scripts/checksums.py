"""Write the list of files that each open corpus needs, with their checksums.

    scripts/run python scripts/checksums.py DATA_DIR

DATA_DIR holds the repositories at the commits in `hf_discourse/corpora/sources.py`.
"""

from pathlib import Path

import typer

from hf_discourse.corpora.checksum_list import write_checksums
from hf_discourse.errors import reported


def main(data_dir: Path) -> None:
    with reported():
        write_checksums(data_dir.resolve())


if __name__ == "__main__":
    typer.run(main)
