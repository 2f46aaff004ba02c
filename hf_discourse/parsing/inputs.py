"""Everything that a batch job is asked to parse."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError, complain, remark
from hf_discourse.formats.dataset_rows import DatasetSource
from hf_discourse.formats.sources import Source, list_sources
from hf_discourse.formats.texts import Reading, given_text, read_texts
from hf_discourse.storage.files import STDIN


@dataclass
class Inputs:
    texts: list[str]
    paths: list[Path]
    dataset: DatasetSource | None
    reading: Reading
    rejected: int = 0

    @cached_property
    def sources(self) -> list[Source]:
        if self.texts or self.paths or self.dataset:
            return list_sources(self.paths, remark)
        if sys.stdin.isatty():
            raise DiscourseError("nothing to parse; give --text, a file or a folder")
        return [Source(STDIN)]

    @property
    def files(self) -> list[Path]:
        named = [self.dataset.file] if self.dataset and self.dataset.file else []
        return [source.path for source in self.sources] + named

    @property
    def places(self) -> list[Path]:
        """The files, and the dataset's folder."""
        return self.files + (self.dataset.places if self.dataset else [])

    def documents(self, report: bool = True) -> Iterator[Document]:
        """A bad file, line or row is counted and passed over."""

        def note(text: str) -> None:
            if report:
                with tqdm.external_write_mode(file=sys.stderr):  # on a line of its own
                    remark(text)

        def reject(error: DiscourseError) -> None:
            self.rejected += 1
            if report:
                with tqdm.external_write_mode(file=sys.stderr):
                    complain(error)

        self.rejected = 0
        for number, text in enumerate(self.texts, start=1):
            yield given_text(text, f"text-{number}" if len(self.texts) > 1 else "text")
        yield from read_texts(self.sources, self.reading, reject, note)
        if self.dataset and (file := self.dataset.file):
            yield from read_texts(
                [Source(file)], replace(self.reading, format="auto"), reject, note
            )
        elif self.dataset:
            earlier, document = self.rejected, None
            for document in self.dataset.read(self.reading.columns, reject):
                yield document
            if document is None and self.rejected == earlier:
                reject(DiscourseError(f"{self.dataset.name}: holds no rows, so nothing is parsed"))
