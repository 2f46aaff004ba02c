"""Scoring a finished model on dev and test, into its own `metrics.json`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hf_discourse.corpora.catalogue import CATALOGUE
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.modeling.checkpoint import load_model
from hf_discourse.parsing.parser import Parser
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.publishing.model_card import write_card
from hf_discourse.storage.files import read_json, write_json
from hf_discourse.storage.model_files import CARD, METRICS


def score_run(
    folder: Path, more: Sequence[str] = (), data_dir: Path | None = None, keep: bool = False
) -> dict[str, dict[str, Any]]:
    """Score the named corpora that it was trained on or has scores for, and `more`, in float32.

    With `keep`, the scores that it already has are not made again.
    """
    metrics = read_json(folder / METRICS)
    scores = metrics["scores"]
    known = [*metrics["corpora"], *(name for reports in scores.values() for name in reports)]
    names = dict.fromkeys([*(name for name in known if name in CATALOGUE), *more])
    corpora = {name: load_corpus(name, data_dir) for name in names}
    parser = Parser.from_pretrained(folder, backend="torch-float32")
    wanted = {"test": names, "dev": [n for n in names if n in more or n in scores.get("dev", {})]}
    metrics["scores"] = {
        split: scores.get(split, {})
        | {
            corpora[name].name: score_parser(parser, corpora[name][split])
            for name in chosen
            if split in corpora[name].splits and not (keep and name in scores.get(split, {}))
        }
        for split, chosen in wanted.items()
    }
    write_json(folder / METRICS, metrics)
    if (folder / CARD).is_file():
        write_card(folder, load_model(folder))
    return metrics["scores"]
