"""Learning curves: dev scores by step, and test scores by the share of training data."""

import json
import statistics
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hf_discourse.errors import DiscourseError
from hf_discourse.evaluation.figures import HEADLINE, TITLES, headline
from hf_discourse.research.studies.result_files import read_results
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import METRICS

Curves = dict[str, list[tuple[float, float]]]


def by_step(folder: Path, corpus: str) -> tuple[Curves, Curves]:
    """Each head's training loss, and the dev figures of the corpus or else their mean over all."""
    if not (folder / METRICS).is_file():
        return {}, {}
    with _written_by(folder / METRICS, "training"):
        log = read_json(folder / METRICS).get("training", {}).get("log", [])

        def curves(titles: dict[str, str]) -> Curves:
            found = {
                title: [(entry["step"], entry[key]) for entry in log if key in entry]
                for key, title in titles.items()
            }
            return {title: points for title, points in found.items() if points}

        keys = (key for entry in log for key in entry if key.startswith("loss_"))
        losses = curves({key: key.removeprefix("loss_").replace("_", " ") for key in keys})
        own = curves({f"eval_{corpus}_{figure}": TITLES[figure] for figure in HEADLINE})
        return losses, own or curves({"eval_score": "Mean of all dev figures"})


def by_fraction(results: Path, corpus: str) -> Curves:
    """From the results of a grid. Runs that differ only in `fraction` and seed are a curve."""
    if not results.exists():
        raise DiscourseError(f"{results}: expected the results of a grid, as a file or a folder")
    series: dict[tuple[str, str], dict[float, list[float]]] = defaultdict(lambda: defaultdict(list))
    names: dict[tuple[str, float], str] = {}
    for name, result in read_results(results).items():
        with _written_by(f"{results}: {name}", "scripts/study.py"):
            recipe = result["recipe"] | {"seed": None}
            fraction = min(use.pop("fraction", 1) for use in recipe["corpora"])
            if result["baseline"] or "parallel" in result or corpus not in result.get("test", {}):
                continue
            settings = json.dumps(recipe, sort_keys=True)
            names[settings, fraction] = result["row"]
            for figure, value in headline(result["test"][corpus]).items():
                series[settings, figure][fraction].append(value)
    curves = {
        f"{names[settings, max(points)]}: {TITLES[figure]}": [
            (100 * fraction, statistics.fmean(points[fraction])) for fraction in sorted(points)
        ]
        for (settings, figure), points in series.items()
        if len(points) > 1
    }
    if not curves:
        raise DiscourseError(
            f"{results}: has no runs on two fractions that were tested on {corpus}"
        )
    return curves


@contextmanager
def _written_by(path: Path | str, writer: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, AttributeError):
        raise DiscourseError(f"{path}: is not as {writer} writes it") from None
