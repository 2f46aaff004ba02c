"""Time the app's API against `parse`, overload it, and open a study of 10,000 documents.

scripts/run python scripts/app_benchmark.py -o results/app_benchmark.json
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Annotated, Any

import psutil
import typer
from typer import Option

from benchmark import WORD, describe_machine, seconds
from hf_discourse.app.study.folder import opened
from hf_discourse.app.study.records import key_of
from hf_discourse.cli import options
from hf_discourse.core.document import Document
from hf_discourse.corpora.loading import load_corpus
from hf_discourse.errors import reported
from hf_discourse.exploring.passages import cut_passages
from hf_discourse.formats.tables.cells import json_line
from hf_discourse.parsing.engine import Engine
from hf_discourse.parsing.model_choice import ModelChoice
from hf_discourse.runtime.memory import reuse_freed_memory
from hf_discourse.storage.files import write_json
from hf_discourse.text.sentences import sentence_starts

CLIENTS, CROWD, WAVES, DOCUMENTS = 8, 200, 4, 10_000


@dataclass
class Server:
    port: int
    process: psutil.Process

    def connection(self) -> closing[HTTPConnection]:
        return closing(HTTPConnection("127.0.0.1", self.port))

    def get(self, address: str) -> None:
        with self.connection() as connection:
            connection.request("GET", address)
            answer = connection.getresponse()
            if not (answer.read() and answer.status == 200):
                raise RuntimeError(f"{address} gave {answer.status}")

    def post_each(self, bodies: list[bytes]) -> list[tuple[int, bytes]]:
        """As one client: on one connection, each request after the answer to the last."""
        answers = []
        with self.connection() as connection:
            for body in bodies:
                connection.request("POST", "/api/parse", body, {"Content-Type": "application/json"})
                answer = connection.getresponse()
                answers.append((answer.status, answer.read()))
        return answers

    def timed(self, work: Callable[[], object]) -> dict[str, float]:
        """By the clock, and by the processor time of both processes, which other jobs sway less."""

        def used() -> float:
            return time.process_time() + sum(self.process.cpu_times()[:2])

        before = used()
        return {"clock": seconds(work), "processor": used() - before}

    @property
    def megabytes(self) -> int:
        return round(self.process.memory_info().rss / 1e6)


@contextmanager
def serving(folder: Path, model: str | None) -> Iterator[Server]:
    words = [
        "app",
        str(folder),
        "--port",
        "0",
        "--no-browser",
        *["--model", str(model)] * bool(model),
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "hf_discourse", *words], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            address = process.stdout.readline() if process.stdout else ""
            yield Server(int(address.strip("/\n").rpartition(":")[2]), psutil.Process(process.pid))
        finally:
            process.terminate()


def body_of(text: str) -> bytes:
    return json.dumps({"texts": [text]}).encode()


def measure_speed(server: Server, engine: Engine, texts: list[str], rounds: int) -> dict[str, Any]:
    """`parse` has all the texts at once, with its model loaded. A request has one text."""
    lines: list[str] = []
    answers: list[tuple[int, bytes]] = []
    shares = [texts[first::CLIENTS] for first in range(CLIENTS)]

    def by_parse() -> None:
        documents = (Document("text", text) for share in shares for text in share)
        lines[:] = (json_line(document.to_dict()) for document in engine.parse(documents))

    def by_api() -> None:
        with ThreadPoolExecutor(CLIENTS) as pool:
            found = pool.map(server.post_each, ([*map(body_of, share)] for share in shares))
            answers[:] = (answer for own in found for answer in own)

    times = []
    for number in range(rounds + 1):  # the first only warms both up, and the order alternates
        ways = [("parse", by_parse), ("api", by_api)][:: (-1) ** number]
        times.append({name: server.timed(way) for name, way in ways})
    pairs = zip(answers, lines, strict=True)
    return {
        "requests": len(texts),
        "words": sum(len(WORD.findall(text)) for text in texts),
        "same_records": sum(json.loads(body) == [json.loads(line)] for (_, body), line in pairs),
        "seconds_by_round": times[1:],
    }


def measure_overload(server: Server, text: str) -> list[dict[str, Any]]:
    """Each request is padded to a megabyte, so that any which were kept would show."""
    body, waves = body_of(text) + b" " * 1_000_000, []
    for _ in range(WAVES):
        with ThreadPoolExecutor(CROWD) as pool:
            asked = [pool.submit(server.post_each, [body]) for _ in range(CROWD)]
            peak = server.megabytes
            while not all(each.done() for each in asked):
                peak = max(peak, server.megabytes)
                time.sleep(0.05)
        statuses = Counter(str(each.result()[0][0]) for each in asked)
        waves.append({"statuses": dict(sorted(statuses.items())), "peak_mb": peak})
    return waves


def measure_study(folder: Path, model: str | None, parsed: list[Document]) -> dict[str, Any]:
    """The study holds copies of some parsed passages. No page is asked for twice."""
    documents = [
        replace(document, id=f"text-{number}", meta={"group": "ABCD"[number % 4]})
        for number, document in enumerate(islice(cycle(parsed), DOCUMENTS))
    ]
    by_key = {key_of(document): document for document in documents}
    with opened(folder) as study:
        study.add("copies", (replace(d, relations=(), unattached=()) for d in documents))
        for part in study.parts():
            study.keep_parsed(part, [by_key[key] for key in part.texts])
    pages = {
        "The list of texts": "/read",
        "Texts by a field": "/read?where=group%3DB",
        "Texts by a word": "/read?words=government",
        "One text": f"/read/{key_of(documents[DOCUMENTS // 2])}",
        "All relations": "/search",
        "Their next page": "/search?page=2",
        "A connective": "/search?connective=because",
        "A connective, sorted by the words after it": "/search?connective=but&sort=after",
        "Words in an argument": "/search?text=government",
        "A count by group": "/count?by=group",
    }
    started = time.perf_counter()
    with serving(folder, model) as server:
        server.post_each([body_of("It rained.")])
        clock, processor = time.perf_counter() - started, sum(server.process.cpu_times()[:2])
        times = {"Starting the app": {"clock": clock, "processor": processor}}
        times |= {
            name: server.timed(partial(server.get, address)) for name, address in pages.items()
        }
        return {
            "documents": len(documents),
            "words": sum(len(WORD.findall(document.text)) for document in documents),
            "relations": sum(len(document.all_relations) for document in documents),
            "megabytes": server.megabytes,
            "seconds": times,
        }


def main(
    output: Annotated[Path, Option("--output", "-o")],
    model: options.Model = None,
    rounds: Annotated[int, Option(min=1)] = 5,
    data_dir: options.DataDir = None,
) -> None:
    reuse_freed_memory()  # as the command does
    with reported(), tempfile.TemporaryDirectory() as scratch:
        texts = [d.text for d in load_corpus("gdtb", data_dir, download=True)["dev"]]
        passages = [text[slice(*p.span)] for text in texts for p in cut_passages(text, "words")[:1]]
        sentences = [
            text[start:end]
            for text in passages
            for start, end in islice(pairwise(sentence_starts(text)), 4)
        ]
        engine = ModelChoice(model, quiet=True).load()
        report: dict[str, Any] = {"machine": describe_machine(), "model": engine.model.label}
        with serving(Path(scratch) / "empty", model) as server:
            report["speed"] = {
                name: measure_speed(server, engine, texts, rounds)
                for name, texts in {"A paragraph": passages, "A sentence": sentences}.items()
            }
            report["overload"] = measure_overload(server, passages[0])
        parsed = list(engine.parse(Document("", text) for text in passages))
        write_json(
            output, report | {"study": measure_study(Path(scratch) / "large", model, parsed)}
        )


if __name__ == "__main__":
    typer.run(main)
