"""Score a model and the baselines on DISRPT's open test files.

scripts/run python scripts/disrpt_results.py sharedtask2025/data -o results/disrpt.json
"""

import tempfile
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from accuracy_tables import disrpt_table
from hf_discourse.errors import DiscourseError, reported
from hf_discourse.evaluation.baselines import Baseline
from hf_discourse.evaluation.disrpt_scorer import score_files
from hf_discourse.formats.disrpt import read_documents
from hf_discourse.formats.disrpt_rels import read_rels
from hf_discourse.parsing.disrpt_predictions import predict
from hf_discourse.parsing.engine import Engine
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.parsing.options import ParseOptions
from hf_discourse.storage.files import read_exact, read_json, write_json, write_text

CONVENTIONS = {"gum": "gdtb", "tedm": "ted-mdb", "luna": "luna"}
TAGS_ALTLEX = {
    "eng.pdtb.gum": False,
    "eng.pdtb.tedm": True,
    "ita.pdtb.luna": False,
    "por.pdtb.tedm": True,
    "tur.pdtb.tedm": True,
}


def score_test_files(data: Path, output: Path, model: str | None) -> dict[str, Any]:
    """Each file's scores, which `output` keeps. The files that it has are not scored again."""
    results = read_json(output) if output.exists() else {"model": model, "files": {}}
    if results.get("model", "") != model:
        raise DiscourseError(f"{output} is not the result of this model; name another file")
    load = cache(ModelChoice(model, backend="torch-float32").load)

    def loaded_for(name: str) -> Engine:
        engine, convention = load(), CONVENTIONS[name.rpartition(".")[2]]
        known = convention in engine.settings.conventions
        return replace(engine, options=ParseOptions(convention if known else None))

    for name, altlex in TAGS_ALTLEX.items():
        for suffix in (".conllu", ".rels"):
            gold = data / name / f"{name}_test{suffix}"
            if gold.name not in results["files"]:
                results["files"][gold.name] = {
                    "altlex": altlex,
                    "model": score(gold, predict(gold, partial(loaded_for, name), altlex)[0]),
                    "baseline": score(gold, baseline(gold)),
                }
                write_json(output, results)
    return results["files"]


def score(gold: Path, filled: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        write_text(predicted := Path(scratch) / gold.name, filled)
        return score_files(gold, predicted, "utf-8")


def baseline(gold: Path) -> str:
    """The file filled in from counts of its dev split, since most have no train split."""
    dev = gold.with_name(gold.name.replace("_test", "_dev"))
    if gold.suffix != ".rels":
        tagger: Any = Baseline(read_documents(dev, []), gold.name[:3])
        return predict(gold, lambda: tagger, altlex=True)[0]
    label = Counter(row.columns["label"] for row in read_rels(dev)).most_common(1)[0][0]
    header, *rows = read_exact(gold).rstrip("\n").split("\n")
    return "\n".join([header, *("\t".join([*row.split("\t")[:-1], label]) for row in rows), ""])


def main(
    data: Annotated[Path, Argument(help="The data folder of the shared task's repository.")],
    output: Annotated[Path, Option("--output", "-o", help="Files it has are not redone.")],
    model: str = "bundled",
) -> None:
    with reported():
        print(disrpt_table(score_test_files(data, output, model)))


if __name__ == "__main__":
    typer.run(main)
