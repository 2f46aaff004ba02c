"""Texts streamed from a `datasets` dataset."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError, first_line, remark
from hf_discourse.extras import need_train
from hf_discourse.formats.row_documents import Columns, row_documents
from hf_discourse.formats.tables.cells import plain
from hf_discourse.formats.tables.reading import TABLE_SUFFIXES
from hf_discourse.formats.tables.request import Rows, listed
from hf_discourse.storage.streams import format_suffix


@dataclass(frozen=True)
class DatasetSource:
    name: str
    config: str | None
    split: str

    @property
    def file(self) -> Path | None:
        """The file that it names, which is read as any other, or which is missing."""
        path = Path(self.name)
        kind = TABLE_SUFFIXES.get(format_suffix(path))
        # A Parquet name may also be a pattern or an address.
        mistyped = kind not in (None, "parquet") and path.parent.is_dir() and not path.exists()
        return path if path.is_file() or mistyped else None

    @property
    def places(self) -> list[Path]:
        """What it may read on this machine."""
        path = Path(self.name)
        if path.exists() or "*" not in self.name:
            return [path]
        return list(Path(path.anchor).glob(str(path.relative_to(path.anchor))))

    def read(
        self, columns: Columns, reject: Callable[[DiscourseError], None]
    ) -> Iterator[Document]:
        return row_documents(self._checked(columns), self.name, columns, reject, remark)

    def _checked(self, columns: Columns) -> Rows:
        for number, row in enumerate(self._rows(), start=1):
            if missing := [column for column in columns.required if column not in row]:
                raise DiscourseError(
                    f"{self.name}: has no column {missing[0]!r}; its columns are "
                    f"{listed(list(row))}; {columns.hint}"
                )
            yield number, plain(row)

    def _rows(self) -> Iterator[dict[str, Any]]:
        need_train("--dataset", "datasets")
        import datasets

        datasets.config.USE_PARQUET_EXPORT = False  # which would ask a second server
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
