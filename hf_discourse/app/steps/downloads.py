"""Taking results away. Each file is written by the code that the commands use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Annotated, Literal, cast

from fastapi import APIRouter, Query, Response

from hf_discourse.app.steps.count_form import Counting, count_of
from hf_discourse.app.steps.pages import page
from hf_discourse.app.steps.searching import Searching
from hf_discourse.app.steps.wording import for_the_app
from hf_discourse.app.workbench import Bench, Workbench
from hf_discourse.exploring.count_output import chart
from hf_discourse.exploring.count_tables import records
from hf_discourse.exploring.methods import methods_paragraph
from hf_discourse.exploring.search_output import write_hits
from hf_discourse.exploring.sources import Sources
from hf_discourse.formats.output import write_documents
from hf_discourse.formats.tables.writing import write_table

routes = APIRouter(prefix="/download")
Table = Literal["xlsx", "csv"]
_KINDS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
_DRAWING = Lock()  # Matplotlib's settings belong to the whole process


@routes.get("")
def downloads(bench: Bench, asked: Annotated[Counting, Query()]) -> Response:
    methods = _methods(bench, asked) if bench.study.parsed else ""
    return page(bench, "downloads", asked=asked, methods=methods)


@routes.get("/counts.{kind}")
def table(bench: Bench, kind: Table, asked: Annotated[Counting, Query()]) -> Response:
    rows = records(count_of(bench, asked).rates, asked.top or None)
    return _written(bench, f"counts.{kind}", lambda path: write_table(path, (), rows))


@routes.get("/figure.{kind}")
def figure(
    bench: Bench, kind: Literal["svg", "png", "pdf"], asked: Annotated[Counting, Query()]
) -> Response:
    rates = count_of(bench, asked).rates
    with _DRAWING:
        return _attachment(f"figure.{kind}", chart(rates, kind, asked.top))


@routes.get("/methods.txt")
def methods(bench: Bench, asked: Annotated[Counting, Query()]) -> Response:
    return _attachment("methods.txt", f"{_methods(bench, asked)}\n".encode())


@routes.get("/concordance.{kind}")
def concordance(bench: Bench, kind: Table, asked: Annotated[Searching, Query()]) -> Response:
    entries = cast(Sources, bench.study.corrected().values())  # a table only iterates over them
    write = partial(write_hits, asked.search(), entries, kind, brief=False)
    return _written(bench, f"concordance.{kind}", write)


@routes.get("/corpus.{kind}")
def corpus(bench: Bench, kind: Table | Literal["jsonl"]) -> Response:
    documents = (entry.document for entry in bench.study.corrected().values())
    return _written(bench, f"corpus.{kind}", lambda path: write_documents(documents, kind, path))


@routes.get("/sample.jsonl")
def sample(bench: Bench) -> Response:
    passages = bench.study.sample.records()
    return _written(bench, "sample.jsonl", lambda path: write_documents(passages, "jsonl", path))


def _methods(bench: Workbench, asked: Counting) -> str:
    return for_the_app(methods_paragraph(count_of(bench, asked).rates))


def _written(bench: Workbench, name: str, write: Callable[[Path], None]) -> Response:
    with TemporaryDirectory(dir=bench.study.scratch) as folder:
        write(path := Path(folder) / name)
        return _attachment(name, path.read_bytes())


def _attachment(name: str, content: bytes) -> Response:
    kind = _KINDS.get(name.rpartition(".")[2], "application/octet-stream")
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=kind)
