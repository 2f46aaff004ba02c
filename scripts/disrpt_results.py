"""A model and the baselines on DISRPT's open test files, through `predict` and `score`.

scripts/run python scripts/disrpt_results.py sharedtask2025/data -o results/studies/disrpt.json
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from hf_discourse.cli import options
from hf_discourse.errors import reported
from hf_discourse.evaluation.baselines import Baseline
from hf_discourse.formats.disrpt import read_documents
from hf_discourse.formats.disrpt_rels import read_rels
from hf_discourse.parsing.disrpt_predictions import predict
from hf_discourse.research.studies.tables import markdown, with_interval
from hf_discourse.storage.files import read_exact, read_json, write_json, write_text

TAGS_ALTLEX = {
    "eng.pdtb.gum": False,
    "eng.pdtb.tedm": True,
    "por.pdtb.tedm": True,
    "tur.pdtb.tedm": True,
}


def main(
    data: Annotated[Path, typer.Argument(help="The data folder of the shared task's repository.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="Files it has are not redone.")],
    model: options.Model = None,
) -> None:
    with reported():
        results = read_json(output) if output.exists() else {"model": model, "files": {}}
        if results.get("model", "") != model:
            sys.exit(f"error: {output} is not the result of this model; name another file")
        for name, altlex in TAGS_ALTLEX.items():
            for suffix in (".conllu", ".rels"):
                gold = data / name / f"{name}_test{suffix}"
                if gold.name not in results["files"]:
                    results["files"][gold.name] = score_file(gold, altlex, model)
                    write_json(output, results)
    print(table(results["files"]))


def command(*words: object) -> str:
    done = subprocess.run(
        [sys.executable, "-m", "hf_discourse", *map(str, words)], stdout=subprocess.PIPE, text=True
    )
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def score_file(gold: Path, altlex: bool, model: str | None) -> dict[str, Any]:
    flags = ["--backend", "torch-float32", *["--altlex"] * altlex]
    with tempfile.TemporaryDirectory() as scratch:
        files = {name: Path(scratch) / f"{name}{gold.suffix}" for name in ("model", "baseline")}
        command(
            "predict", gold, "-o", files["model"], *flags, *(["--model", model] if model else [])
        )
        write_text(files["baseline"], baseline(gold))
        scores = {k: json.loads(command("score", gold, f, "--json")) for k, f in files.items()}
    return {"altlex": altlex, **scores}


def baseline(gold: Path) -> str:
    """The file filled in from counts of its dev split, since most have no train split."""
    dev = gold.with_name(gold.name.replace("_test", "_dev"))
    if gold.suffix != ".rels":
        tagger: Any = Baseline(read_documents(dev, []), gold.name[:3])
        return predict(gold, lambda: tagger, altlex=True)[0]
    label = Counter(row.columns["label"] for row in read_rels(dev)).most_common(1)[0][0]
    header, *rows = read_exact(gold).rstrip("\n").split("\n")
    return "\n".join([header, *("\t".join([*row.split("\t")[:-1], label]) for row in rows), ""])


def table(files: dict[str, Any]) -> str:
    lines = []
    for name, result in files.items():
        measure = "accuracy" if name.endswith(".rels") else "f1"
        title = "Accuracy" if measure == "accuracy" else "F1" + " with AltLex" * result["altlex"]
        counts = (f"{result['model'][key]:,}" for key in ("gold", "masked_documents"))
        scores = (with_interval([result[side]], measure) for side in ("baseline", "model"))
        lines.append([f"`{name}`", title, *counts, *scores])
    return markdown(
        ["File", "Figure", "Test items", "Masked documents", "Baseline", "Model"], lines
    )


if __name__ == "__main__":
    typer.run(main)
