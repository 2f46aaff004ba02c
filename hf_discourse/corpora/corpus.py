"""A loaded corpus, and what is known about where it came from."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hf_discourse.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.notes import Note

if TYPE_CHECKING:
    from datasets import DatasetDict

Splits = dict[str, list[Document]]


@dataclass(frozen=True)
class Origin:
    """`license` is a Hub licence id, `restricted` for licensed text, or None when undeclared."""

    title: str
    language: str | None = None
    license: str | None = None
    credit: str = ""
    url: str = ""
    remark: str = ""


@dataclass(frozen=True)
class Corpus:
    name: str
    origin: Origin
    splits: Splits = field(repr=False)
    notes: list[Note] = field(default_factory=list, repr=False)

    def __getitem__(self, split: str) -> list[Document]:
        if not self.splits.get(split):
            raise DiscourseError(
                f"{self.name} has no {split!r} split; it has {', '.join(self.splits)}"
            )
        return self.splits[split]

    def to_datasets(self, view: str = "documents") -> "DatasetDict":
        """The corpus as `documents`, `connectives` or `relations`, one `Dataset` a split."""
        from hf_discourse.corpora.views import to_datasets

        return to_datasets(self.splits, view)
