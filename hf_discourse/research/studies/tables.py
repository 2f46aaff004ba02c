"""Result files as Markdown tables."""

import statistics
from collections.abc import Sequence
from typing import Any

from hf_discourse.evaluation.figures import HEADLINE, TITLES, item_count
from hf_discourse.publishing.cards import plain
from hf_discourse.research.markdown import markdown, spread, with_interval
from hf_discourse.research.studies.grid import Row
from hf_discourse.research.studies.result_files import Result

Rows = Sequence[tuple[Row, Sequence[Result]]]

_TITLES = TITLES | {"signals": "F1 with AltLex", "arguments_exact": "Argument F1"}


def results_table(rows: Rows, figures: Sequence[str]) -> str:
    """One line for each row and tested corpus, and one with each corpus's size."""
    names = list(dict.fromkeys(n for _, results in rows for r in results for n in r["test"]))
    lines = []
    for name in names:
        own = [(row, [r for r in results if name in r["test"]]) for row, results in rows]
        reports = [r["test"][name] for _, results in own for r in results]
        lines.append([f"**{plain(name)}**, test items", *(_size(reports, f) for f in figures), ""])
        lines += (
            [plain(row.name), *(_cell(row, results, name, f) for f in figures), _steps(results)]
            for row, results in own
            if results
        )
    lines += (_not_run(row, figures) for row, results in rows if not results)
    return markdown(["Run", *map(_title, figures), "Steps"], lines)


def dev_table(rows: Rows) -> str:
    """The dev scores of each kept step, as the means of the seeds."""
    scores = [[_dev_scores(result) for result in results] for _, results in rows]
    keys = list(dict.fromkeys(key for row in scores for run in row for key in run))
    lines = (
        [plain(row.name), *(spread([r[k] for r in own if k in r]) for k in keys), _steps(results)]
        for (row, results), own in zip(rows, scores, strict=True)
    )
    return markdown(["Run", *map(plain, keys), "Steps"], lines)


def synthetic_table(rows: Rows, figures: Sequence[str]) -> str:
    """Dev beside test, for a grid with `parallel`. A run's folds are pooled."""
    columns = [(split, figure) for split in ("dev", "test") for figure in figures]
    lines = (
        [plain(row.name), _kept(results), *(_pooled(results, *column) for column in columns)]
        for row, results in rows
    )
    titles = (f"{_title(figure)}, {split}" for split, figure in columns)
    return markdown(["Trained on", "Sentences kept", *titles], lines)


def is_still_improving(training: dict[str, Any]) -> bool:
    """Whether the last of several dev scores was the best."""
    scored = [entry["step"] for entry in training["log"] if "eval_score" in entry]
    return bool(scored) and training["kept_step"] == scored[-1]


def _source(figure: str) -> tuple[str, str]:
    """The part of a report, and the measure in it."""
    if figure.endswith("_accuracy"):
        return figure.removesuffix("_accuracy"), "accuracy"
    return figure, HEADLINE.get(figure, "f1")


def _title(figure: str) -> str:
    part, measure = _source(figure)
    return _TITLES[part] + ", accuracy" * (measure == "accuracy")


def _size(reports: Sequence[dict[str, Any]], figure: str) -> str:
    part, _ = _source(figure)
    sizes = {item_count(r[part]) for r in reports if part in r}
    return " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)})) if sizes else ""


def _cell(row: Row, results: Sequence[Result], name: str, figure: str) -> str:
    part, measure = _source(figure)
    scores = [r["test"][name][part] for r in results if part in r["test"][name]]
    published = {str(key): value for key, value in row.published.get(name, {}).items()}
    beside = f" *({published[figure]:g})*" if figure in published else ""
    return ((with_interval(scores, measure) if scores else "") + beside).strip()


def _not_run(row: Row, figures: Sequence[str]) -> list[str]:
    cells = (
        ", ".join(
            f"{plain(name)} *({value:g})*"
            for name, values in row.published.items()
            for key, value in values.items()
            if key == figure
        )
        for figure in figures
    )
    return [plain(row.name), *cells, "not run"]


def _kept(results: Sequence[Result]) -> str:
    """The size of the synthetic corpus, which on dev is the mean of the folds'."""
    for split, remark in (("test", ""), ("dev", ", on dev")):
        folds = [fold for result in results for fold in result.get(split, {}).values()]
        if sizes := [fold["kept"]["sentences"] for fold in folds if "kept" in fold]:
            return f"{statistics.fmean(sizes):,.0f}{remark}"
    return "" if results else "not run"


def _pooled(results: Sequence[Result], split: str, figure: str) -> str:
    shares = []
    for result in results:
        reports = (fold["scores"] for fold in result.get(split, {}).values())
        if folds := [report[figure] for report in reports if figure in report]:
            sizes = [fold["gold"] + fold["predicted"] for fold in folds]
            shares.append(statistics.fmean([fold["f1"] for fold in folds], sizes))
    return spread(shares)


def _steps(results: Sequence[Result]) -> str:
    records = [result["training"] for result in results if "training" in result]
    if not records:
        return "0" if results else "not run"
    steps = statistics.fmean(record["steps"] for record in records)
    return f"{steps:,.0f}" + " ↑" * any(map(is_still_improving, records))


def _dev_scores(result: Result) -> dict[str, float]:
    if "training" not in result:
        return {f"{n}_{k}": v for n, figures in result["dev"].items() for k, v in figures.items()}
    training = result["training"]
    return {
        key.removeprefix("eval_"): value
        for entry in training["log"]
        for key, value in entry.items()
        if entry["step"] == training["kept_step"]
        and key.startswith("eval_")
        and key != "eval_score"
    }
