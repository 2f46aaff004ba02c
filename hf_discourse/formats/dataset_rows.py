"""Texts streamed from a `datasets` dataset."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hf_discourse.core.document import Document, check_length
from hf_discourse.errors import DiscourseError, first_line


@dataclass(frozen=True)
class DatasetSource:
    name: str
    config: str | None
    split: str
    column: str

    def read(self, reject: Callable[[DiscourseError], None]) -> Iterator[Document]:
        for number, row in enumerate(self._rows(), start=1):
            place = f"{self.name}:{number}"
            if self.column not in row:
                raise DiscourseError(
                    f"{self.name}: has no column {self.column!r}; choose one of "
                    f"{', '.join(row)} with --column"
                )
            try:
                if not isinstance(row[self.column], str):
                    raise DiscourseError(f"{place}: expected a string under {self.column!r}")
                id = place if row.get("id") is None else str(row["id"])
                check_length(document := Document(id, row[self.column]), place)
                yield document
            except DiscourseError as error:
                reject(error)

    def _rows(self) -> Iterator[dict[str, Any]]:
        import datasets

        path = Path(self.name)
        try:
            if (path / "state.json").is_file():
                yield from datasets.load_from_disk(path)
            elif (path / "dataset_dict.json").is_file():
                yield from datasets.load_from_disk(path)[self.split]
            elif path.suffix == ".parquet":
                yield from datasets.IterableDataset.from_parquet(self.name)
            else:
                yield from datasets.load_dataset(
                    self.name, self.config, split=self.split, streaming=True
                )
        except Exception as error:  # each storage and file format has errors of its own
            raise DiscourseError(f"{self.name}: cannot be read: {first_line(error)}") from None
