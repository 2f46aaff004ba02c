"""Score a model and the baselines on DISRPT's open test files.

scripts/run python scripts/disrpt_results.py sharedtask2025/data -o results/disrpt.json
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.measurements.disrpt_files import disrpt_table, score_test_files


def main(
    data: Annotated[Path, Argument(help="The data folder of the shared task's repository.")],
    output: Annotated[Path, Option("--output", "-o", help="Files it has are not redone.")],
    model: options.Model = None,
) -> None:
    with reported():
        print(disrpt_table(score_test_files(data, output, model)))


if __name__ == "__main__":
    typer.run(main)
