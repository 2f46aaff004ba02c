"""Score a finished run on dev and test, and keep the scores in its `metrics.json`.

scripts/run python scripts/score_run.py runs/bundled --keep --corpus checklist --backend onnx
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from accuracy_tables import headline_table
from hf_discourse.cli import options
from hf_discourse.corpora.catalogue import CATALOGUE
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.parsing.backends import Backend
from hf_discourse.parsing.parser import Parser
from hf_discourse.publishing.model_card import write_card
from hf_discourse.storage.files import read_json, write_json
from hf_discourse.storage.model_files import BUNDLED, CARD, METRICS


def score_run(
    folder: Path,
    more: Sequence[str] = (),
    data_dir: Path | None = None,
    keep: bool = False,
    backend: Backend = "torch-float32",
) -> dict[str, dict[str, Any]]:
    """Score the named corpora that it was trained on or has scores for, and `more`.

    With `keep`, the scores that it already has are not made again.
    """
    metrics = read_json(folder / METRICS)
    scores = metrics["scores"]
    known = [*metrics["corpora"], *(name for reports in scores.values() for name in reports)]
    names = dict.fromkeys([*(name for name in known if name in CATALOGUE), *more])
    if "gdtb" in names:
        names.pop("gdtb-open", None)  # a part of it
    corpora = {name: load_corpus(name, data_dir) for name in names}
    parser = Parser.from_pretrained(folder, backend=backend)
    wanted = {"test": names, "dev": [n for n in names if n in more or n in scores.get("dev", {})]}
    metrics["scores"] = {
        split: scores.get(split, {})
        | {
            corpora[name].name: parser.engine.score(corpora[name][split]) | {"backend": backend}
            for name in chosen
            if split in corpora[name].splits and not (keep and name in scores.get(split, {}))
        }
        for split, chosen in wanted.items()
    }
    write_json(folder / METRICS, metrics)
    if (folder / CARD).is_file():
        write_card(folder, load_model(folder))
    return metrics["scores"]


def main(
    run: Annotated[Path, Argument(show_default="the bundled model")] = BUNDLED,
    corpus: Annotated[list[str] | None, Option(help="A corpus besides its own; repeat it.")] = None,
    data_dir: options.DataDir = None,
    keep: Annotated[bool, Option("--keep", help="Do not redo the scores that it has.")] = False,
    backend: options.Backend = "torch-float32",
) -> None:
    with reported():
        print(headline_table(score_run(run, corpus or (), data_dir, keep, backend)))


if __name__ == "__main__":
    typer.run(main)
