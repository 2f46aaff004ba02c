"""Time `count` and `sample` on copies of a corpus with a million relations. It needs Unix.

scripts/run python scripts/count_speed.py -o results/count_speed.json
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hf_discourse import Document, load_corpus
from hf_discourse.cli import options
from hf_discourse.errors import DiscourseError, reported
from hf_discourse.formats.jsonl import read_documents
from hf_discourse.formats.output import write_documents
from hf_discourse.storage.files import write_json

COMMANDS = (
    "count parsed.jsonl --by group -o rates.csv",
    "count parsed.jsonl --indices -o indices.csv",
    "sample parsed.jsonl --by group -o sample.jsonl",
    "count parsed.jsonl --by group --of sense --of type --corrected-by checked.jsonl -o table.csv",
)


def copies(documents: list[Document], relations: int) -> Iterator[Document]:
    for number, document in enumerate(cycle(documents)):
        if relations <= 0:
            return
        relations -= len(document.all_relations)
        yield replace(document, id=str(number), meta={"group": number % 4, "speaker": number // 8})


def timed(command: str, folder: Path) -> dict[str, int]:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "hf_discourse", *command.split()], cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise DiscourseError(f"{command} failed")
    return {
        "seconds": round(time.perf_counter() - start),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime),
        "megabytes": usage.ru_maxrss // (10**6 if sys.platform == "darwin" else 10**3),
    }


def main(
    output: Annotated[Path, Option("--output", "-o")],
    relations: int = 1_000_000,
    data_dir: options.DataDir = None,
) -> None:
    with reported(), tempfile.TemporaryDirectory() as name:
        folder, runs = Path(name), {}
        corpus = load_corpus("gdtb", data_dir)["train"]
        write_documents(copies(corpus, relations), "jsonl", folder / "parsed.jsonl")
        for command in COMMANDS:
            runs[command] = timed(command, folder)
            if command.startswith("sample"):
                drawn = (replace(d, checked=True) for d in read_documents(folder / "sample.jsonl"))
                write_documents(drawn, "jsonl", folder / "checked.jsonl")
        write_json(output, {"relations": relations, "machine": platform.machine(), "runs": runs})
        print(json.dumps(runs, indent=1))


if __name__ == "__main__":
    typer.run(main)
