"""Running the model over the windows of several documents, one encoder pass a window."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from hf_discourse.core.spans import hull
from hf_discourse.parsing import decoding
from hf_discourse.parsing.decoding import Draft
from hf_discourse.parsing.jobs import Job, shifted
from hf_discourse.runtime.hardware import survive_fork
from hf_discourse.runtime.runnable import Read, Runnable
from hf_discourse.text.han_words import han_word_around
from hf_discourse.text.windows import Window

Batch = Sequence[tuple[Job, Window]]
Progress = Callable[[int], object]
"""Is told how many more characters have been read."""


_BATCHES_A_GROUP = 8  # read this far ahead, to find windows of like length


@dataclass(frozen=True)
class Task:
    """What is wanted of the windows. `decoding.classify` describes the last two."""

    connectives_only: bool = False
    any_type: bool = False
    likeliest: bool = False


@dataclass(frozen=True)
class _Step:
    batch: Batch
    finished: Sequence[Job]
    """The jobs that are complete once this batch has been read."""


def run(
    model: Runnable,
    jobs: Iterable[Job],
    batch_size: int,
    task: Task,
    progress: Progress | None = None,
) -> Iterator[Job]:
    """Yield the jobs in order, with their drafts and answers filled in."""
    survive_fork()

    def take(step: _Step) -> _Step:
        if step.batch:
            _decode(model, _read(model, step.batch), step.batch, task)
        return step

    for step in model.map(take, _steps(model, jobs, batch_size)):
        if progress and step.batch:
            progress(sum(job.share(window) for job, window in step.batch if job.parses(window)))
        yield from step.finished


def _read(model: Runnable, batch: Batch) -> Read:
    windows = [(job.pieces, window) for job, window in batch]
    return model.read(windows, [job.convention for job, _ in batch])


def _steps(model: Runnable, jobs: Iterable[Job], batch_size: int) -> Iterator[_Step]:
    for group in _groups(jobs, model.batch_size(batch_size) * _BATCHES_A_GROUP):
        work = [(job, w) for job in group for w in dict.fromkeys([*job.windows, *job.questions])]
        work.sort(key=lambda item: item[1].start - item[1].end)
        yield from (_Step(batch, ()) for batch in model.batches(work, batch_size))
        yield _Step((), group)


def _groups(jobs: Iterable[Job], windows: int) -> Iterator[list[Job]]:
    group: list[Job] = []
    count = 0
    for job in jobs:
        group.append(job)
        count += len(job.windows or job.questions) or 1
        if count >= windows:
            yield group
            group, count = [], 0
    yield group


def _decode(model: Runnable, read: Read, batch: Batch, task: Task) -> None:
    # Added to a column of the batch, a row's shift gives a piece of its document.
    shifts = [window.start - len(model.cutter.prefix) for _, window in batch]
    parses = any(job.parses(window) for job, window in batch)
    for draft in _parse(model, read, batch, shifts, task.connectives_only) if parses else ():
        job, window = batch[draft.row]
        if job.parses(window):
            draft.anchor = shifted(draft.anchor, shifts[draft.row])
            draft.extents = shifted(draft.extents, shifts[draft.row])
            job.drafts.append(draft)
    _answer(model, read, batch, shifts, task)


def _parse(
    model: Runnable, read: Read, batch: Batch, shifts: list[int], connectives_only: bool
) -> list[Draft]:
    def is_owned(draft: Draft) -> bool:
        window = batch[draft.row][1]
        return window.own_start <= draft.anchor[-1][0] + shifts[draft.row] < window.own_end

    settings, heads = model.settings, model.settings.heads
    drafts = []
    if "connective" in heads:
        drafts = decoding.find_connectives(read, settings)
    if words := frozenset(settings.han_connectives):
        drafts = _whole_han_words(drafts, batch, shifts, words)
    if "argument" in heads:
        drafts = decoding.join_partners(read, drafts)
    for draft in drafts:
        draft.anchor_score = draft.score
    if connectives_only or "argument" not in heads:
        return list(filter(is_owned, drafts))
    if "site" in heads:
        drafts += decoding.find_sites(read, settings.decoding.site_threshold)
    drafts = list(filter(is_owned, drafts))
    drafts = decoding.find_arguments(read, drafts, [job.crosses for job, _ in batch])
    decoding.label(read, drafts, settings)
    return drafts


def _whole_han_words(
    drafts: list[Draft], batch: Batch, shifts: list[int], words: frozenset[str]
) -> list[Draft]:
    kept: list[Draft] = []
    for draft in drafts:
        job, window = batch[draft.row]
        shift = shifts[draft.row]
        start, end = han_word_around(job.pieces, shifted(draft.anchor, shift)[0], words)
        if window.holds(start, end):
            draft.anchor = ((start - shift, end - shift),)
        last = kept[-1] if kept and kept[-1].row == draft.row else None
        if last and draft.anchor[0][0] < last.anchor[0][1]:
            last.anchor = (hull(last.anchor + draft.anchor),)
        else:
            kept.append(draft)
    return kept


def _answer(model: Runnable, read: Read, batch: Batch, shifts: list[int], task: Task) -> None:
    asked, drafts = [], []
    for row, (job, window) in enumerate(batch):
        for question in job.questions.get(window, ()):
            arg1, arg2 = shifted(question.extents, -shifts[row])
            extents = (arg1 if question.has_arg1 else decoding.MISSING_ARG1, arg2)
            anchor = shifted(question.connective, -shifts[row])
            drafts.append(Draft(row, None, anchor, question.is_signalled, extents=extents))
            asked.append((job, question.index))
    answers = decoding.classify(read, drafts, model.settings, task.any_type, task.likeliest)
    for (job, index), answer in zip(asked, answers, strict=True):
        job.answers[index] = answer
