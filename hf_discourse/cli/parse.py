"""`parse` and `predict`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from hf_discourse.cli import options
from hf_discourse.formats.output import Format
from hf_discourse.formats.texts import InputFormat
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.parsing.options import ParseOptions
from hf_discourse.text.lines import Lines


def parse(
    paths: Annotated[
        list[Path] | None,
        Argument(help="Texts, documents, tables or folders.", show_default="standard input"),
    ] = None,
    text: Annotated[list[str] | None, Option(help="A text to parse.")] = None,
    output: Annotated[
        str | None, Option("--output", "-o", help="A file, or FOLDER/ for resumable shards.")
    ] = None,
    format: Annotated[
        Format | None, Option(show_default="by the output's suffix; table on a terminal; jsonl")
    ] = None,
    only: Annotated[
        Literal["connectives"] | None, Option(help="Skip arguments and senses.")
    ] = None,
    convention: options.Convention = None,
    lines: Annotated[
        Lines, Option(help="Whether a line end only wraps prose, or breaks it as in a list.")
    ] = "auto",
    min_score: Annotated[float, Option(help="Leave out relations that score less.")] = 0.0,
    model: options.Model = None,
    revision: options.Revision = None,
    backend: options.Backend = "auto",
    device: options.Device = None,
    threads: options.Threads = None,
    encoding: options.Encoding = "utf-8",
    input_format: Annotated[InputFormat, Option(help="How to read the input.")] = "auto",
    column: Annotated[str, Option(help="A table's or dataset's column of text.")] = "text",
    id_column: Annotated[
        str | None, Option(help="Its column of ids.", show_default="id, or else FILE:ROW")
    ] = None,
    sheet: Annotated[
        str | None, Option(help="An Excel sheet.", show_default="the first with that column")
    ] = None,
    dataset: Annotated[str | None, Option(help="A dataset's Hub id, folder or file.")] = None,
    config: Annotated[str | None, Option(help="The dataset's configuration.")] = None,
    split: Annotated[str, Option(help="The dataset's split.")] = "train",
    quiet: options.Quiet = False,
) -> None:
    """Find the relations in raw text, with their connectives, arguments and senses.

    \b
    Examples:
      hf-discourse parse --text "We stayed in because it was raining."
      hf-discourse parse essays.xlsx --column essay -o parsed.jsonl
    """
    from hf_discourse.formats.dataset_rows import DatasetSource
    from hf_discourse.formats.row_documents import Columns
    from hf_discourse.formats.texts import Reading
    from hf_discourse.parsing.batch import parse_to
    from hf_discourse.parsing.inputs import Inputs

    rows = DatasetSource(dataset, config, split) if dataset else None
    reading = Reading(encoding, input_format, Columns(column, id_column), sheet)
    inputs = Inputs(text or [], paths or [], rows, reading)
    choice = ModelChoice(
        model, revision, backend, device, quiet, ParseOptions(convention, lines, min_score), threads
    )
    if not parse_to(output, format, inputs, choice, only):
        raise Exit(1)


def predict(
    file: Annotated[
        Path, Argument(help="A DISRPT .conllu, .tok or .rels file, or a CoNLL split's folder.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", help="Where to write the filled-in copy or system file.")
    ],
    altlex: Annotated[bool, Option("--altlex", help="Tag AltLex signals as well.")] = False,
    sense_only: Annotated[
        bool, Option("--sense-only", help="CoNLL: label the rows of relations-no-senses.json.")
    ] = False,
    convention: options.Convention = None,
    model: options.Model = None,
    revision: options.Revision = None,
    backend: options.Backend = "auto",
    device: options.Device = None,
    threads: options.Threads = None,
    encoding: options.CorpusEncoding = None,
    quiet: options.Quiet = False,
) -> None:
    """Fill in the tags or labels of a DISRPT file, or write a CoNLL system file.

    \b
    Example:
      hf-discourse predict tur.pdtb.tedm_test.tok --altlex -o predicted.tok
    """
    from hf_discourse.formats.disrpt import companions
    from hf_discourse.parsing import disrpt_predictions
    from hf_discourse.storage.files import check_not_input, open_staged

    choice = ModelChoice(model, revision, backend, device, quiet, ParseOptions(convention), threads)
    if file.is_dir() or file.suffix.lower() == ".json" or sense_only:
        from hf_discourse.parsing.conll_predictions import predict_to

        predict_to(output, file, choice, sense_only, encoding)
        return
    encoding = encoding or "utf-8"
    check_not_input(output, [file, *companions(file), *choice.own_files])
    with open_staged(output, encoding) as stream:
        filled, masked = disrpt_predictions.predict(file, choice.load, altlex, encoding)
        stream.write(filled)
    if masked:
        print(f"{masked} masked documents have no predictions", file=sys.stderr)
