"""Score the bundled model in int8, beside its float32 scores.

scripts/run python scripts/int8_accuracy.py -o results/int8_accuracy.json
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.measurements.int8_accuracy import measure_int8
from hf_discourse.storage.files import write_json


def main(
    output: Annotated[Path, Option("--output", "-o")], data_dir: options.DataDir = None
) -> None:
    with reported():
        write_json(output, measure_int8(data_dir))


if __name__ == "__main__":
    typer.run(main)
