"""Our back ends beside the stock pipeline and the bare encoder, on one text in one run."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import regex
import torch
from transformers import pipeline

from hf_discourse.core.document import Document
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.evaluation.figures import headline
from hf_discourse.parsing.parser import Parser
from hf_discourse.parsing.scoring import score_parser
from hf_discourse.publishing.models import export_model
from hf_discourse.research.measurements.machine import describe_machine
from hf_discourse.runtime.backends import Backend
from hf_discourse.text.windows import overlapping_windows

BACKENDS: tuple[Backend, ...] = ("onnx", "torch", "torch-float32")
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
    from hf_discourse.parsing.parser import Parser
    parser = Parser.from_pretrained(job["model"], backend=job["backend"])
    one, many = parser.parse, parser.pipe
one("We stayed in because it was raining.")
first = time.time()
for _ in many(text for _ in range(job["copies"]) for text in job["texts"]):
    pass
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
print(json.dumps({"first": first, "seconds": time.time() - first, "peak_gb": peak / 1e9}))
"""


def measure_parsing(model: str | None, data_dir: Path | None, rounds: int) -> dict[str, Any]:
    names = ("gdtb", "chinese-ted", "ted-mdb-tr")
    english, chinese, turkish = (load_corpus(name, data_dir, download=True) for name in names)
    texts = [d.text for d in (*english["dev"][::5], *chinese["dev"][:2], *turkish["train"])]
    parsers = {name: Parser.from_pretrained(model, backend=name) for name in BACKENDS}
    with tempfile.TemporaryDirectory() as scratch:
        export_model(folder := Path(scratch) / "model", model)
        report = {"machine": describe_machine()} | measure_speed(parsers, folder, texts, rounds)
        report["new_process"] = {"stock": start_up("stock", str(folder), texts)}
    report["new_process"] |= {name: start_up(name, model, texts) for name in BACKENDS}
    report["scaling"] = measure_scaling(model, texts)
    report["dev"] = {
        name: {c.name: dev_scores(parser, c["dev"]) for c in (english, chinese)}
        for name, parser in parsers.items()
    }
    return report


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure_speed(
    parsers: dict[Backend, Parser], folder: Path, texts: list[str], rounds: int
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
    model = parsers["onnx"]._model
    pieces = [model.cutter(text) for text in texts]
    windows = [(p, w) for p in pieces for w in overlapping_windows(p, model.window_size)]
    batches = [model.inputs(windows[start : start + 8]) for start in range(0, len(windows), 8)]

    def parse(parser: Parser) -> list[Document]:
        return list(parser.pipe(texts))

    systems: dict[str, Callable[[], object]] = {
        "stock": partial(stock, texts, batch_size=best),
        "bare_encoder": lambda: list(model.encode_batches(batches)),
        **{name: partial(parse, parser) for name, parser in parsers.items()},
    }
    for parser in parsers.values():
        parser.parse(texts[0])
    # Taking turns spreads a shared machine's changing load over all of them.
    turns = [{name: seconds(work) for name, work in systems.items()} for _ in range(rounds)]
    words, total = sum(len(WORD.findall(text)) for text in texts), sum(map(len, pieces))
    return {
        "words": words,
        "pieces": total,
        "pieces_encoded_twice": sum(w.end - w.start for _, w in windows) - total,
        "stock_seconds_by_batch_size": sizes,
        "seconds_by_round": turns,
        "speed": {
            name: {
                "words_per_second": words / statistics.median(turn[name] for turn in turns),
                "times_stock": statistics.median(turn["stock"] / turn[name] for turn in turns),
            }
            for name in systems
        },
        "share_outside_encoder": statistics.median(
            1 - t["bare_encoder"] / t["onnx"] for t in turns
        ),
    }


def probe(backend: str, model: str | None, texts: list[str], copies: int = 1) -> dict[str, float]:
    job = json.dumps({"backend": backend, "model": model, "texts": texts, "copies": copies})
    start = time.time()
    done = subprocess.run(
        [sys.executable, "-c", PROBE], input=job, capture_output=True, check=True, text=True
    )
    result = json.loads(done.stdout)
    return {"seconds_to_first_result": result.pop("first") - start} | result


def start_up(backend: str, model: str | None, texts: list[str]) -> dict[str, float]:
    runs = [probe(backend, model, texts, copies) for copies in (1, 0, 0)]
    first = statistics.median(run["seconds_to_first_result"] for run in runs)
    return {"seconds_to_first_result": first, "peak_gb": runs[0]["peak_gb"]}


def measure_scaling(model: str | None, texts: list[str]) -> dict[str, Any]:
    """The small job is run before and after the large one, and its times are averaged."""
    one = "\n\n".join(texts)
    cases = {"documents": (texts, texts, 10), "length": ([one], ["\n\n".join([one] * 10)], 1)}
    report = {}
    for name, (small, large, copies) in cases.items():
        before, big, after = (
            probe("onnx", model, *job) for job in ((small, 1), (large, copies), (small, 1))
        )
        report[name] = {
            "times_the_time": 2 * big["seconds"] / (before["seconds"] + after["seconds"]),
            "peak_gb": [before["peak_gb"], big["peak_gb"]],
        }
    return report


def dev_scores(parser: Parser, documents: list[Document]) -> dict[str, float]:
    return {name: 100 * value for name, value in headline(score_parser(parser, documents)).items()}
