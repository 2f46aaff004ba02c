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
from hf_discourse.exploring import drawing
from hf_discourse.exploring.checked_sample import CheckedSample
from hf_discourse.exploring.counting import Question, count_relations
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.passages import Passage, cut_passages, excerpt
from hf_discourse.exploring.rates import Figure, Rates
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


def figures(documents: list[Document], sample: CheckedSample | None = None) -> dict[str, Figure]:
    """By a row's name. With a sample, they are the corrected ones."""
    entries, found = [Entry(document, "") for document in documents], {}
    types = Rates(count_relations(entries, Filters(), Question(["type"]), sample))
    for row in types.rows():
        found[types.labels[row.item][0]] = row.figures[types.chief_measures[0].name]
    question = Question(["level1", "type"])
    causes = Rates(count_relations(entries, Filters(senses=["Cause"]), question, sample))
    for row in causes.rows():
        if (label := causes.labels[row.item])[0] == "Contingency":
            rate, share = (row.figures[measure.name] for measure in causes.chief_measures)
            found |= {f"{label[1]} Cause": rate, f"{label[1]} share of Cause": share}
    return found


def as_checked(record: Document, by_id: dict[str, Document]) -> Document:
    gold = by_id[(draw := drawing.draw_of(record)).document]
    corrected, offset = excerpt(gold, Passage(draw.span, 0, draw.span))
    own = (draw.span[0] - offset, draw.span[1] - offset)
    sample = {**(record.sample or {}), "offset": offset, "passage": own}
    return replace(corrected, id=gold.id, checked=True, sample=sample)


def measure(gold: list[Document], parsed: list[Document], words: int, runs: int) -> dict[str, Any]:
    truth, as_parsed, by_id = figures(gold), figures(parsed), {d.id: d for d in gold}
    names = [*TYPES, *(f"{kind} Cause" for kind in TYPES), "Explicit share of Cause"]
    seen: dict[str, dict[str, list[float]]] = {n: defaultdict(list) for n in names if n in truth}
    for seed in range(runs):
        drawn = drawing.draw_sample((Entry(d, "") for d in parsed), words, seed=seed)
        checked = [as_checked(record, by_id) for record in drawn]
        corrected, alone = figures(parsed, CheckedSample(checked)), figures(checked)
        for name, own in seen.items():
            for prefix, found in (("", corrected), ("alone_", alone)):
                if name in found and (interval := found[name].interval):
                    own[f"{prefix}covered"].append(interval[0] <= truth[name][0] <= interval[1])
                    own[f"{prefix}width"].append(interval[1] - interval[0])
            if name in corrected and (value := corrected[name].value) is not None:
                own["corrected"].append(value)
    return {
        name: {
            "gold": truth[name].value,
            "parsed": as_parsed[name].value if name in as_parsed else 0,
            **{key: round(fmean(values), 6) for key, values in own.items()},
            "intervals": len(own["covered"]),
        }
        for name, own in seen.items()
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
    drawing.cut_passages = cache(cut_passages)  # the same in every run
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
