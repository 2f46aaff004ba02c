"""The two kinds of figure, as `evaluate.Metric`s that need no network."""

import warnings
from collections import Counter
from typing import Any

import datasets
import evaluate
from sklearn import metrics

from hf_discourse.evaluation.counts import prf

MISSED = "(none)"


class _LocalMetric(evaluate.Metric):
    feature: Any

    def __init__(self) -> None:
        # In memory, so that processes scoring at once do not fight over a cache file.
        super().__init__(keep_in_memory=True)

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=self.feature, references=self.feature)
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=features)


class ExactMatch(_LocalMetric):
    """Precision, recall and F1 of items matched one to one; an example is a document's items."""

    feature = datasets.Sequence(datasets.Value("string"))

    def _compute(self, predictions: list[list[str]], references: list[list[str]]) -> dict[str, Any]:
        pairs = zip(predictions, references, strict=True)
        correct = sum((Counter(found) & Counter(gold)).total() for found, gold in pairs)
        return prf(correct, sum(map(len, predictions)), sum(map(len, references)))


class Classification(_LocalMetric):
    """Accuracy, F1, Cohen's kappa and the confusion matrix, whose rows are the gold classes.

    Averages run over the classes that are gold or predicted. `MISSED` is wrong but not a class.
    """

    feature = datasets.Value("string")

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, Any]:
        labels = sorted({*references, *predictions} - {MISSED})
        shown = labels + [MISSED] * (MISSED in predictions)
        gold, found = Counter(references), Counter(predictions)
        right = Counter(a for a, b in zip(references, predictions, strict=True) if a == b)
        classes = {label: prf(right[label], found[label], gold[label]) for label in labels}
        with warnings.catch_warnings(action="ignore"):  # about data with a single class
            matrix = metrics.confusion_matrix(references, predictions, labels=shown).tolist()
            kappa = metrics.cohen_kappa_score(references, predictions) if len(shown) > 1 else None
        return {
            "count": len(references),
            "accuracy": right.total() / len(references),
            "macro_f1": sum(row["f1"] for row in classes.values()) / len(labels),
            "weighted_f1": sum(row["f1"] * row["gold"] for row in classes.values()) / gold.total(),
            "kappa": kappa,
            "classes": classes,
            "confusion": {"labels": shown, "matrix": matrix},
        }
