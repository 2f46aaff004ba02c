"""Running a parser over gold documents, for the scorer."""

from collections.abc import Iterable
from typing import Any

from hf_discourse.document import Document
from hf_discourse.evaluation.documents import score_labels, score_parses
from hf_discourse.parsing.engine import Progress
from hf_discourse.parsing.parser import Parser


def score_parser(
    parser: Parser, gold: Iterable[Document], progress: Progress | None = None
) -> dict[str, Any]:
    """Every figure that both the corpus and the model have the layers for."""
    documents, parses, labelled = [], [], []
    for job in parser._classify(gold, clip=False, progress=progress):
        documents.append(job.document)
        parses.append(job.parsed(parser._layers()))
        labelled.append([job.answers.get(index) for index in range(len(job.document.relations))])
    heads = parser._model.settings.heads
    report = score_parses(documents, parses) if "connective" in heads else {}
    return report | score_labels(documents, labelled, heads)
