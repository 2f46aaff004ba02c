"""Correlate `count --indices` with the human ratings of cohesion in ELLIPSE.

scripts/run python scripts/cohesion_indices.py ELLIPSE_Final_github_test.csv \\
    -o results/cohesion_indices.json
"""

import json
import math
import random
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from typer import Argument, Option

from hf_discourse import Document
from hf_discourse.errors import reported
from hf_discourse.exploring.counting import Question
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.indices import INDICES, index_rows
from hf_discourse.exploring.sources import Entry
from hf_discourse.formats.tables.reading import read_table
from hf_discourse.storage.files import write_json
from kept_parses import KEPT, Folder, kept_parse


def correlations(rows: list[dict[str, Any]], index: str) -> dict[str, Any]:
    """Pearson's r with the rating, and the partial r with the logarithm of length held fixed."""
    known = [(r[index], r["Cohesion"], math.log(r["length"])) for r in rows if r[index] is not None]
    (_, rating, length), (_, _, rating_length), _ = np.corrcoef(known, rowvar=False).tolist()
    partial = (rating - length * rating_length) / math.sqrt(
        (1 - length**2) * (1 - rating_length**2)
    )
    margin = 1.96 / math.sqrt(len(known) - 4)
    low, high = (math.tanh(math.atanh(partial) + side * margin) for side in (-1, 1))
    found = {"r": rating, "partial": partial, "low": low, "high": high, "with_length": length}
    return {name: round(value, 4) for name, value in found.items()} | {"essays": len(known)}


def main(
    ellipse: Annotated[Path, Argument(help="The corpus's table of essays and ratings.")],
    output: Annotated[Path, Option("--output", "-o")],
    essays: int = 600,
    model: str = "bundled-small",
    kept: Folder = KEPT,
) -> None:
    with reported():
        drawn = random.Random(0).sample([row for _, row in read_table(ellipse)], essays)
        documents = [
            Document(r["text_id_kaggle"], r["full_text"], meta={"Cohesion": float(r["Cohesion"])})
            for r in drawn
        ]
        entries = (Entry(document, "") for document in kept_parse(documents, model, kept))
        rows = list(index_rows(entries, Filters(), Question()))
        lengths = np.corrcoef([(math.log(r["length"]), r["Cohesion"]) for r in rows], rowvar=False)
        report = {"model": model, "essays": essays, "length_r": round(float(lengths[0, 1]), 4)}
        report["indices"] = {index: correlations(rows, index) for index in INDICES}
        write_json(output, report)
        print(json.dumps(report, indent=1))


if __name__ == "__main__":
    typer.run(main)
