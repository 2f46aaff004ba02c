"""Score the stock pipeline beside the parser.

scripts/run python scripts/stock_pipeline.py --split test -o results/stock_pipeline.json
"""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.measurements.stock_pipeline import compare_with_stock
from hf_discourse.storage.files import write_json


def main(
    output: Annotated[Path, Option("--output", "-o")],
    split: str = "dev",
    model: options.Model = None,
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        write_json(output, report := compare_with_stock(model, split, data_dir))
        print(json.dumps(report, indent=1))


if __name__ == "__main__":
    typer.run(main)
