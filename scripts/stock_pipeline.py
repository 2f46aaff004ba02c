"""Score the stock pipeline beside the parser.

scripts/run python scripts/stock_pipeline.py --split test -o results/stock_pipeline.json
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from hf_discourse.cli import options
from hf_discourse.core.document import Document, Relation
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.evaluation.document_scorer import score_parses
from hf_discourse.parsing.parser import Parser
from hf_discourse.publishing.models import export_model
from hf_discourse.storage.files import write_json

STOCK = """
import json, sys
sys.modules["hf_discourse"] = None
from transformers import pipeline
tag = pipeline("token-classification", model=sys.argv[1], aggregation_strategy="simple", stride=32)
found = [[s for s in tag(text) if s["entity_group"] == "CONN"] for text in json.load(sys.stdin)]
json.dump([[(int(s["start"]), int(s["end"])) for s in spans] for spans in found], sys.stdout)
"""


def compare_with_stock(model: str | None, split: str, data_dir: Path | None) -> dict[str, Any]:
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        export_model(folder := Path(scratch) / "model", model)
        parser = Parser.from_pretrained(folder, backend="torch-float32")
        for name in ("gdtb", "chinese-ted", "ted-mdb-tr"):
            if gold := load_corpus(name, data_dir).splits.get(split):
                stock, warnings = run_stock(folder, gold)
                ours = list(parser.pipe(gold, only="connectives"))
                results[name] = {
                    "crf": score_parses(gold, ours)["connectives"],
                    "stock": score_parses(gold, stock)["connectives"],
                    "standard_error": warnings,
                }
    return {"split": split, "corpora": results}


def run_stock(folder: Path, gold: list[Document]) -> tuple[list[Document], str]:
    """Spans exactly as the pipeline gives them, and whatever it printed besides."""
    done = subprocess.run(
        [sys.executable, "-c", STOCK, folder],
        input=json.dumps([document.text for document in gold]),
        capture_output=True,
        check=True,
        text=True,
        env=os.environ | {"HF_HUB_DISABLE_PROGRESS_BARS": "1"},
    )
    layers = frozenset({"connectives"})
    documents = [
        Document(d.id, d.text, tuple(Relation("Explicit", ((a, b),)) for a, b in spans), layers)
        for d, spans in zip(gold, json.loads(done.stdout), strict=True)
    ]
    return documents, done.stderr


def main(
    output: Annotated[Path, Option("--output", "-o")],
    split: str = "dev",
    model: str = "bundled",
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        write_json(output, report := compare_with_stock(model, split, data_dir))
        print(json.dumps(report, indent=1))


if __name__ == "__main__":
    typer.run(main)
