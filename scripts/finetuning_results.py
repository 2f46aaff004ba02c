"""Measure what `finetune` costs the bundled model on the open corpora.

scripts/run python scripts/finetuning_results.py -o results/finetuning.json
"""

import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from hf_discourse.cli import options
from hf_discourse.corpora.corpus import Corpus
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.evaluation.figures import headline
from hf_discourse.parsing.parser import Parser
from hf_discourse.storage.files import read_json, write_json
from hf_discourse.storage.model_files import BUNDLED, METRICS
from hf_discourse.training.finetuning import finetune

_FEW_DOCUMENTS = 6


def measure_forgetting(data_dir: Path | None) -> dict[str, Any]:
    """The bundled model's dev figures, before and after six documents that it has not met."""
    bank = load_corpus("bank-en", data_dir)
    unmet = [d for d in bank["dev"] if d.meta["source"] != "written"][:_FEW_DOCUMENTS]
    before = read_json(BUNDLED / METRICS)["scores"]["dev"]
    with tempfile.TemporaryDirectory() as scratch:
        finetune(Corpus("six", bank.origin, {"train": unmet}), folder := Path(scratch) / "run")
        parser = Parser.from_pretrained(folder, backend="torch-float32")
        return {
            name: {
                "before": headline(before[name]),
                "after": headline(parser.engine.score(load_corpus(name, data_dir)["dev"])),
            }
            for name in ("gdtb", "chinese-ted")
        }


def main(
    output: Annotated[Path, Option("--output", "-o")],
    data_dir: options.DataDir = None,
) -> None:
    with reported():
        write_json(output, {"forgetting": measure_forgetting(data_dir)})


if __name__ == "__main__":
    typer.run(main)
