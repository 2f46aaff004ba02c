"""How often corrected intervals hold the gold rate, with gold standing in for the checker.

scripts/run python scripts/corrected_coverage.py -o results/corrected_coverage.json
"""

import json
import random
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer
from typer import Option

from hf_discourse import Document, load_corpus
from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.exploring import drawing, sources
from hf_discourse.exploring.checked_sample import CheckedSample
from hf_discourse.exploring.counting import Question, count_relations
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.inference import Interval
from hf_discourse.exploring.lengths import length_of
from hf_discourse.exploring.passages import Passage, cut_passages, excerpt
from hf_discourse.exploring.rates import Rates
from hf_discourse.exploring.sources import Entry
from hf_discourse.storage.files import write_json
from kept_parses import KEPT, Folder, kept_parse

# Potsdam's dev and test are hardly larger than a sample, so all of it is tried as well.
CORPORA = {
    "GDTB dev and test": ("gdtb", ("dev", "test")),
    "Potsdam dev and test": ("pcc", ("dev", "test")),
    "All of Potsdam": ("pcc", ("train", "dev", "test")),
}
TYPES = ("Explicit", "Implicit", "AltLex")
Found = dict[str, Any]
"""For each kind of estimate, its value and its interval."""


def figures(documents: list[Document], sample: CheckedSample | None = None) -> dict[str, Found]:
    """By a row's name, and then by the kind of estimate."""
    entries, found = [Entry(document, "") for document in documents], {}
    for sense, of in ((None, ["type"]), ("Cause", ["level1", "type"])):
        tally = count_relations(entries, Filters(senses=sense and [sense]), Question(of), sample)
        top = ("Contingency",) * bool(sense)
        # A type that never occurs has a row too, or only the samples with it would be judged.
        kinds = {tally.items.setdefault((*top, kind), len(tally.items)): kind for kind in TYPES}
        rates = Rates(tally)
        for row in (row for row in rates.rows() if row.item in kinds):
            rate, *share = (row.figures[measure.name][:2] for measure in rates.chief_measures)
            own = found[kinds[row.item] + " Cause" * bool(sense)] = {"plain": rate}
            if rates.correction and (checked := rates.correction.sample(row.group)):
                for name, trust in (("in_texts", None), ("in_texts_alone", 0)):
                    fitted = checked.fit(row.item, trust)
                    own[name] = fitted.rate, checked.in_texts(fitted)
            if share and kinds[row.item] == "Explicit":
                found["Explicit share of Cause"] = {"plain": share[0]}
    return found


def as_checked(record: Document, by_id: dict[str, Document]) -> Document:
    gold = by_id[(draw := drawing.draw_of(record)).document]
    corrected, offset = excerpt(gold, Passage(draw.span, 0, draw.span))
    own = (draw.span[0] - offset, draw.span[1] - offset)
    sample = {**(record.sample or {}), "offset": offset, "passage": own}
    return replace(corrected, id=gold.id, checked=True, sample=sample)


def measure(gold: list[Document], parsed: list[Document], words: int, runs: int) -> dict[str, Any]:
    truth, as_parsed, by_id = figures(gold), figures(parsed), {d.id: d for d in gold}
    seen: dict[str, dict[str, list[Any]]] = {name: defaultdict(list) for name in truth}
    for seed in range(runs):
        drawn = drawing.draw_sample((Entry(d, "") for d in parsed), words, seed=seed)
        checked = [as_checked(record, by_id) for record in drawn]
        alone = figures(checked)
        for name, found in figures(parsed, CheckedSample(checked)).items():
            found |= {"corrected": found.pop("plain"), "alone": alone[name]["plain"]}
            for kind, estimate in found.items():
                seen[name][kind].append(estimate)
    report = {}
    for name, kinds in seen.items():
        right, (low, high) = truth[name]["plain"]
        known = {"gold": right, "gold_width": high - low, "parsed": as_parsed[name]["plain"][0]}
        report[name] = {key: round(value, 6) for key, value in known.items()}
        report[name] |= {kind: summary(estimates, right) for kind, estimates in kinds.items()}
    return report


def summary(estimates: list[tuple[float, Interval | None]], right: float) -> dict[str, float]:
    """A sample that gives no interval has not covered."""
    given = [(value, *interval) for value, interval in estimates if interval]
    return {
        "mean": round(fmean(value for value, _, _ in given), 6),
        "covered": sum(low <= right <= high for _, low, high in given) / len(estimates),
        "width": round(fmean(high - low for _, low, high in given), 6),
    }


def false_findings(gold: list[Document], parsed: list[Document], words: int, runs: int) -> float:
    """The share of corrected tests with p under 0.05, between two groups dealt at random."""
    by_id, p_values = {document.id: document for document in gold}, []
    for seed in range(runs):
        dealt = enumerate(random.Random(seed).sample(parsed, len(parsed)))
        entries = [Entry(replace(d, meta={"group": place % 2}), "") for place, d in dealt]
        drawn = drawing.draw_sample(entries, words, ["group"], seed)
        sample = CheckedSample(as_checked(record, by_id) for record in drawn)
        question = Question(["level1", "type"], ["group"])
        rates = Rates(count_relations(entries, Filters(), question, sample))
        p_values += [row.figures[m.name].p for row in rates.rows() for m in rates.chief_measures]
    return round(fmean(p < 0.05 for p in p_values if p is not None), 4)


def main(
    output: Annotated[Path, Option("--output", "-o")],
    runs: int = 200,
    words: int = 4000,
    model: str = "bundled-small",
    kept: Folder = KEPT,
    data_dir: options.DataDir = None,
) -> None:
    # These are the same in every run.
    drawing.cut_passages = cache(cut_passages)
    drawing.length_of = sources.length_of = cache(length_of)
    with reported():
        report = {}
        for title, (name, splits) in CORPORA.items():
            corpus = load_corpus(name, data_dir)
            gold = [document for split in splits for document in corpus[split]]
            setting = (gold, kept_parse(gold, model, kept), words, runs)
            report[title] = {"rows": measure(*setting), "p_under_05": false_findings(*setting)}
        write_json(output, {"model": model, "runs": runs, "words": words, "corpora": report})
        print(json.dumps(report, indent=1))


if __name__ == "__main__":
    typer.run(main)
