"""Measure `finetune`, and add the figures to a result file.

scripts/finetuning_results.py -o results/finetuning.json --gain-from runs/gold-1
scripts/finetuning_results.py -o results/finetuning.json    # what it forgets
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.measurements.finetuning import measure_forgetting, measure_gain
from hf_discourse.storage.files import read_json, write_json


def main(
    output: Annotated[Path, Option("--output", "-o")],
    gain_from: Annotated[str | None, Option(help="A model that never saw the bank.")] = None,
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        if gain_from:
            measured = {"gain": measure_gain(gain_from, data_dir)}
        else:
            measured = {"forgetting": measure_forgetting(data_dir)}
        write_json(output, (read_json(output) if output.exists() else {}) | measured)


if __name__ == "__main__":
    typer.run(main)
