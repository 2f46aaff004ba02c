"""Score the default model in int8, beside its float32 scores.

scripts/run python scripts/int8_accuracy.py -o results/int8_accuracy.json
"""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from hf_discourse.cli import options
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.evaluation.figures import headline
from hf_discourse.parsing.parser import Parser
from hf_discourse.storage.files import read_json, write_json
from hf_discourse.storage.model_files import BUNDLED_MODELS, DEFAULT_MODEL, METRICS
from hf_discourse.storage.model_settings import LABEL_HEADS

_CORPORA = ("gdtb", "chinese-ted", "bank-tr", "bank-zh", "bank-en")


def measure_int8(data_dir: Path | None) -> dict[str, Any]:
    exact = read_json(BUNDLED_MODELS[DEFAULT_MODEL] / METRICS)["scores"]["dev"]
    parser = Parser.from_pretrained(backend="onnx")
    return {
        name: {
            "before": _figures(exact[name]),
            "after": _figures(parser.engine.score(load_corpus(name, data_dir)["dev"])),
        }
        for name in _CORPORA
    }


def _figures(report: dict[str, Any]) -> dict[str, float]:
    """Accuracy, since one relation of a rare class moves macro-F1 by more than int8 does."""
    return headline(report) | {head: report[head]["accuracy"] for head in LABEL_HEADS}


def main(
    output: Annotated[Path, Option("--output", "-o")], data_dir: options.DataDir = None
) -> None:
    with reported():
        write_json(output, measure_int8(data_dir))


if __name__ == "__main__":
    typer.run(main)
