"""Label more of the bank, and measure its agreement. docs/bank.md describes the steps."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from hf_discourse.cli import options
from hf_discourse.corpora.bank.facts import AGREEMENT
from hf_discourse.corpora.catalogue import data_folder
from hf_discourse.errors import reported
from hf_discourse.research.labelling.agreement import agreement_table, measure_agreement
from hf_discourse.research.labelling.batches import check_batch, save_batch, start_batch
from hf_discourse.storage.files import write_json

app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.command()
def sheet(
    folder: Path, language: str, source: str, sentences: int = 400, data_dir: options.DataDir = None
) -> None:
    """Write numbered sentences to label into FOLDER/sheet.txt."""
    print(f"{start_batch(folder, language, source, sentences, data_folder(data_dir))} sentences")


@app.command()
def check(
    folder: Path,
    language: str,
    save_to: Annotated[str | None, Option(help="A corpus, such as bank-tr.")] = None,
    data_dir: options.DataDir = None,
) -> None:
    """Check FOLDER/labels*.txt, and store them as offsets if all is well."""
    records = check_batch(folder, language, data_folder(data_dir))
    if save_to:
        print(f"Wrote {save_batch(records, save_to, folder.resolve().name)}")


@app.command()
def agreement(data_dir: options.DataDir = None) -> None:
    """Score the second readings, and write the figures that the docs and cards show."""
    write_json(AGREEMENT, rows := measure_agreement(data_folder(data_dir)))
    print(agreement_table(rows))


if __name__ == "__main__":
    with reported():
        app()
