"""A batch job: texts from anywhere, parsed and written, with bad ones reported and passed over."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from hf_discourse.document import Document
from hf_discourse.errors import DiscourseError, complain, printable
from hf_discourse.files import check_not_input
from hf_discourse.formats.output import Format, choose_format, write_documents
from hf_discourse.formats.texts import STDIN, InputFormat, given_text, list_sources, read_texts
from hf_discourse.parsing.loading import ModelChoice
from hf_discourse.progress import progress_bar


@dataclass
class Inputs:
    texts: list[str]
    paths: list[Path]
    encoding: str
    format: InputFormat
    rejected: int = 0

    def sources(self, output: Path | None) -> list[Path]:
        if not self.texts and not self.paths:
            if sys.stdin.isatty():
                raise DiscourseError("nothing to parse; give --text, a file or a folder")
            return [STDIN]
        found = list_sources(self.paths, lambda note: print(printable(note), file=sys.stderr))
        if output:
            check_not_input(output, found)
        return found

    def documents(self, sources: list[Path]) -> Iterator[Document]:
        for number, text in enumerate(self.texts, start=1):
            yield given_text(text, f"text-{number}" if len(self.texts) > 1 else "text")
        yield from read_texts(sources, self._reject, self.encoding, self.format)

    def _reject(self, error: DiscourseError) -> None:
        self.rejected += 1
        complain(error)


def parse_to(
    output: Path | None,
    format: Format | None,
    inputs: Inputs,
    model: ModelChoice,
    only: Literal["connectives"] | None,
) -> None:
    format = choose_format(format, output)
    documents = inputs.documents(inputs.sources(output))
    # Input with nothing good in it is refused before the model loads or the output is touched.
    first = next(documents, None)
    if first is None:
        if not inputs.rejected:
            write_documents([], format, output)
        return
    parser = model.load()
    # On a terminal the results themselves show progress, and a bar would run through them.
    quiet = model.quiet or (output is None and sys.stdout.isatty())
    with progress_bar("Parsing", "char", None, quiet) as bar:
        parsed = parser.pipe(chain([first], documents), only=only)
        write_documents(_counted(parsed, bar), format, output)


def _counted(documents: Iterable[Document], bar: Any) -> Iterator[Document]:
    for document in documents:
        bar.update(len(document.text))
        yield document
