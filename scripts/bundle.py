"""Make a finished, scored run the bundled model, and write its card.

scripts/run python scripts/bundle.py runs/bundled
scripts/run python scripts/bundle.py    # only the card, after a template or the scores changed
"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from hf_discourse.errors import reported
from hf_discourse.publishing.bundling import bundle, copy_card
from hf_discourse.storage.model_files import BUNDLED

BUNDLED_CARD = Path(__file__).parent.parent / "model_cards" / "bundled.md"


def main(run: Annotated[Path | None, Argument()] = None) -> None:
    with reported():
        if run:
            bundle(run, BUNDLED)
        copy_card(BUNDLED, BUNDLED_CARD)


if __name__ == "__main__":
    typer.run(main)
