"""The `hf-discourse` command. Each command imports what it needs, so that `--help` is quick."""

import io
import signal
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from hf_discourse.cli import (
    analyze,
    augment,
    data,
    explore,
    finetune,
    label,
    models,
    parse,
    scores,
    serve,
)
from hf_discourse.errors import reported
from hf_discourse.runtime.memory import allow_leftovers, reuse_freed_memory

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    serve.app,
    parse.parse,
    explore.count,
    explore.sample,
    explore.search,
    explore.view,
    explore.compare,
    label.label,
    parse.predict,
    scores.evaluate,
    scores.score,
    analyze.analyze,
    augment.augment,
    finetune.finetune,
    models.export,
    models.push,
):
    app.command()(command)
app.add_typer(data.app, name="data")


def _print_version(asked: bool) -> None:
    if asked:
        print(version("hf-discourse"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find how clauses relate in 27 languages, in the PDTB scheme."""


def main() -> None:
    # Leaving by an exception removes a partial output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a name may not fit a terminal's encoding
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    reuse_freed_memory()
    allow_leftovers()
    with reported():
        app()
