"""`label`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hf_discourse.cli import options
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.output import Format
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.parsing.options import ParseOptions


def label(
    file: Annotated[
        str, Argument(help="A table with arg1, arg2 and perhaps connective columns, or a corpus.")
    ],
    output: Annotated[Path | None, Option("--output", "-o", help="The file to write.")] = None,
    format: Annotated[
        Format | None, Option(show_default="by the output's suffix; table on a terminal; jsonl")
    ] = None,
    sheet: Annotated[str | None, Option(help="A table's sheet, in an Excel file.")] = None,
    split: Annotated[str | None, Option(help="A corpus's split.", show_default="all")] = None,
    keep_types: Annotated[
        bool, Option("--keep-types", help="Keep a corpus's types, and predict only senses.")
    ] = False,
    convention: options.Convention = None,
    model: options.Model = None,
    revision: options.Revision = None,
    backend: options.Backend = "auto",
    device: options.Device = None,
    threads: options.Threads = None,
    data_dir: options.DataDir = None,
    encoding: options.CorpusEncoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Predict the type and sense of arguments that you give.

    \b
    Example:
      hf-discourse label pairs.csv -o labelled.xlsx
    """
    from hf_discourse.parsing.label_files import is_table, label_corpus, label_table

    choice = ModelChoice(model, revision, backend, device, quiet, ParseOptions(convention), threads)
    if not is_table(file, encoding):
        label_corpus(
            file,
            output,
            format,
            choice,
            split=split,
            keep_types=keep_types,
            data_dir=data_dir,
            encoding=encoding,
        )
    elif split or keep_types:
        raise DiscourseError(f"{file} is a table; --split and --keep-types are for a corpus")
    else:
        table = Path(file).expanduser()
        label_table(table, output, format, choice, encoding=encoding or "utf-8", sheet=sheet)
