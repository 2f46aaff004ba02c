"""A loaded model with a choice of options: what every command, and `Parser`, asks for work."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from hf_discourse.core.document import Document, check_length, signal_type
from hf_discourse.errors import DiscourseError
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.parsing.jobs import Job
from hf_discourse.parsing.labelling import Label, answered, classify_passages, labels_of
from hf_discourse.parsing.options import ParseOptions
from hf_discourse.parsing.reading import Progress, Task, run
from hf_discourse.runtime.runnable import Runnable
from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.passages import passage_of

BATCH_SIZE = 8
_LAYER_OF_HEAD = {
    "connective": "connectives",
    "site": "sites",
    "argument": "arguments",
    "type": "types",
    "explicit_sense": "senses",
    "implicit_sense": "senses",
}


@dataclass(frozen=True)
class Engine:
    model: Runnable
    options: ParseOptions = field(default_factory=ParseOptions)
    batch_size: int = BATCH_SIZE

    def __post_init__(self) -> None:
        if self.batch_size < 1:
            raise ValueError("expected a positive batch_size")
        self.options.check(self.settings)
        self.model.prepare()

    @property
    def settings(self) -> Settings:
        return self.model.settings

    def parse(
        self,
        documents: Iterable[Document],
        connectives_only: bool = False,
        progress: Progress | None = None,
    ) -> Iterator[Document]:
        if self.settings.unit == "passage":
            raise DiscourseError("this model cannot parse raw text; give Parser.classify a passage")
        if "connective" not in self.settings.heads:
            raise DiscourseError("this model has no connective head, so it cannot parse raw text")
        layers = self._layers(connectives_only)
        jobs = (self._job(document, self.options.convention) for document in documents)
        done = run(self.model, jobs, self.batch_size, Task(connectives_only), progress)
        parsed = (job.parsed(layers, self.settings, self.options.min_score) for job in done)
        return (replace(document, model=self.model.label) for document in parsed)

    def label(
        self, documents: Iterable[Document], likeliest: bool = False
    ) -> Iterator[tuple[Document, list[Label | None]]]:
        """Each document, with a label for each of its `relations` and then its `unattached`."""
        if self.settings.unit == "passage":
            raise DiscourseError("this model was trained on passages; give Parser.classify one")
        if not self.settings.gives_senses:
            raise DiscourseError("this model has no sense head, so it cannot label relations")

        def asking(document: Document) -> Job:
            job = self._job(document, self.options.convention or document.convention)
            job.ask(self.model.window_size, clip=True, unattached=True)
            job.windows = []
            return job

        done = run(self.model, map(asking, documents), self.batch_size, Task(likeliest=likeliest))
        return ((job.document, labels_of(job, self.settings)) for job in done)

    def label_pairs(self, pairs: Iterable[Document]) -> list[Label]:
        """For documents of one relation each."""
        labels = []
        for document, (label,) in self.label(pairs, likeliest=True):
            if label is None:
                raise DiscourseError(f"{document.id}: an argument has no words")
            labels.append(label)
        return labels

    def predict(
        self, gold: Iterable[Document], progress: Progress | None = None, clip: bool = False
    ) -> Predictions:
        """Parse each document and, in the same pass, label the relations that it already has."""

        def asking(document: Document) -> Job:
            job = self._job(document, self.options.convention or document.convention)
            if self.settings.unit == "window":
                job.ask(self.model.window_size, clip)
            return job

        found = Predictions(self.settings.heads, level2=self.settings.unit != "passage")
        if self.settings.unit == "passage":
            jobs: Iterable[Job] = (self._passages(document, progress) for document in gold)
        else:
            jobs = run(
                self.model, map(asking, gold), self.batch_size, Task(any_type=True), progress
            )
        for job in jobs:
            given = enumerate(job.document.relations)
            answers = [answered(relation, job.answers.get(index)) for index, relation in given]
            found.add(job.document, job.parsed(self._layers(), self.settings), answers)
        return found

    def score(self, gold: Iterable[Document], progress: Progress | None = None) -> dict[str, Any]:
        """Every figure that both the corpus and the model have the layers for."""
        return self.predict(gold, progress).score()

    def _layers(self, connectives_only: bool = False) -> frozenset[str]:
        if connectives_only or "argument" not in self.settings.heads:
            return frozenset({"connectives"})
        return frozenset(_LAYER_OF_HEAD[head] for head in self.settings.heads)

    def _job(self, document: Document, convention: str | None) -> Job:
        check_length(document)
        pieces = self.model.cutter(document.text, self.options.lines)
        index = self.settings.convention_index(convention)
        crosses = self.options.lines != "break" and self.settings.crosses_paragraphs(index)
        return Job(document, pieces, self.model.windows(pieces), index, crosses)

    def _passages(self, document: Document, progress: Progress | None) -> Job:
        """Each relation is labelled from its passage alone."""
        passages = (passage_of(document, index) for index in range(len(document.relations)))
        found = classify_passages(self.model, [p.text if p else "" for p in passages])
        answers = {i: both[bool(signal_type(document.relations[i]))] for i, both in found.items()}
        if progress:
            progress(len(document.text))
        return Job(document, self.model.cutter(""), [], answers=answers)
