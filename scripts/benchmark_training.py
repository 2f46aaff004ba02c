"""Time `recipes/open.yaml` beside a plain float32 `Trainer`.

scripts/run python scripts/benchmark_training.py -o results/training_speed.json
"""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hf_discourse.errors import reported
from hf_discourse.research.measurements.training_speed import measure_training
from hf_discourse.storage.files import write_json

RECIPE = Path(__file__).parent.parent / "recipes" / "open.yaml"


def main(output: Annotated[Path | None, Option("--output", "-o")] = None) -> None:
    with reported():
        report = measure_training(RECIPE)
        print(json.dumps(report, indent=1))
        if output:
            write_json(output, report)


if __name__ == "__main__":
    typer.run(main)
