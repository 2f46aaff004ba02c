"""Remake every table of figures in the README and `docs/` from the result files.

scripts/run python scripts/tables.py
"""

from contextlib import chdir
from pathlib import Path

import typer

from hf_discourse.errors import reported
from hf_discourse.research.doc_tables.pages import refresh_pages


def main() -> None:
    with reported(), chdir(Path(__file__).parent.parent):
        for page in refresh_pages():
            print(f"Updated {page}")


if __name__ == "__main__":
    typer.run(main)
