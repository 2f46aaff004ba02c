"""Labelling the relations that documents already have, without looking for others."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import torch

from hf_discourse.core.document import SIGNALLED_TYPES, Document
from hf_discourse.errors import DiscourseError
from hf_discourse.modeling.heads import Reading
from hf_discourse.modeling.model import HeadedEncoder
from hf_discourse.parsing import decoding, engine
from hf_discourse.parsing.decoding import Draft
from hf_discourse.parsing.jobs import Job, Question, shifted
from hf_discourse.parsing.labels import Label
from hf_discourse.runtime.hardware import survive_fork

_MISSING_ARG1 = (0, 1)  # the first column holds no word


@torch.inference_mode()
def label_relations(
    model: HeadedEncoder, jobs: Iterable[Job], batch_size: int, likeliest: bool
) -> Iterator[tuple[Document, list[Label | None]]]:
    """None stands for a relation that lacks an argument.

    A sense is chosen as in parsing or, with `likeliest`, by its own probability alone.
    """
    if model.settings.unit == "passage":
        raise DiscourseError("this model was trained on passages; give Parser.classify one")
    if not model.heads.names & {"explicit_sense", "implicit_sense"}:
        raise DiscourseError("this model has no sense head, so it cannot label relations")
    survive_fork()
    asking = (_asking(model, job) for job in jobs)
    for group in engine.groups(asking, batch_size * engine.BATCHES_A_GROUP):
        found = dict(_answers(model, group, batch_size, likeliest))
        for number, job in enumerate(group):
            count = len(job.document.all_relations)
            yield job.document, [found.get((number, index)) for index in range(count)]


def _answers(
    model: HeadedEncoder, jobs: list[Job], batch_size: int, likeliest: bool
) -> Iterator[tuple[tuple[int, int], Label]]:
    """Each label, under the numbers of its job and its relation."""
    work = [(number, job, window) for number, job in enumerate(jobs) for window in job.windows]
    work.sort(key=lambda item: item[2].start - item[2].end)
    batches = [work[start : start + batch_size] for start in range(0, len(work), batch_size)]
    encoded = model.encode_batches(
        model.inputs([(job.pieces, window) for _, job, window in batch]) for batch in batches
    )
    for batch, (inputs, hidden) in zip(batches, encoded, strict=True):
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
        told = torch.tensor([job.convention for _, job, _ in batch], device=hidden.device)
        labels: dict[tuple[int, int], Label] = {}
        with model.decoding():
            reading = model.heads.read(hidden, inputs["cues"], inputs["attention_mask"], told)
            for signalled in (True, False):
                if alike := {key: d for key, d in drafts.items() if d.signalled == signalled}:
                    own = _labels(model, reading, list(alike.values()), likeliest)
                    labels.update(zip(alike, own, strict=True))
        yield from labels.items()


def _draft(question: Question, row: int, shift: int, has_arg1: bool) -> Draft:
    anchor, (arg1, arg2) = shifted(question.connective, shift), shifted(question.extents, shift)
    extents = (arg1 if has_arg1 else _MISSING_ARG1, arg2)
    return Draft(row, None, anchor, bool(anchor), extents=extents)


def _asking(model: HeadedEncoder, job: Job) -> Job:
    """The job with only the windows that hold a relation. An unattached one is placed by Arg2."""
    document = job.document
    placed = tuple(replace(relation, arg1=relation.arg2) for relation in document.unattached)
    job.document = replace(document, relations=document.relations + placed)
    job.ask(model.window_size, clip=True)
    return replace(job, document=document, windows=list(job.questions))


def _labels(
    model: HeadedEncoder, reading: Reading, drafts: list[Draft], likeliest: bool
) -> list[Label]:
    """Of drafts that all have a connective, or all have none."""
    heads, settings, signalled = model.heads, model.settings.decoding, drafts[0].signalled
    name = "explicit_sense" if signalled else "implicit_sense"
    if name not in heads.names:
        raise DiscourseError(f"this model has no {name} head, so it cannot label such relations")
    head, balance = getattr(heads, name), decoding.sense_balance(name, settings)
    plain, with_connective, implicit = decoding.pool(heads, reading, drafts)
    hidden, pooled = (with_connective, with_connective) if signalled else (implicit, plain)
    among = SIGNALLED_TYPES if signalled else decoding.UNSIGNALLED_TYPES
    types = [among[0]] * len(drafts)
    if "type" in heads.names:
        types = [
            kind for kind, _ in heads.relation_type.decode(plain, settings.type_balance, among)
        ]
    shares = [
        dict(sorted(zip(head.labels, row, strict=True), key=lambda pair: -pair[1]))
        for row in head.probabilities(hidden, balance).tolist()
    ]
    senses = [next(iter(row)) for row in shares]
    if not likeliest:
        senses = [sense for sense, _ in head.decode(hidden, balance, heads.knows_conventions)]
    ways = (
        heads.direction.decode(pooled, senses) if heads.knows_conventions else [None] * len(senses)
    )
    return [
        Label(kind, sense, level3, round(row[sense], 3), row)
        for kind, sense, level3, row in zip(types, senses, ways, shares, strict=True)
    ]
