"""Train and score the bundled model's first stage, and its variants `gold` and `large`.

scripts/run python scripts/first_stage.py -o results/first_stage.json
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.measurements.first_stage import TITLES, measure_variant
from hf_discourse.storage.files import read_json, write_json


def main(
    output: Annotated[Path, Option("--output", "-o", help="What it holds is not redone.")],
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        variants = read_json(output) if output.is_file() else {}
        for name in (name for name in TITLES if name not in variants):
            variants[name] = measure_variant(name, data_dir)
            write_json(output, variants)


if __name__ == "__main__":
    typer.run(main)
