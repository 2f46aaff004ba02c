"""Print dev scores for values of a recipe's `decoding` keys.

scripts/run python scripts/tune_decoding.py runs/open
"""

import typer

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.measurements.decoding_sweep import sweep


def main(run: str, data_dir: options.DataDir = None) -> None:
    with reported():
        for line in sweep(run, data_dir):
            print(line)


if __name__ == "__main__":
    typer.run(main)
