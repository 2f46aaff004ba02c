"""Time the bundled models beside the stock pipeline and the bare encoder.

git worktree add ../earlier 55dd95c
scripts/run python scripts/benchmark.py --earlier ../earlier -o results/benchmark.json
"""

import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import regex
import torch
import typer
from transformers import pipeline
from typer import Option

from hf_discourse.cli import options
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.parsing.backends import Backend
from hf_discourse.parsing.parser import Parser
from hf_discourse.publishing.models import export_model
from hf_discourse.runtime.hardware import has_fast_bfloat16, has_vnni, safe_weight_bits
from hf_discourse.runtime.onnx_model import OnnxModel
from hf_discourse.storage.fetching import encoder_folder, fetch_model, holds_encoder
from hf_discourse.storage.files import write_json
from hf_discourse.text.windows import window_arrays

WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+")
# Run as a new process, which reads its own peak memory: `getrusage` would inherit ours.
PROBE = """
import json, re, sys, time
job = json.load(sys.stdin)
if job["backend"] == "stock":
    from transformers import pipeline
    one = pipeline("token-classification", job["model"], aggregation_strategy="simple", stride=32)
    many = lambda texts: map(one, texts)
else:
    from hf_discourse import Parser
    parser = Parser.from_pretrained(job["model"], backend=job["backend"])
    one, many = parser.parse, parser.pipe
one(job["sentence"])
first = time.time()
for _ in many(text for _ in range(job["copies"]) for text in job["texts"]):
    pass
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
print(json.dumps({"first": first, "seconds": time.time() - first, "peak_gb": peak / 1e9}))
"""
SMALL = "bundled-small"
SENTENCE = "We stayed in because it was raining."
_SYSTEMS: dict[str, tuple[str, Backend]] = {
    "large": ("bundled", "onnx"),
    "small": (SMALL, "onnx"),
    "torch": ("bundled", "torch"),
}


def measure_parsing(data_dir: Path | None, rounds: int, earlier: Path) -> dict[str, Any]:
    names = ("gdtb", "chinese-ted", "ted-mdb-tr")
    english, chinese, turkish = (load_corpus(name, data_dir, download=True) for name in names)
    texts = [d.text for d in (*english["dev"][::5], *chinese["dev"][:2], *turkish["train"])]
    parsers = {
        name: Parser.from_pretrained(source, backend=backend, device="cpu")
        for name, (source, backend) in _SYSTEMS.items()
    }
    with tempfile.TemporaryDirectory() as scratch:
        export_model(folder := Path(scratch) / "model", "bundled")
        report = {"machine": describe_machine()} | measure_speed(parsers, folder, texts, rounds)
        report["new_process"] = {"stock": start_up("stock", str(folder), texts)}
    for name, (source, backend) in _SYSTEMS.items():
        report["new_process"][name] = start_up(backend, source, texts)
    report["against_earlier"] = against_earlier(earlier, texts, rounds)
    report["download_gb"] = {name: _download(source) for name, (source, _) in _SYSTEMS.items()}
    return report | {"first_runs": first_runs(rounds), "scaling": measure_scaling(texts)}


def _download(model: str) -> float:
    own, settings = fetch_model(model)
    fetched = () if holds_encoder(own) else encoder_folder(own, settings).iterdir()
    return sum(path.stat().st_size for path in fetched if path.is_file()) / 1e9


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure_speed(
    parsers: dict[str, Parser], folder: Path, texts: list[str], rounds: int
) -> dict[str, Any]:
    stock: Any = pipeline(
        "token-classification",
        model=str(folder),
        aggregation_strategy="simple",
        stride=32,
        dtype=torch.float32,
    )
    stock(texts[0])
    sizes = {n: seconds(partial(stock, texts[::3], batch_size=n)) for n in (1, 2, 4, 8)}
    best = min(sizes, key=lambda size: sizes[size])
    systems: dict[str, Callable[[], object]] = {"stock": partial(stock, texts, batch_size=best)}
    for name, parser in parsers.items():
        systems[name] = partial(_parse, parser, texts)
        if isinstance(parser.engine.model, OnnxModel):
            systems[f"{name}_encoder"] = _bare_encoder(parser.engine.model, texts)
    model = parsers["large"].engine.model
    pieces = [model.cutter(text) for text in texts]
    encoded = sum(window.end - window.start for each in pieces for window in model.windows(each))
    for parser in parsers.values():
        parser.parse(texts[0])
    # Taking turns spreads a shared machine's changing load over all of them.
    turns = [{name: seconds(work) for name, work in systems.items()} for _ in range(rounds)]
    words, total = sum(len(WORD.findall(text)) for text in texts), sum(map(len, pieces))
    return {
        "words": words,
        "pieces": total,
        "pieces_encoded_twice": encoded - total,
        "stock_seconds_by_batch_size": sizes,
        "seconds_by_round": turns,
        "speed": {
            name: {
                "words_per_second": words / statistics.median(turn[name] for turn in turns),
                "times_stock": statistics.median(turn["stock"] / turn[name] for turn in turns),
            }
            for name in systems
        },
        "share_outside_encoder": {
            name: statistics.median(1 - turn[f"{name}_encoder"] / turn[name] for turn in turns)
            for name in ("large", "small")
        },
    }


def _parse(parser: Parser, texts: list[str]) -> object:
    return list(parser.pipe(texts))


def _bare_encoder(model: OnnxModel, texts: list[str]) -> Callable[[], object]:
    inputs = [
        window_arrays([(pieces, window)], model.cutter, model.pad_id)
        for pieces in map(model.cutter, texts)
        for window in model.windows(pieces)
    ]
    return lambda: sum(map(len, model.map(model.encoder, inputs)))


def probe(
    backend: str, model: str, texts: list[str], copies: int = 1, checkout: Path | None = None
) -> dict[str, float]:
    work = {"sentence": SENTENCE, "texts": texts, "copies": copies}
    job = json.dumps({"backend": backend, "model": model, **work})
    command, start = [sys.executable, "-c", PROBE], time.time()
    done = subprocess.run(
        command, input=job, cwd=checkout, capture_output=True, check=True, text=True
    )
    result = json.loads(done.stdout)
    return {"seconds_to_first_result": result.pop("first") - start} | result


def against_earlier(checkout: Path, texts: list[str], rounds: int) -> dict[str, Any]:
    """The small model of another checkout, run by that checkout's own code."""
    turns = [
        [probe("onnx", SMALL, texts, 3, place)["seconds"] for place in (checkout, None)]
        for _ in range(rounds)
    ]
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=checkout)
    return {
        "commit": commit.decode().strip(),
        "seconds_by_round": turns,
        "times_as_fast": statistics.median(before / now for before, now in turns),
    }


def first_runs(rounds: int) -> dict[str, float]:
    """Seconds for the whole command, offline: with empty caches, and then again."""
    command = [sys.executable, "-m", "hf_discourse", "parse", "--model", SMALL, "--text", SENTENCE]
    turns = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as home:
            own = {"HF_HOME": home, "HF_DISCOURSE_CACHE": home, "HF_HUB_OFFLINE": "1"}
            own["PYTHONPYCACHEPREFIX"] = home  # so that the first run also compiles every module
            run = partial(
                subprocess.run, command, env=os.environ | own, capture_output=True, check=True
            )
            turns.append((seconds(run), seconds(run)))
    first, later = map(statistics.median, zip(*turns, strict=True))
    return {"first": first, "later": later}


def start_up(backend: str, model: str, texts: list[str]) -> dict[str, float]:
    runs = [probe(backend, model, texts, copies) for copies in (1, 0, 0)]
    first = statistics.median(run["seconds_to_first_result"] for run in runs)
    return {"seconds_to_first_result": first, "peak_gb": runs[0]["peak_gb"]}


def measure_scaling(texts: list[str]) -> dict[str, Any]:
    """The small job is run before and after the large one, and its times are averaged."""
    one = "\n\n".join(texts)
    cases = {"documents": (texts, texts, 10), "length": ([one], ["\n\n".join([one] * 10)], 1)}
    report = {}
    for name, (small, large, copies) in cases.items():
        before, big, after = (
            probe("onnx", SMALL, *job) for job in ((small, 1), (large, copies), (small, 1))
        )
        report[name] = {
            "times_the_time": 2 * big["seconds"] / (before["seconds"] + after["seconds"]),
            "peak_gb": [before["peak_gb"], big["peak_gb"]],
        }
    return report


def describe_machine() -> dict[str, Any]:
    return {
        "cpu": torch.cpu.get_capabilities().get("cpu_name") or platform.machine(),
        "threads": torch.get_num_threads(),
        "bfloat16": has_fast_bfloat16(),
        "vnni": has_vnni(),
        "weight_bits": safe_weight_bits(),
        **{name: version(name) for name in ("torch", "transformers", "onnxruntime")},
    }


def main(
    earlier: Annotated[Path, Option(help="A checkout to compare with.")],
    output: Annotated[Path | None, Option("--output", "-o")] = None,
    data_dir: options.DataDir = None,
    rounds: int = 3,
) -> None:
    # With this, each new process would compile every module again, as no user's does.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with reported():
        report = measure_parsing(data_dir, rounds, earlier)
        print(json.dumps(report, indent=1))
        if output:
            write_json(output, report)


if __name__ == "__main__":
    typer.run(main)
