"""Labelling the relations that documents already have, without looking for others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from hf_discourse.core.document import SIGNALLED_TYPES, Document
from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.runnable import Read, Runnable
from hf_discourse.parsing import choices, decoding, engine
from hf_discourse.parsing.decoding import Draft
from hf_discourse.parsing.jobs import Job, Question, shifted
from hf_discourse.parsing.labels import Label
from hf_discourse.runtime.hardware import survive_fork
from hf_discourse.storage.model_settings import Settings
from hf_discourse.text.windows import Window

_MISSING_ARG1 = (0, 1)  # the first column holds no word


def label_relations(
    model: Runnable, jobs: Iterable[Job], batch_size: int, likeliest: bool
) -> Iterator[tuple[Document, list[Label | None]]]:
    """None stands for a relation that lacks an argument.

    A sense is chosen as in parsing or, with `likeliest`, by its own probability alone.
    """
    if model.settings.unit == "passage":
        raise DiscourseError("this model was trained on passages; give Parser.classify one")
    if {"explicit_sense", "implicit_sense"}.isdisjoint(model.settings.heads):
        raise DiscourseError("this model has no sense head, so it cannot label relations")
    survive_fork()
    asking = (_asking(model, job) for job in jobs)
    for group in engine.groups(asking, batch_size * engine.BATCHES_A_GROUP):
        found = dict(_answers(model, group, batch_size, likeliest))
        for number, job in enumerate(group):
            count = len(job.document.all_relations)
            yield job.document, [found.get((number, index)) for index in range(count)]


def _answers(
    model: Runnable, jobs: list[Job], batch_size: int, likeliest: bool
) -> Iterator[tuple[tuple[int, int], Label]]:
    """Each label, under the numbers of its job and its relation."""
    work = [(number, job, window) for number, job in enumerate(jobs) for window in job.windows]
    work.sort(key=lambda item: item[2].start - item[2].end)

    def answer(batch: Sequence[tuple[int, Job, Window]]) -> dict[tuple[int, int], Label]:
        drafts = {
            (number, question.index): _draft(
                question,
                row,
                shift=len(model.cutter.prefix) - window.start,
                has_arg1=question.index < len(job.document.relations),
            )
            for row, (number, job, window) in enumerate(batch)
            for question in job.questions[window]
        }
        read = engine.read_batch(model, [(job, window) for _, job, window in batch])
        labels: dict[tuple[int, int], Label] = {}
        for signalled in (True, False):
            if alike := {key: d for key, d in drafts.items() if d.signalled == signalled}:
                own = _labels(read, list(alike.values()), model.settings, likeliest)
                labels.update(zip(alike, own, strict=True))
        return labels

    for labels in model.map(answer, model.batches(work, batch_size)):
        yield from labels.items()


def _draft(question: Question, row: int, shift: int, has_arg1: bool) -> Draft:
    anchor, (arg1, arg2) = shifted(question.connective, shift), shifted(question.extents, shift)
    extents = (arg1 if has_arg1 else _MISSING_ARG1, arg2)
    return Draft(row, None, anchor, bool(anchor), extents=extents)


def _asking(model: Runnable, job: Job) -> Job:
    """The job with only the windows that hold a relation. An unattached one is placed by Arg2."""
    document = job.document
    placed = tuple(replace(relation, arg1=relation.arg2) for relation in document.unattached)
    job.document = replace(document, relations=document.relations + placed)
    job.ask(model.window_size, clip=True)
    return replace(job, document=document, windows=list(job.questions))


def _labels(read: Read, drafts: list[Draft], settings: Settings, likeliest: bool) -> list[Label]:
    """Of drafts that all have a connective, or all have none."""
    signalled = drafts[0].signalled
    head = "explicit_sense" if signalled else "implicit_sense"
    if head not in settings.heads:
        raise DiscourseError(f"this model has no {head} head, so it cannot label such relations")
    found = decoding.label_scores(read, drafts)
    among = SIGNALLED_TYPES if signalled else decoding.UNSIGNALLED_TYPES
    types = [among[0]] * len(drafts)
    if "type" in found:
        types = [kind for kind, _ in choices.choose_types(found, settings, among)]
    shares = [
        dict(sorted(zip(settings.senses, row, strict=True), key=lambda pair: -pair[1]))
        for row in choices.sense_probabilities(found, head, settings).tolist()
    ]
    senses = [next(iter(row)) for row in shares]
    if not likeliest:
        senses = [sense for sense, _ in choices.choose_senses(found, head, settings)]
    ways = choices.choose_directions(found, head, senses)
    return [
        Label(kind, sense, level3, round(row[sense], 3), row)
        for kind, sense, level3, row in zip(types, senses, ways, shares, strict=True)
    ]
