"""The labels of relations that are given: by their spans, or written out as passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from hf_discourse.core.document import SENSELESS_TYPES, Document, Relation
from hf_discourse.errors import DiscourseError
from hf_discourse.parsing.decoding import MISSING_ARG1, Answer, Draft, classify
from hf_discourse.parsing.jobs import Job
from hf_discourse.runtime.hardware import survive_fork
from hf_discourse.runtime.runnable import Read, Runnable
from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.windows import reading_windows

_PASSAGES_A_BATCH = 8


@dataclass(frozen=True)
class Label:
    type: str
    sense: str
    """At level 2. A type that has no sense, such as EntRel, gets the one that it would have."""
    level3: str | None
    score: float
    """The probability of the sense."""
    probabilities: dict[str, float] = field(repr=False, hash=False)
    """Of every sense that the model knows, the likeliest first."""

    @property
    def full_sense(self) -> str:
        return f"{self.sense}.{self.level3}" if self.level3 else self.sense

    def __str__(self) -> str:
        return f"{self.type} {self.full_sense} ({self.score:.2f})"


def relabelled(document: Document, labels: Sequence[Label | None], keep_types: bool) -> Document:
    """A relation with no label keeps only its spans, so that gold never passes for a prediction."""

    def changed(given: Relation, label: Label | None) -> Relation:
        kind = (given.type if keep_types else None) or (label.type if label else None)
        bare = Relation(kind, given.connective, given.arg1, given.arg2)
        if label is None or kind in SENSELESS_TYPES:
            return bare
        return replace(bare, senses=(label.sense,), level3=label.level3, score=label.score)

    given = document.relations + document.unattached
    relations = tuple(changed(*pair) for pair in zip(given, labels, strict=True))
    return replace(
        document,
        relations=relations[: len(document.relations)],
        unattached=relations[len(document.relations) :],
        layers=document.layers | ({"types", "senses"} if any(labels) else set()),
        checked=False,
        model=None,
    )


def labels_of(job: Job, settings: Settings) -> list[Label | None]:
    """For each of the document's `relations`, then its `unattached`. None lacks an argument."""
    labels: list[Label | None] = [None] * len(job.document.all_relations)
    for question in (question for own in job.questions.values() for question in own):
        answer = job.answers[question.index]
        if answer.sense is None or answer.shares is None:
            head = "explicit_sense" if question.is_signalled else "implicit_sense"
            raise DiscourseError(
                f"this model has no {head} head, so it cannot label such relations"
            )
        kind = answer.type or ("Explicit" if question.is_signalled else "Implicit",)
        pairs = zip(settings.senses, answer.shares.tolist(), strict=True)
        shares, sense = dict(sorted(pairs, key=lambda pair: -pair[1])), answer.sense[0]
        labels[question.index] = Label(
            kind[0], sense, answer.level3, round(shares[sense], 3), shares
        )
    return labels


def answered(given: Relation, answer: Answer | None) -> Relation | None:
    """A relation with the labels that it is scored by."""
    if answer is None:
        return None
    bare = Relation(
        answer.type[0] if answer.type else None, given.connective, given.arg1, given.arg2
    )
    if not answer.sense or given.type in SENSELESS_TYPES:
        return bare
    return replace(bare, senses=(answer.sense[0],), level3=answer.level3)


def read_passages(model: Runnable, texts: Sequence[str]) -> Iterator[tuple[Sequence[int], Read]]:
    """Batches of like length, with the numbers of their texts. An empty text is in none."""
    survive_fork()
    windows = {
        index: (pieces, window)
        for index, pieces in enumerate(map(model.cutter, texts))
        for window in reading_windows(pieces, model.window_size, "passage")
    }
    order = sorted(windows, key=lambda index: windows[index][1].end)

    def read_batch(batch: Sequence[int]) -> tuple[Sequence[int], Read]:
        return batch, model.read([windows[index] for index in batch], [0] * len(batch))

    return model.map(read_batch, model.batches(order, _PASSAGES_A_BATCH))


def classify_passages(model: Runnable, texts: Sequence[str]) -> dict[int, dict[bool, Answer]]:
    """By each text's number, the answer if it has a connective, and if it has none."""
    answers: dict[int, dict[bool, Answer]] = {}
    for batch, read in read_passages(model, texts):
        for signalled in (True, False):
            rows = range(len(batch))
            drafts = [Draft(r, None, (), signalled, extents=(MISSING_ARG1,) * 2) for r in rows]
            found = classify(read, drafts, model.settings, any_type=True)
            for index, answer in zip(batch, found, strict=True):
                answers.setdefault(index, {})[signalled] = answer
    return answers
