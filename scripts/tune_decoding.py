"""Print dev scores for values of a recipe's `decoding` keys.

scripts/run python scripts/tune_decoding.py runs/open
"""

from collections.abc import Iterator
from pathlib import Path

import typer

from hf_discourse.cli import options
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.evaluation.figures import headline
from hf_discourse.parsing.parser import Parser
from remembering import Remembering

VALUES = {
    "site_threshold": (0.2, 0.3, 0.4, 0.5, 0.6),
    "type_balance": (0.0, 0.25, 0.5, 0.75, 1.0),
    "sense_balance": (0.0, 0.3, 0.6, 1.0),
}


def sweep(run: str, data_dir: Path | None) -> Iterator[str]:
    model = Remembering(Parser.from_pretrained(run).engine.model)
    dev = {name: load_corpus(name, data_dir)["dev"] for name in ("gdtb", "chinese-ted")}
    saved = model.settings.decoding
    for key, values in VALUES.items():
        for value in values:
            model.settings.decoding = saved.model_copy(update={key: value})
            for name, documents in dev.items():
                figures = headline(Parser(model).engine.score(documents))
                shown = " ".join(f"{k} {100 * v:.1f}" for k, v in figures.items())
                yield f"{key} {value} {name} {shown}"


def main(run: str, data_dir: options.DataDir = None) -> None:
    with reported():
        for line in sweep(run, data_dir):
            print(line)


if __name__ == "__main__":
    typer.run(main)
