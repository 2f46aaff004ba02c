"""Running a model over passages, each in one window."""

from collections.abc import Iterable, Iterator, Sequence

import torch

from hf_discourse.core.document import Document
from hf_discourse.modeling.heads import Reading
from hf_discourse.modeling.model import HeadedEncoder
from hf_discourse.parsing import decoding
from hf_discourse.parsing.decoding import Draft
from hf_discourse.parsing.engine import Progress
from hf_discourse.parsing.jobs import Job
from hf_discourse.runtime.hardware import survive_fork
from hf_discourse.text.passages import passage_of
from hf_discourse.text.windows import reading_windows

_BATCH_SIZE = 8


@torch.inference_mode()
def read(model: HeadedEncoder, texts: Sequence[str]) -> Iterator[tuple[list[int], Reading]]:
    """Batches of like length, with the numbers of their texts. An empty text is in none."""
    survive_fork()
    windows = {
        index: (pieces, window)
        for index, pieces in enumerate(map(model.cutter, texts))
        for window in reading_windows(pieces, model.window_size, "passage")
    }
    order = sorted(windows, key=lambda index: windows[index][1].end)
    batches = [order[start : start + _BATCH_SIZE] for start in range(0, len(order), _BATCH_SIZE)]
    encoded = model.encode_batches(model.inputs([windows[i] for i in batch]) for batch in batches)
    for batch, (inputs, hidden) in zip(batches, encoded, strict=True):
        with model.decoding():
            reading = model.heads.read(hidden, inputs["cues"], inputs["attention_mask"])
        yield batch, reading


@torch.inference_mode()
def classify(model: HeadedEncoder, texts: Sequence[str]) -> list[dict[str, tuple[str, float]]]:
    """Each head's label and probability; none for an empty text."""
    results: list[dict[str, tuple[str, float]]] = [{} for _ in texts]
    for batch, reading in read(model, texts):
        drafts = [Draft(row, None, (), False, extents=((0, 1),) * 2) for row in range(len(batch))]
        labelled = decoding.classify(model.heads, reading, drafts, model.settings.decoding)
        for index, labels in zip(batch, labelled, strict=True):
            results[index] = labels
    return results


def answer(
    model: HeadedEncoder, documents: Iterable[Document], progress: Progress | None
) -> Iterator[Job]:
    """Label each relation that the documents have, from its passage alone."""
    for document in documents:
        job = Job(document, model.cutter(""), [])
        passages = (passage_of(document, index) for index in range(len(document.relations)))
        for index, labels in enumerate(classify(model, [p.text if p else "" for p in passages])):
            if labels:
                job.answer(index, labels)
        if progress:
            progress(len(document.text))
        yield job
