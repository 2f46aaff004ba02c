"""Score a finished run on dev and test, and keep the scores in its `metrics.json`.

scripts/run python scripts/score_run.py runs/bundled
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.doc_tables.accuracy import headline_table
from hf_discourse.research.measurements.run_scores import score_run
from hf_discourse.storage.model_files import BUNDLED


def main(
    run: Annotated[Path, Argument(show_default="the bundled model")] = BUNDLED,
    corpus: Annotated[list[str] | None, Option(help="A corpus besides its own; repeat it.")] = None,
    data_dir: options.DataDir = None,
    keep: Annotated[bool, Option("--keep", help="Do not redo the scores that it has.")] = False,
) -> None:
    with reported():
        print(headline_table(score_run(run, corpus or (), data_dir, keep)))


if __name__ == "__main__":
    typer.run(main)
