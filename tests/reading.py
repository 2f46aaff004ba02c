"""Reading files as `parse` does, with no model."""

from dataclasses import dataclass, field

from hf_discourse.formats.row_documents import Columns
from hf_discourse.formats.sources import list_sources
from hf_discourse.formats.texts import Reading, read_texts


@dataclass
class Read:
    documents: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    notes: list = field(default_factory=list)

    @property
    def rows(self):
        assert not self.errors
        return [(d.id, d.text, d.meta) for d in self.documents]

    @property
    def text(self):
        ((_, text, _),) = self.rows
        return text

    def refused(self, *words):
        (error,) = map(str, self.errors)
        assert "\n" not in error and all(word in error for word in words), error
        return self


def read(path, content=None, column="text", id_column=None, **options):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    result, reading = Read(), Reading(columns=Columns(column, id_column), **options)
    sources = list_sources([path], result.notes.append)
    result.documents += read_texts(sources, reading, result.errors.append, result.notes.append)
    return result
