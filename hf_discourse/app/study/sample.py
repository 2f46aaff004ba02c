"""The study's random sample. However often it is drawn again, no checked passage is lost."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from hf_discourse.app.study.work_file import Work, WorkFile
from hf_discourse.core.document import Document
from hf_discourse.exploring.drawing import Design, draw_of, draw_sample
from hf_discourse.exploring.sources import Entry

SAMPLE = "sample.jsonl"


def passage_key(record: Document) -> str:
    """The same in every sample, as a text alone decides how it is cut."""
    draw = draw_of(record)
    return f"{draw.digest}-{draw.span[0]}"


class Sample:
    def __init__(self, folder: Path) -> None:
        self.passages = WorkFile(folder / SAMPLE, passage_key)
        self.set_aside = WorkFile(folder / "set-aside.jsonl", passage_key)
        """Passages that were worked on, and that a later drawing left out."""

    def records(self) -> list[Document]:
        return [work.document for work in self.passages.all().values()]

    @property
    def design(self) -> Design | None:
        return next((draw_of(record).design for record in self.records()), None)

    def draw(self, entries: Iterable[Entry], words: int, by: Sequence[str], seed: int) -> None:
        records = draw_sample(entries, words, by, seed)
        with self.passages.lock:
            earlier = self.set_aside.all() | self.passages.all()
            worked = {key: work for key, work in earlier.items() if work.status}
            # In this order, a crash leaves every passage in at least one of the two files.
            self.set_aside.replace_all(worked.values())
            self.passages.replace_all(
                [_carried(worked.pop(passage_key(record), None), record) for record in records]
            )
            self.set_aside.replace_all(worked.values())


def _carried(work: Work | None, drawn: Document) -> Work:
    """The earlier work keeps its own stretch of context, which another parse may cut otherwise."""
    if work is None:
        return Work(drawn)
    own = draw_of(work.document)
    sample = {**(drawn.sample or {}), "offset": own.offset, "passage": own.passage}
    return replace(work, document=replace(work.document, sample=sample, meta=drawn.meta))
