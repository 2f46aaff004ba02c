"""Everything that a batch job is asked to parse."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError, complain, printable
from hf_discourse.formats.dataset_rows import DatasetSource
from hf_discourse.formats.texts import STDIN, InputFormat, given_text, list_sources, read_texts


@dataclass
class Inputs:
    texts: list[str]
    paths: list[Path]
    dataset: DatasetSource | None
    encoding: str
    format: InputFormat
    rejected: int = 0

    @cached_property
    def files(self) -> list[Path]:
        if self.texts or self.paths or self.dataset:
            return list_sources(self.paths, lambda note: print(printable(note), file=sys.stderr))
        if sys.stdin.isatty():
            raise DiscourseError("nothing to parse; give --text, a file or a folder")
        return [STDIN]

    def documents(self, report: bool = True) -> Iterator[Document]:
        """A bad file, line or row is counted and passed over."""

        def reject(error: DiscourseError) -> None:
            self.rejected += 1
            if report:
                with tqdm.external_write_mode(file=sys.stderr):  # on a line of its own
                    complain(error)

        self.rejected = 0
        for number, text in enumerate(self.texts, start=1):
            yield given_text(text, f"text-{number}" if len(self.texts) > 1 else "text")
        yield from read_texts(self.files, reject, self.encoding, self.format)
        if self.dataset:
            yield from self.dataset.read(reject)
