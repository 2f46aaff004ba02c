"""Compare `label` with `relabel` on dev.

scripts/run python scripts/given_arguments.py -o results/given_arguments.json
"""

import random
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from accuracy_tables import context_table
from hf_discourse.cli import options
from hf_discourse.core.document import Document, Relation
from hf_discourse.core.senses import level1
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.evaluation.document_scorer import sense_task
from hf_discourse.parsing.parser import Parser
from hf_discourse.storage.files import write_json

_RUN = 10  # neighbouring relations share a window, which makes `relabel` cheap
_SEED = 1


def compare_on_dev(model: str | None, size: int, data_dir: Path | None) -> dict[str, Any]:
    parser = Parser.from_pretrained(model)
    results = {}
    for name in ("gdtb", "chinese-ted"):
        results[name] = compare(parser, sample(load_corpus(name, data_dir)["dev"], size))
    return {"split": "dev", "seed": _SEED, "corpora": results}


def sample(documents: list[Document], size: int) -> list[Document]:
    """The documents with about `size` of their Explicit and Implicit relations, in runs."""
    runs = []
    for index, document in enumerate(documents):
        usable = [r for r in document.all_relations if sense_task(r) and r.arg1 and r.arg2]
        runs += [(index, usable[start : start + _RUN]) for start in range(0, len(usable), _RUN)]
    kept: dict[int, list[Relation]] = {}
    for index, run in random.Random(_SEED).sample(runs, min(len(runs), max(1, size // _RUN))):
        kept.setdefault(index, []).extend(run)
    return [replace(documents[i], relations=tuple(own), unattached=()) for i, own in kept.items()]


def compare(parser: Parser, documents: list[Document]) -> dict[str, Any]:
    """Level-1 accuracy against the first gold sense. Both ways follow the corpus's convention."""
    gold = [relation for document in documents for relation in document.relations]
    convention = documents[0].convention
    alone = parser.label(
        [(r.arg1_text, r.arg2_text, r.connective_text) for r in gold],
        convention=convention if convention in parser.engine.model.settings.conventions else None,
    )
    in_context = [r for d in documents for r in parser.relabel(d, keep_types=True).relations]
    answers = {
        "label": [label.sense for label in alone],
        "relabel": [next(iter(relation.senses), "") for relation in in_context],
    }
    report = {}
    for kind in ("all", "explicit", "implicit"):
        if own := [i for i, r in enumerate(gold) if kind == "all" or kind in sense_task(r)]:
            report[kind] = {"relations": len(own)} | {
                way: sum(level1(senses[i]) == level1(gold[i].senses[0]) for i in own) / len(own)
                for way, senses in answers.items()
            }
    return report


def main(
    output: Annotated[Path, Option("--output", "-o")],
    size: Annotated[int, Option(help="About how many relations of each corpus to take.")] = 150,
    model: options.Model = None,
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        write_json(output, report := compare_on_dev(model, size, data_dir))
        print(context_table(report["corpora"]))


if __name__ == "__main__":
    typer.run(main)
