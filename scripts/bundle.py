"""Make a finished, scored run a bundled model, and write its card.

scripts/run python scripts/bundle.py runs/bundled
scripts/run python scripts/bundle.py runs/bundled-small --name bundled-small
scripts/run python scripts/bundle.py    # only the card, after a template or the scores changed
"""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument

from hf_discourse.errors import reported
from hf_discourse.publishing.bundling import bundle, copy_card
from hf_discourse.storage.model_files import BUNDLED_MODELS

CARDS = Path(__file__).parent.parent / "model_cards"


def main(
    run: Annotated[Path | None, Argument()] = None,
    name: Literal["bundled", "bundled-small"] = "bundled",
) -> None:
    with reported():
        if run:
            bundle(run, BUNDLED_MODELS[name])
        copy_card(BUNDLED_MODELS[name], CARDS / f"{name}.md")


if __name__ == "__main__":
    typer.run(main)
