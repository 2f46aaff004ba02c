"""The report's folder: `index.html`, and a CSV file and an image for each of its parts."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from matplotlib.cbook import boxplot_stats

from hf_discourse.corpora.corpus import Corpus
from hf_discourse.errors import DiscourseError
from hf_discourse.evaluation.bootstrap import interval
from hf_discourse.evaluation.figures import HEADLINE, TITLES, headline, item_count
from hf_discourse.evaluation.predictions import Predictions
from hf_discourse.formats.lexicon import Lexicon
from hf_discourse.formats.pages.rendering import render_page
from hf_discourse.formats.tables.delimited import write_rows
from hf_discourse.research.analysis import plots, similarity
from hf_discourse.research.analysis.connectives import FACTORS, group_connectives, score_connectives
from hf_discourse.research.analysis.curves import Curves
from hf_discourse.research.analysis.mistakes import KINDS, Mistake, error_lists, find_mistakes
from hf_discourse.runtime.runnable import Runnable
from hf_discourse.storage.files import open_staged, write_text
from hf_discourse.storage.model_settings import LABEL_HEADS

_CURVES = {
    "loss_by_step": ("Step", "Training loss"),
    "dev_by_step": ("Step", "Dev score"),
    "test_by_fraction": ("Per cent of the training data", "Test score"),
}
_MOST_LISTED = 200  # errors that one row leads to
_SCATTERS = dict(zip(("f1_by_count", "f1_by_share", "f1_by_entropy"), FACTORS, strict=True))


@dataclass(frozen=True)
class Table:
    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Report:
    folder: Path
    model_name: str
    corpus: Corpus
    split: str
    training: Corpus
    kinds: Sequence[str]
    lexicons: Mapping[str, Lexicon] = field(default_factory=dict)
    curves: Mapping[str, Curves] = field(default_factory=dict)
    examples: int = 10
    backend: str = ""
    command: str = ""

    def write(self, model: Runnable, found: Predictions) -> None:
        if not headline(scores := found.score()):
            raise DiscourseError(f"{self.corpus.name} has no labels that this model predicts")
        mistakes = list(find_mistakes(found, self.kinds, self.corpus.origin.language))
        lists = error_lists(mistakes) if self.examples else {}
        page = render_page(
            Path(__file__).parent / "report.html.jinja",
            title=f"Analysis: {self.corpus.name}",
            version=version("hf-discourse"),
            lists=lists,
            most_listed=_MOST_LISTED,
            report=self,
            summary=self._summary(scores),
            connectives=self._connectives(found) if "connectives" in scores else None,
            labels=[self._labels(task, scores[task]) for task in LABEL_HEADS if task in scores],
            similarity=self._similarity(model, found),
            reads_passages=model.settings.unit == "passage",
            most_passages=similarity.MOST_PASSAGES,
            curves=[self._curve(name) for name in _CURVES if self.curves.get(name)],
            mistakes=self._mistakes(mistakes),
        )
        write_text(self.folder / "index.html", page)

    def _table(self, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
        rounded = [[round(v, 4) if isinstance(v, float) else v for v in row] for row in rows]
        with open_staged(self.folder / f"{name}.csv") as stream:
            write_rows(header, rounded, stream)
        return Table(name, header, rounded)

    def _summary(self, scores: dict[str, Any]) -> Table:
        rows = (
            [
                TITLES[name],
                item_count(scores[name]),
                *_percent(value, *interval(scores[name], HEADLINE[name])),
            ]
            for name, value in headline(scores).items()
        )
        return self._table("summary", ["Figure", "Gold", "Score", "95% from", "95% to"], rows)

    def _connectives(self, found: Predictions) -> dict[str, Any]:
        language = self.corpus.origin.language
        scored = score_connectives(found, language, self.training, self.kinds, self.lexicons)
        groups = group_connectives(scored)
        for name, factor in _SCATTERS.items():
            plots.scatter(self.folder / f"{name}.svg", groups, factor)
        each = (
            [
                *(c.phrase, c.group, c.gold, c.predicted),
                *_scores(c.scores),
                *(c.usage.discourse, c.usage.other, *_percent(c.usage.other_share)),
                *(c.usage.entropy, c.errors),
            ]
            for group in groups[:-1] or groups
            for c in group.members
        )
        together = (
            [
                *(g.name, len(g.attested), g.gold),
                *_percent(g.mean_f1, g.weighted_f1, g.pooled_f1),
                *map(g.correlation, FACTORS),
                len(g.points(FACTORS[1])),
            ]
            for g in groups
        )
        own = ("Connective", "Group", "Gold", "Predicted", "Precision", "Recall", "F1")
        usage = ("Uses as a connective", "Other uses", "Share of other uses", "Entropy", "Errors")
        averages = ("Group", "Connectives", "Gold", "Mean F1", "Weighted F1", "Pooled F1")
        correlations = ("r with count", "r with share", "r with entropy", "Seen in training")
        return {
            "each": self._table("connectives", own + usage, each),
            "groups": self._table("groups", averages + correlations, together),
            "scatters": _SCATTERS,
            "attested": len(groups[-1].attested),
            "seen": len(groups[-1].points(FACTORS[1])),
        }

    def _labels(self, task: str, scores: dict[str, Any]) -> dict[str, Any]:
        labels, matrix = scores["confusion"]["labels"], scores["confusion"]["matrix"]
        plots.confusion(self.folder / f"{task}_confusion.svg", labels, matrix)
        counts = ([label, *row] for label, row in zip(labels, matrix, strict=True))
        classes = ([label, row["gold"], *_scores(row)] for label, row in scores["classes"].items())
        header = ["Class", "Gold", "Precision", "Recall", "F1"]
        return {
            "name": task,
            "title": TITLES[task],
            "scores": scores,
            "confusion": self._table(f"{task}_confusion", ["Gold", *labels], counts),
            "classes": self._table(f"{task}_classes", header, classes),
        }

    def _similarity(self, model: Runnable, found: Predictions) -> Table | None:
        if not (vectors := similarity.embed_by_type(model, found.gold)):
            return None
        within, between, rows = [], [], []
        for kind, own in vectors.items():
            within += boxplot_stats(similarity.pairwise_cosines(own), labels=[kind])
            row = [kind, len(own), *(float(within[-1][key]) for key in ("mean", "q1", "med", "q3"))]
            if len(vectors) > 1:
                between += boxplot_stats(similarity.cosines_with_others(vectors, kind))
            rows.append(row + [float(between[-1][k]) if between else None for k in ("mean", "med")])
        plots.boxes(self.folder / "similarity.svg", within, between)
        header = ["Type", "Passages", "Mean", "First quartile", "Median", "Third quartile"]
        header += ["Mean with other types", "Median with other types"]
        return self._table("similarity", header, rows)

    def _curve(self, name: str) -> Table:
        across, up = _CURVES[name]
        scale = 1 if name == "loss_by_step" else 100
        curves = {k: [(x, scale * y) for x, y in points] for k, points in self.curves[name].items()}
        plots.lines(self.folder / f"{name}.svg", curves, {"xlabel": across, "ylabel": up})
        rows = ([title, *point] for title, points in curves.items() for point in points)
        return self._table(name, ["Curve", across, up], rows)

    def _mistakes(self, mistakes: list[Mistake]) -> list[dict[str, Any]]:
        if self.examples:
            header = ["Kind", "Document", "Start", "End", "Gold", "Predicted", "Context"]
            header += ["Connective", "Arg1", "Arg2", "Marked context"]
            self._table("errors", header, map(_error_row, mistakes))
        return [
            {
                "title": title,
                "count": len(own),
                "shown": random.Random(0).sample(own, min(len(own), self.examples)),
            }
            for kind, title in KINDS.items()
            if (own := [mistake for mistake in mistakes if mistake.kind == kind])
        ]


def _error_row(m: Mistake) -> list[Any]:
    context = m.context()
    plain = "".join(text for text, _ in context)
    marked = "".join(f"⟦{text}⟧" if "connective" in marks else text for text, marks in context)
    spans = (" … ".join(m.phrases), m.quote("arg1"), m.quote("arg2"))
    return [m.kind, m.document.id, *m.extent, m.gold, m.predicted, plain, *spans, marked]


def _scores(counted: dict[str, Any]) -> list[float | None]:
    """What was never predicted has no precision, and what is never gold has no recall."""
    precision = counted["precision"] if counted["predicted"] else None
    return _percent(precision, counted["recall"] if counted["gold"] else None, counted["f1"])


def _percent(*shares: float | None) -> list[float | None]:
    return [None if share is None else 100.0 * share for share in shares]
