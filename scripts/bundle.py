"""Make a finished run the bundled model, score it on test, and write its card.

scripts/run python scripts/bundle.py runs/bundled --average-with runs/open
scripts/run python scripts/bundle.py    # only the card, after a template has changed
"""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from safetensors.torch import load_file, save_file

from hf_discourse import Parser, load_corpus
from hf_discourse.cli import options
from hf_discourse.corpora.catalogue import CATALOGUE
from hf_discourse.errors import reported
from hf_discourse.modeling.checkpoint import share_like
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.publishing.models import export_model
from hf_discourse.storage.files import read_json, write_json
from hf_discourse.storage.model_files import (
    BUNDLED,
    CARD,
    COMPACT_CONFIG,
    COMPACT_FOLDER,
    METRICS,
    RECIPE,
)

BUNDLED_CARD = Path(__file__).parent.parent / "model_cards" / "bundled.md"


def main(
    run: Annotated[Path | None, typer.Argument()] = None,
    average_with: Annotated[Path | None, typer.Option(help="An earlier stage of the run.")] = None,
    data_dir: options.DataDir = None,
) -> None:
    with reported(), tempfile.TemporaryDirectory() as scratch:
        if run:
            bundle(run, average_with, Path(scratch) / COMPACT_FOLDER, data_dir)
        export_model(Path(scratch) / "model")
        shutil.copyfile(Path(scratch) / "model" / CARD, BUNDLED_CARD)


def average_into(compact: Path, earlier: Path) -> None:
    """Going halfway back undoes most of what later stages cost the other languages."""
    for path in compact.glob("*.safetensors"):
        own, other = load_file(path), load_file(earlier / path.name)
        means = {k: ((v.float() + other[k].float()) / 2).to(v.dtype) for k, v in own.items()}
        save_file(means, path)
    share_like(compact / COMPACT_CONFIG)


def bundle(run: Path, earlier: Path | None, compact: Path, data_dir: Path | None) -> None:
    metrics = read_json(run / METRICS)
    shutil.copytree(run / COMPACT_FOLDER, compact)
    if earlier:
        average_into(compact, earlier / COMPACT_FOLDER)
        metrics["training"]["averaged_with"] = earlier.name
    corpora = [load_corpus(name, data_dir) for name in metrics["corpora"] if name in CATALOGUE]
    parser = Parser.from_pretrained(compact, backend="torch-float32")
    dev = [corpus for corpus in corpora if corpus.name in metrics["scores"]["dev"]]
    test = [corpus for corpus in corpora if "test" in corpus.splits]
    metrics["scores"] = {
        split: {corpus.name: score_parser(parser, corpus[split]) for corpus in scored}
        for split, scored in (("test", test), ("dev", dev))
    }
    shutil.copytree(compact, BUNDLED, dirs_exist_ok=True)
    shutil.copyfile(run / RECIPE, BUNDLED / RECIPE)
    write_json(BUNDLED / METRICS, metrics)


if __name__ == "__main__":
    typer.run(main)
