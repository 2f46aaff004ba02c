"""A count's methods, as a paragraph for a paper."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

from hf_discourse.exploring.count_notes import cautions
from hf_discourse.exploring.measures import PER
from hf_discourse.exploring.output import counted
from hf_discourse.exploring.rates import FEWEST_CASES, Rates
from hf_discourse.exploring.sources import DOCUMENT
from hf_discourse.storage.files import read_json
from hf_discourse.storage.model_files import BUNDLED_MODELS, METRICS, model_label

_NAMES = {"sense": "level-2 sense"} | {f"level{n}": f"level-{n} sense" for n in (1, 2, 3)}


def methods_paragraph(rates: Rates, languages: Sequence[str] = ()) -> str:
    """`languages` are codes, such as `tr`. By default they are those that the texts seem to be."""
    seen = rates.tally.languages
    common = [code for code, count in seen.most_common() if 10 * count > seen.total()]
    parser = _parser(rates, languages or common)
    return " ".join([*parser, *_counts(rates), *_sample(rates), *_tests(rates), *cautions(rates)])


def _parser(rates: Rates, languages: Sequence[str]) -> Iterator[str]:
    if rates.tally.model and not rates.tally.models:
        yield "The texts were parsed by a model that the records do not name."
    for model in rates.tally.models:
        yield f"The texts were parsed in the PDTB 3 scheme with the hf-discourse model {model}."
        folder = next((f for f in BUNDLED_MODELS.values() if model_label(f) == model), None)
        if folder is None:
            yield "[Give its accuracy here: `hf-discourse evaluate --model` measures it.]"
        elif not languages:
            yield "[Give --language for its measured accuracy.]"
        else:
            metrics = read_json(folder / METRICS)
            yield from (_accuracy(metrics, language) for language in languages)


def _accuracy(metrics: dict[str, Any], language: str) -> str:
    """On the language's largest test set, and on a human-labelled one if there is any."""
    tests = [
        (origin, scores)
        for name, scores in metrics["scores"]["test"].items()
        if (origin := metrics["corpora"].get(name, {})).get("language") == language
        and scores.keys() >= {"connectives", "relations"}
    ]
    if not tests:
        return f"Its accuracy has not been measured for the language {language}."
    origin, scores = max(
        tests, key=lambda test: (not test[0]["model_labelled"], test[1]["connectives"]["gold"])
    )
    kind = ", model-labelled" * origin["model_labelled"]
    return (
        f"On the test split of {origin['title']} (language {language}{kind}), its F1 is "
        f"{100 * scores['connectives']['f1']:.1f} for connectives and "
        f"{100 * scores['relations']['f1']:.1f} for whole relations."
    )


def _counts(rates: Rates) -> Iterator[str]:
    tally, grouping = rates.tally, rates.grouping
    of, by = [_NAMES.get(name, name) for name in tally.question.of], tally.question.by
    what = "Relations"
    if "connective" in of:
        what = "Connectives" if "AltLex" in tally.filters.types else "Explicit connectives"
    labels = " and ".join(name for name in of if name != "connective")
    yield (
        f"{what} were counted{f' by {labels}' * bool(labels)} with hf-discourse "
        f"{version('hf-discourse')}, per {PER:,} {grouping.unit}, in "
        f"{counted(grouping.documents, DOCUMENT)} ({grouping.length:,} {grouping.unit})"
        f"{' grouped by ' * bool(by)}{' and '.join(by)}."
    )
    if tally.filters.note:
        yield tally.filters.note


def _sample(rates: Rates) -> Iterator[str]:
    if not (sample := rates.tally.sample):
        return
    checked, design = rates.tally.checked, sample.design
    strata = f"stratified by {' and '.join(design.by)}, " * bool(design.by)
    yield (
        f"A random sample of {counted(len(checked), 'passage')} "
        f"({sum(each.length for each in checked):,} {rates.grouping.unit}; {strata}seed "
        f"{design.seed}) was checked and corrected, and the rates were corrected from it by "
        "prediction-powered inference with a tuned weight (PPI++)."
    )


def _tests(rates: Rates) -> Iterator[str]:
    if not rates.large_groups:
        return
    yield (
        f"The unit of analysis was the {rates.grouping.cluster} (n = {rates.grouping.clusters:,}). "
        "The 95% intervals are score intervals with a cluster-robust (CR2) variance and "
        "Bell–McCaffrey degrees of freedom."
    )
    if tests := rates.tests:
        yield (
            "Intervals of differences were found by the method of variance estimates recovery "
            "(MOVER), and two-sided p values by inverting them. Items with at least "
            f"{FEWEST_CASES} occurrences were tested, and p was adjusted by the Benjamini–Hochberg "
            f"procedure over {tests}."
        )
