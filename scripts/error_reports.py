"""Write the error reports on the three main test sets, and keep their summary.

scripts/run python scripts/error_reports.py LEXICONS runs/reports -o results/error_reports.json
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.research.measurements.error_reports import write_reports
from hf_discourse.storage.files import write_json


def main(
    lexicons: Annotated[Path, Argument(help="The folder of Connective-Lex's XML files.")],
    folder: Annotated[Path, Argument(help="Where the reports go.")],
    output: Annotated[Path | None, Option("--output", "-o")] = None,
    model: options.Model = None,
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        summary = write_reports(lexicons, folder, model, data_dir)
        if output:
            write_json(output, summary)


if __name__ == "__main__":
    typer.run(main)
