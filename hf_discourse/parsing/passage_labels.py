"""Running a model over passages, each in one window."""

from collections.abc import Iterable, Iterator, Sequence

from hf_discourse.core.document import Document
from hf_discourse.modeling.runnable import Read, Runnable
from hf_discourse.parsing import decoding
from hf_discourse.parsing.decoding import Draft
from hf_discourse.parsing.engine import Progress
from hf_discourse.parsing.jobs import Job
from hf_discourse.runtime.hardware import survive_fork
from hf_discourse.text.passages import passage_of
from hf_discourse.text.windows import reading_windows

_BATCH_SIZE = 8


def read(model: Runnable, texts: Sequence[str]) -> Iterator[tuple[Sequence[int], Read]]:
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

    return model.map(read_batch, model.batches(order, _BATCH_SIZE))


def classify(model: Runnable, texts: Sequence[str]) -> list[dict[str, tuple[str, float]]]:
    """Each head's label and probability; none for an empty text."""
    results: list[dict[str, tuple[str, float]]] = [{} for _ in texts]
    for batch, reading in read(model, texts):
        drafts = [Draft(row, None, (), False, extents=((0, 1),) * 2) for row in range(len(batch))]
        labelled = decoding.classify(reading, drafts, model.settings)
        for index, labels in zip(batch, labelled, strict=True):
            results[index] = labels
    return results


def answer(
    model: Runnable, documents: Iterable[Document], progress: Progress | None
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
