"""Running a parser over gold documents, for the scorer."""

from collections.abc import Iterable
from typing import Any

from hf_discourse.core.document import Document
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.parsing.engine import Progress
from hf_discourse.parsing.parser import Parser


def score_parser(
    parser: Parser, gold: Iterable[Document], progress: Progress | None = None
) -> dict[str, Any]:
    """Every figure that both the corpus and the model have the layers for."""
    return predict_gold(parser, gold, progress).score()


def predict_gold(
    parser: Parser, gold: Iterable[Document], progress: Progress | None = None
) -> Predictions:
    settings = parser._model.settings
    found = Predictions(settings.heads, level2=settings.unit != "passage")
    for job in parser._classify(gold, clip=False, progress=progress):
        answers = [job.answers.get(index) for index in range(len(job.document.relations))]
        found.add(job.document, job.parsed(parser._layers(), settings), answers)
    return found
