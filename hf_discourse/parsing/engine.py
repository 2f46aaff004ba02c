"""Running the model over the windows of several documents, one encoder pass a window."""

from collections.abc import Callable, Sequence

import torch

from hf_discourse.hardware import survive_fork
from hf_discourse.modeling.heads import Reading
from hf_discourse.modeling.model import HeadedEncoder
from hf_discourse.modeling.windows import Window
from hf_discourse.parsing import decoding
from hf_discourse.parsing.decoding import Draft
from hf_discourse.parsing.jobs import Job, shifted

Batch = Sequence[tuple[Job, Window]]
Progress = Callable[[int], object]
"""Is told how many more characters have been read."""


@torch.inference_mode()
def run(
    model: HeadedEncoder,
    jobs: Sequence[Job],
    batch_size: int,
    connectives_only: bool,
    progress: Progress | None,
) -> None:
    """Fill in the jobs' drafts and answers. Windows of like length share a batch."""
    survive_fork()
    work = [(job, w) for job in jobs for w in dict.fromkeys([*job.windows, *job.questions])]
    work.sort(key=lambda item: item[1].start - item[1].end)
    parsed = {(id(job), window) for job in jobs for window in job.windows}
    batches = [work[start : start + batch_size] for start in range(0, len(work), batch_size)]
    tensors = (model.inputs([(job.pieces, window) for job, window in batch]) for batch in batches)
    for batch, (inputs, hidden) in zip(batches, model.encode_batches(tensors), strict=True):
        reading = model.heads.read(hidden, inputs["cues"], inputs["attention_mask"])
        # Added to a column of the batch, a row's shift gives a piece of its document.
        shifts = [window.start - len(model.cutter.prefix) for _, window in batch]
        for draft in _parse(model, reading, batch, shifts, connectives_only):
            job, window = batch[draft.row]
            if (id(job), window) in parsed:
                draft.anchor = shifted(draft.anchor, shifts[draft.row])
                draft.extents = shifted(draft.extents, shifts[draft.row])
                job.drafts.append(draft)
        _answer(model, reading, batch, shifts)
        if progress:
            progress(sum(job.share(window) for job, window in batch if (id(job), window) in parsed))


def _parse(
    model: HeadedEncoder, reading: Reading, batch: Batch, shifts: list[int], connectives_only: bool
) -> list[Draft]:
    def is_owned(draft: Draft) -> bool:
        window = batch[draft.row][1]
        return window.own_start <= draft.anchor[-1][0] + shifts[draft.row] < window.own_end

    def opens_the_text(draft: Draft) -> bool:
        sentences = batch[draft.row][0].pieces.sentence_starts
        return len(sentences) < 2 or bool(draft.anchor[0][0] + shifts[draft.row] < sentences[1])

    heads, settings = model.heads, model.settings.decoding
    drafts = decoding.find_connectives(heads, reading) if "connective" in heads.names else []
    if "argument" in heads.names:
        drafts = decoding.join_partners(heads, reading, drafts)
    if connectives_only or "argument" not in heads.names:
        return list(filter(is_owned, drafts))
    if "site" in heads.names:
        drafts += decoding.find_sites(heads, reading, settings.site_threshold)
    drafts = list(filter(is_owned, drafts))
    may_lack_arg1 = [draft.signalled and opens_the_text(draft) for draft in drafts]
    drafts = decoding.find_arguments(heads, reading, drafts, may_lack_arg1)
    decoding.label(heads, reading, drafts, settings)
    return drafts


def _answer(model: HeadedEncoder, reading: Reading, batch: Batch, shifts: list[int]) -> None:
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
    results = decoding.classify(model.heads, reading, drafts, model.settings.decoding)
    for (_, job, question), labels in zip(asked, results, strict=True):
        job.answer(question.index, labels)
