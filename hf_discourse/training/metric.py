"""The dev figures as an `evaluate.Metric`, which needs no network."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import datasets
import evaluate

from hf_discourse.core.document import Document, Relation
from hf_discourse.evaluation.figures import headline
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.formats.jsonl import from_record

_COLUMNS = ("references", "predictions", "answers")


class DiscourseMetric(evaluate.Metric):
    """The headline figures. An example is a gold record, its parse, and the type and senses that
    were given to each gold relation, each as JSON."""

    def __init__(self) -> None:
        # In memory, so that processes scoring at once do not fight over a cache file.
        super().__init__(keep_in_memory=True)

    def score(self, found: Predictions) -> dict[str, float]:
        return self.compute(
            references=_records(found.gold),
            predictions=_records(found.parses),
            answers=[json.dumps([a and (a.type, a.senses) for a in own]) for own in found.answers],
            heads=found.heads,
        )

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(dict.fromkeys(_COLUMNS, datasets.Value("string")))
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)

    def _compute(self, heads: list[str], **columns: list[str]) -> dict[str, Any]:
        found = Predictions(heads)
        for example in zip(*(columns[name] for name in _COLUMNS), strict=True):
            gold, parse, answers = map(json.loads, example)
            labels = [answer and Relation(answer[0], senses=tuple(answer[1])) for answer in answers]
            found.add(from_record(gold), from_record(parse), labels)
        return headline(found.score())


def _records(documents: Sequence[Document]) -> list[str]:
    return [json.dumps(replace(document, meta={}).to_dict()) for document in documents]
