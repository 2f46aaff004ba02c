"""The parser that programs call."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import torch

from hf_discourse.document import Document, check_length
from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.modeling.model import DiscourseModel
from hf_discourse.modeling.windows import overlapping_windows
from hf_discourse.parsing import engine
from hf_discourse.parsing.jobs import Job

_BATCHES_AHEAD = 4  # read this far ahead, to find windows of like length
_LAYER_OF_HEAD = {
    "connective": "connectives",
    "site": "sites",
    "argument": "arguments",
    "type": "types",
    "explicit_sense": "senses",
    "implicit_sense": "senses",
}


class Parser:
    """Finds the discourse relations of raw text. Make one with `Parser.from_pretrained()`."""

    def __init__(self, model: DiscourseModel) -> None:
        self._model = model.eval()

    @classmethod
    def from_pretrained(
        cls,
        model: str | Path | None = None,
        *,
        revision: str | None = None,
        device: str | None = None,
    ) -> "Parser":
        """Load the bundled model, a checkpoint folder, or a Hub id. CUDA is used when present."""
        device = device or ("cuda" if torch.cuda.is_available() else "cpu")
        return cls(load_model(model, revision).to(device))

    def parse(
        self, text: str | Document, *, only: Literal["connectives"] | None = None
    ) -> Document:
        """The text with its relations. `only="connectives"` skips arguments and senses."""
        return next(self.pipe([text], only=only))

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        batch_size: int = 8,
        only: Literal["connectives"] | None = None,
    ) -> Iterator[Document]:
        """Parse texts lazily and in order, `batch_size` windows at a time.

        A `Document` keeps its id, and a string is named by its position.
        """
        if isinstance(texts, str):
            raise TypeError("pipe() takes many texts; use parse() for one")
        if only not in (None, "connectives") or batch_size < 1:
            raise ValueError('expected only to be None or "connectives", and a positive batch_size')
        if "connective" not in self._model.settings.heads:
            raise DiscourseError("this model has no connective head, so it cannot parse raw text")
        layers = self._layers(only is not None)
        documents = (_as_document(text, index) for index, text in enumerate(texts))
        jobs = self._run(map(self._job, documents), batch_size, only is not None)
        return (job.parsed(layers) for job in jobs)

    def _layers(self, connectives_only: bool = False) -> frozenset[str]:
        heads = self._model.settings.heads
        if connectives_only or "argument" not in heads:
            return frozenset({"connectives"})
        return frozenset(_LAYER_OF_HEAD[head] for head in heads)

    def _job(self, document: Document) -> Job:
        check_length(document)
        pieces = self._model.cutter(document.text)
        return Job(document, pieces, overlapping_windows(pieces, self._model.window_size))

    def _run(
        self, jobs: Iterable[Job], batch_size: int = 8, connectives_only: bool = False
    ) -> Iterator[Job]:
        waiting: list[Job] = []
        for job in jobs:
            waiting.append(job)
            if sum(len(job.windows) or 1 for job in waiting) >= batch_size * _BATCHES_AHEAD:
                engine.run(self._model, waiting, batch_size, connectives_only)
                yield from waiting
                waiting = []
        engine.run(self._model, waiting, batch_size, connectives_only)
        yield from waiting

    def _classify(self, documents: Iterable[Document], clip: bool) -> Iterator[Job]:
        """Parse each document and, in the same pass, label the relations that it already has."""

        def asking(document: Document) -> Job:
            job = self._job(document)
            job.ask(self._model.window_size, clip)
            return job

        return self._run(map(asking, documents))


def _as_document(text: str | Document, index: int) -> Document:
    if not isinstance(text, str | Document):
        raise TypeError(
            f"expected text {index} to be a str or a Document, not {type(text).__name__}"
        )
    return Document(str(index), text) if isinstance(text, str) else text
