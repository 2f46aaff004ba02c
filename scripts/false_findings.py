"""How often `count` finds a difference between groups that were drawn from one population.

scripts/run python scripts/false_findings.py PARLAMINT_TR_FOLDER -o results/false_findings.json
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any
from xml.etree import ElementTree

import typer
from typer import Argument, Option

from hf_discourse import Document, load_corpus
from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.exploring import sources
from hf_discourse.exploring.connectives import key_of
from hf_discourse.exploring.counting import Question, count_relations
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.lengths import length_of
from hf_discourse.exploring.rates import Rates
from hf_discourse.exploring.sources import Entry
from hf_discourse.storage.files import write_json
from kept_parses import KEPT, Folder, kept_parse

Unit = Sequence[Document]
SIZES, SPEAKERS, LARGER = (3, 5, 10, 100), 46, 20
DOUBLED = ("(all)", "and", "but", "because")


def utterances(folder: Path) -> Iterator[Document]:
    for file in sorted(folder.rglob("*.xml")):
        for number, said in enumerate(ElementTree.parse(file).iterfind(".//{*}u")):
            parts = (" ".join("".join(seg.itertext()).split()) for seg in said.iterfind("{*}seg"))
            if (text := "\n".join(parts)).strip():
                yield Document(f"{file.stem}:{number}", text, meta={"speaker": said.get("who")})


def chief_speakers(parsed: list[Document]) -> Sequence[Unit]:
    said = defaultdict(list)
    for document in parsed:
        if document.meta["speaker"]:
            said[document.meta["speaker"]].append(document)
    return sorted(said.values(), key=lambda unit: -sum(len(d.text) for d in unit))[:SPEAKERS]


def rare_only(documents: list[Document]) -> list[Unit]:
    """Keeps the connectives that 2 to 10% of the documents have."""
    held = Counter(k for d in documents for k in {key_of(r.connective_text) for r in d.relations})
    rare = {key for key, count in held.items() if 0.02 <= count / len(documents) <= 0.1}
    return [
        [replace(d, relations=tuple(r for r in d.relations if key_of(r.connective_text) in rare))]
        for d in documents
    ]


def counted(dealt: Sequence[tuple[Unit, str]], chance: random.Random) -> Rates:
    """Each unit has its documents in one of the groups named, and is a speaker of its own."""
    entries = (
        Entry(replace(d, id=f"{n} {d.id}", meta={"group": chance.choice(groups), "speaker": n}), "")
        for n, (unit, groups) in enumerate(dealt)
        for d in unit
    )
    return Rates(count_relations(entries, Filters(), Question(by=["group"])))


def true_rates(units: Sequence[Unit]) -> dict[str, Any]:
    rates = counted([(unit, "A") for unit in units], random.Random())
    return {key_of(rates.labels[r.item][0]): r.figures["rate"].value for r in rates.rows()}


def null_runs(units: Sequence[Unit], groups: list[str], runs: int) -> dict[str, float]:
    """Units are drawn with replacement, so that the population's own rates are the true ones."""
    truth, seen = true_rates(units), defaultdict(list)
    for seed in range(runs):
        chance = random.Random(seed)
        rates = counted([(chance.choice(units), group) for group in groups], chance)
        figures = [(rates.labels[row.item][0], row.figures["rate"]) for row in rates.rows()]
        seen["tables_with_a_finding"].append(any(f.is_significant for _, f in figures))
        for label, figure in figures:
            if figure.interval:
                low, high = figure.interval
                seen["rate_missed"].append(not low <= truth[key_of(label)] <= high)
            if figure.p is not None and figure.difference_interval:
                low, high = figure.difference_interval
                seen["p_under_05"].append(figure.p < 0.05)
                seen["excludes_0"].append(not low <= 0 <= high)
    shares = {name: round(sum(each) / len(each), 4) for name, each in seen.items()}
    return shares | {"rows_tested": len(seen["p_under_05"])}


def power(documents: list[Document], item: str, runs: int) -> dict[str, float]:
    """One group of 20 documents loses each occurrence by the toss of a coin."""
    found: Counter[str] = Counter()
    for seed in range(runs):
        chance = random.Random(seed)
        drawn = chance.sample(documents, 40)
        for place, document in enumerate(drawn[:20]):
            kept = [
                r
                for r in document.relations
                if item not in ("(all)", key_of(r.connective_text)) or chance.random() < 0.5
            ]
            drawn[place] = replace(document, relations=tuple(kept))
        rates = counted([([d], "AB"[place // 20]) for place, d in enumerate(drawn)], chance)
        *_, figure = (r.figures["rate"] for r in rates.rows() if rates.labels[r.item] == (item,))
        found["p_under_05"] += figure.p is not None and figure.p < 0.05
        found["significant"] += bool(figure.is_significant)
    return {name: count / runs for name, count in found.items()}


def main(
    parlamint: Annotated[Path, Argument(help="A folder of ParlaMint-TR's TEI files.")],
    output: Annotated[Path, Option("--output", "-o")],
    runs: int = 200,
    kept: Folder = KEPT,
    data_dir: options.DataDir = None,
) -> None:
    sources.length_of = cache(length_of)  # the same in every run
    with reported():
        gdtb = [d for split in load_corpus("gdtb", data_dir).splits.values() for d in split]
        speakers = chief_speakers(kept_parse(list(utterances(parlamint)), "bundled-small", kept))
        settings: dict[str, tuple[Sequence[Unit], list[str]]] = {
            "GDTB's documents": ([[document] for document in gdtb], ["A", "B"]),
            "ParlaMint-TR's speakers": (speakers, ["A", "B"]),
            "The same, each in both groups": (speakers, ["AB"]),
            f"Rare connectives, against {LARGER} times as many documents": (
                rare_only(gdtb),
                ["A"] + ["B"] * LARGER,
            ),
        }
        null = {
            name: {size: null_runs(units, groups * size, runs) for size in SIZES}
            for name, (units, groups) in settings.items()
        }
        doubled = {item: power(gdtb, item, runs) for item in DOUBLED}
        write_json(output, report := {"runs": runs, "null": null, "doubled": doubled})
        print(json.dumps(report, indent=1))


if __name__ == "__main__":
    typer.run(main)
