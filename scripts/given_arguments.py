"""Compare `label` with `relabel` on dev.

scripts/run python scripts/given_arguments.py -o results/given_arguments.json
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.measurements.given_arguments import compare_on_dev, context_table
from hf_discourse.storage.files import write_json


def main(
    output: Annotated[Path, Option("--output", "-o")],
    size: Annotated[int, Option(help="About how many relations of each corpus to take.")] = 150,
    model: options.Model = None,
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        write_json(output, report := compare_on_dev(model, size, data_dir))
        print(context_table(report["corpora"]))


if __name__ == "__main__":
    typer.run(main)
