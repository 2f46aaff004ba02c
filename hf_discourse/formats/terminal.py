"""Tables for a terminal."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hf_discourse.core.document import Document
from hf_discourse.errors import printable

_WIDTH_OFF_TERMINAL = 120


def console_on(stream: TextIO) -> Console:
    width = None if stream.isatty() else _WIDTH_OFF_TERMINAL
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def print_table(console: Console, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in header:
        table.add_column(_cell(name), overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    console.print(table)


def write_documents(documents: Iterable[Document], stream: TextIO) -> None:
    console = console_on(stream)
    for index, document in enumerate(documents):
        count = len(document.all_relations)
        title = f"{document.id}: {count} relation{'s' * (count != 1)}"
        console.print(Text("\n" * bool(index) + printable(title), style="bold"))
        rows = [
            (
                r.type,
                sense_cell(r.senses, r.level3),
                r.connective_text,
                r.arg1_text or "(not in the text)",
                r.arg2_text,
                "" if r.score is None else f"{r.score:.2f}",
            )
            for r in document.all_relations
        ]
        header = ("Type", "Sense", "Connective", "Arg1", "Arg2", "Score")
        shown = range(len(header)) if "arguments" in document.layers else (0, 2, 5)
        if rows:
            print_table(console, [header[i] for i in shown], ([r[i] for i in shown] for r in rows))


def sense_cell(senses: Sequence[str], level3: str | None) -> str:
    """Level 3 stands apart, so that a narrow column breaks before it and not inside a word."""
    return " ".join([*senses[:1], *[f"({level3})"] * bool(level3), *senses[1:]])


def _cell(value: object) -> Text:
    return Text(printable(" ".join(str(value).split())))
