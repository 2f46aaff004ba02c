"""A loaded corpus, and what is known about where it came from."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.extras import need_train
from hf_discourse.formats.notes import Note

if TYPE_CHECKING:
    from datasets import DatasetDict

Splits = dict[str, list[Document]]
MANIFEST = "corpora.json"  # what marks a folder or a Hub dataset as exported by us
DESCRIPTION = "corpus.json"  # a folder's own account of itself, with its `Origin`


@dataclass(frozen=True)
class Origin:
    """`license` is a Hub licence id, `restricted` for licensed text, or None when undeclared."""

    title: str
    language: str | None = None
    license: str | None = None
    credit: str = ""
    url: str = ""
    remark: str = ""
    dataset: str = ""
    """The Hub dataset that it was loaded from, if any."""
    convention: str | None = None
    """The annotation convention that it follows."""
    model_labelled: bool = False


@dataclass(frozen=True)
class Corpus:
    name: str
    origin: Origin
    splits: Splits = field(repr=False)
    notes: list[Note] = field(default_factory=list, repr=False)

    def __getitem__(self, split: str) -> list[Document]:
        split = "dev" if split == "validation" else split
        if not self.splits.get(split):
            raise DiscourseError(
                f"{self.name} has no {split!r} split; it has {', '.join(self.splits)}"
            )
        return self.splits[split]

    def declared(self, license: str | None, language: str | None = None) -> "Corpus":
        """The corpus with what its owner says of it. A known licence cannot be declared away."""
        origin = replace(
            self.origin,
            license=self.origin.license or (license and license.lower()),
            language=self.origin.language or language,
        )
        return replace(self, origin=origin)

    def to_datasets(self, view: str = "documents") -> "DatasetDict":
        """The corpus as `documents`, `connectives` or `relations`, one `Dataset` a split."""
        need_train("to_datasets", "datasets")
        from hf_discourse.corpora.views import to_datasets

        return to_datasets(self.splits, view)
