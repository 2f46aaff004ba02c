"""Running the model over the windows of several documents, one encoder pass a window."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from hf_discourse.core.spans import hull
from hf_discourse.modeling.runnable import Read, Runnable
from hf_discourse.parsing import decoding
from hf_discourse.parsing.decoding import Draft
from hf_discourse.parsing.jobs import Job, shifted
from hf_discourse.runtime.hardware import survive_fork
from hf_discourse.text.han_words import han_word_around
from hf_discourse.text.paired_words import pair_name
from hf_discourse.text.windows import Window

Batch = Sequence[tuple[Job, Window]]
Progress = Callable[[int], object]
"""Is told how many more characters have been read."""


BATCHES_A_GROUP = 8  # read this far ahead, to find windows of like length


@dataclass(frozen=True)
class _Step:
    batch: Batch
    finished: Sequence[Job]
    """The jobs that are complete once this batch has been read."""


def run(
    model: Runnable,
    jobs: Iterable[Job],
    batch_size: int,
    connectives_only: bool = False,
    progress: Progress | None = None,
) -> Iterator[Job]:
    """Yield the jobs in order, with their drafts and answers filled in."""
    survive_fork()

    def take(step: _Step) -> _Step:
        if step.batch:
            _decode(model, read_batch(model, step.batch), step.batch, connectives_only)
        return step

    for step in model.map(take, _steps(model, jobs, batch_size)):
        if progress and step.batch:
            progress(sum(job.share(window) for job, window in step.batch if job.parses(window)))
        yield from step.finished


def read_batch(model: Runnable, batch: Batch) -> Read:
    windows = [(job.pieces, window) for job, window in batch]
    return model.read(windows, [job.convention for job, _ in batch])


def _steps(model: Runnable, jobs: Iterable[Job], batch_size: int) -> Iterator[_Step]:
    for group in groups(jobs, batch_size * BATCHES_A_GROUP):
        work = [(job, w) for job in group for w in dict.fromkeys([*job.windows, *job.questions])]
        work.sort(key=lambda item: item[1].start - item[1].end)
        yield from (_Step(batch, ()) for batch in model.batches(work, batch_size))
        yield _Step((), group)


def groups(jobs: Iterable[Job], windows: int) -> Iterator[list[Job]]:
    group: list[Job] = []
    count = 0
    for job in jobs:
        group.append(job)
        count += len(job.windows) or 1
        if count >= windows:
            yield group
            group, count = [], 0
    yield group


def _decode(model: Runnable, read: Read, batch: Batch, connectives_only: bool) -> None:
    # Added to a column of the batch, a row's shift gives a piece of its document.
    shifts = [window.start - len(model.cutter.prefix) for _, window in batch]
    for draft in _parse(model, read, batch, shifts, connectives_only):
        job, window = batch[draft.row]
        if job.parses(window):
            draft.anchor = shifted(draft.anchor, shifts[draft.row])
            draft.extents = shifted(draft.extents, shifts[draft.row])
            job.drafts.append(draft)
    _answer(model, read, batch, shifts)


def _parse(
    model: Runnable, read: Read, batch: Batch, shifts: list[int], connectives_only: bool
) -> list[Draft]:
    def is_owned(draft: Draft) -> bool:
        window = batch[draft.row][1]
        return window.own_start <= draft.anchor[-1][0] + shifts[draft.row] < window.own_end

    def is_known_pair(left: Draft, right: Draft) -> bool:
        pieces = batch[left.row][0].pieces
        halves = pieces.spelt(shifted(left.anchor + right.anchor, shifts[left.row]))
        return pair_name(*(pieces.text[start:end] for start, end in halves)) in known_pairs

    known_pairs = frozenset(model.settings.paired_connectives)
    settings, heads = model.settings, model.settings.heads
    drafts = []
    if "connective" in heads:
        drafts = decoding.find_connectives(read, settings)
    if words := frozenset(settings.han_connectives):
        drafts = _whole_han_words(drafts, batch, shifts, words)
    if "argument" in heads:
        drafts = decoding.join_partners(read, drafts, is_known_pair)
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


def _answer(model: Runnable, read: Read, batch: Batch, shifts: list[int]) -> None:
    asked = [
        (row, job, question)
        for row, (job, window) in enumerate(batch)
        for question in job.questions.get(window, ())
    ]
    drafts = [
        Draft(
            row,
            None,
            shifted(question.connective, -shifts[row]),
            True,
            extents=shifted(question.extents, -shifts[row]),
        )
        for row, _, question in asked
    ]
    results = decoding.classify(read, drafts, model.settings)
    for (_, job, question), labels in zip(asked, results, strict=True):
        job.answer(question.index, labels)
