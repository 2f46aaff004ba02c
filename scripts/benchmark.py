"""Time the bundled models beside the stock pipeline and the bare encoder.

scripts/run python scripts/benchmark.py -o results/benchmark.json
"""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.measurements.parsing_speed import measure_parsing
from hf_discourse.storage.files import write_json


def main(
    output: Annotated[Path | None, Option("--output", "-o")] = None,
    model: options.Model = None,
    data_dir: options.DataDir = None,
    rounds: int = 3,
) -> None:
    with reported():
        report = measure_parsing(model, data_dir, rounds)
        print(json.dumps(report, indent=1))
        if output:
            write_json(output, report)


if __name__ == "__main__":
    typer.run(main)
