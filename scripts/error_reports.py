"""Write the error reports on the three main test sets, and keep their summary.

scripts/run python scripts/error_reports.py LEXICONS runs/reports -o results/error_reports.json
"""

import csv
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from hf_discourse.cli import options
from hf_discourse.errors import DiscourseError, reported
from hf_discourse.storage.files import BOM, read_text, write_json

LEXICONS = {"gdtb": "eng-dimlex.xml", "chinese-ted": "chinese_dimlex.xml", "ted-mdb-tr": "TCL.xml"}


def write_reports(
    lexicons: Path, folder: Path, model: str | None, data_dir: Path | None
) -> dict[str, Any]:
    """Write a report for each corpus under `folder`, and return its groups of connectives."""
    given = {"--model": model, "--data-dir": data_dir}
    options = [word for pair in given.items() if pair[1] for word in pair]
    for corpus, lexicon in LEXICONS.items():
        words = ["--corpus", corpus, "--lexicon", lexicons / lexicon, "-o", folder / corpus]
        command = [sys.executable, "-m", "hf_discourse", "analyze", *words, *options]
        if subprocess.run(list(map(str, command))).returncode:
            raise DiscourseError(f"the report on {corpus} was not written")
    return {"model": model, "groups": {name: read_groups(folder / name) for name in LEXICONS}}


def read_groups(report: Path) -> list[dict[str, Any]]:
    lines = read_text(report / "groups.csv").removeprefix(BOM).splitlines()
    return list(csv.DictReader(lines, quoting=csv.QUOTE_NONNUMERIC))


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
