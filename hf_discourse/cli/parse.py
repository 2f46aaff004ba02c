"""`parse` and `predict`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from hf_discourse.cli import options
from hf_discourse.formats.output import Format
from hf_discourse.formats.texts import InputFormat
from hf_discourse.parsing.loading import ModelChoice


def parse(
    paths: Annotated[
        list[Path] | None,
        Argument(help="Text files, folders or JSON Lines files.", show_default="standard input"),
    ] = None,
    text: Annotated[list[str] | None, Option(help="A text to parse.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Where to write.")] = None,
    format: Annotated[
        Format | None, Option(show_default="by the output's suffix; table on a terminal; jsonl")
    ] = None,
    only: Annotated[
        Literal["connectives"] | None, Option(help="Skip arguments and senses.")
    ] = None,
    model: options.Model = None,
    revision: options.Revision = None,
    device: options.Device = None,
    encoding: options.Encoding = "utf-8",
    input_format: Annotated[InputFormat, Option(help="How to read the input.")] = "auto",
    quiet: options.Quiet = False,
) -> None:
    """Find the relations in raw text, with their connectives, arguments and senses."""
    from hf_discourse.parsing.batch import Inputs, parse_to

    inputs = Inputs(text or [], paths or [], encoding, input_format)
    parse_to(output, format, inputs, ModelChoice(model, revision, device, quiet), only)
    if inputs.rejected:
        raise Exit(1)


def predict(
    file: Annotated[Path, Argument(help="A DISRPT .conllu, .tok or .rels file.")],
    output: Annotated[Path, Option("--output", "-o", help="Where to write the filled-in copy.")],
    altlex: Annotated[bool, Option("--altlex", help="Tag AltLex signals as well.")] = False,
    model: options.Model = None,
    revision: options.Revision = None,
    device: options.Device = None,
    encoding: options.Encoding = "utf-8",
    quiet: options.Quiet = False,
) -> None:
    """Fill in the tags or labels of a DISRPT file, and change nothing else."""
    from hf_discourse.files import check_not_input, open_staged
    from hf_discourse.parsing import disrpt

    check_not_input(output, [file])
    choice = ModelChoice(model, revision, device, quiet)
    with open_staged(output, encoding) as stream:
        filled, masked = disrpt.predict(file, choice.load, altlex, encoding)
        stream.write(filled)
    if masked:
        print(f"{masked} masked documents have no predictions", file=sys.stderr)
