"""The first page: what the study holds, and the ways to begin."""

from pathlib import Path

from fastapi import APIRouter, Response
from pydantic import BaseModel

from hf_discourse.app.steps.pages import go_to, page
from hf_discourse.app.study.sheet import columns_of
from hf_discourse.app.study.uploads import Upload
from hf_discourse.app.workbench import Bench

routes = APIRouter()
_APP = Path(__file__).parent.parent
# In a wheel, and in a checkout.
_EXAMPLES = (_APP / "essays.xlsx", _APP.parent.parent / "docs" / "essays.xlsx")


class WithModel(BaseModel):
    model: str | None = None


@routes.get("/")
def texts(bench: Bench) -> Response:
    sheet = bench.study.sheet
    return page(bench, "texts", sheet_columns=columns_of(sheet) if sheet.exists() else [])


@routes.post("/example")
def open_example(bench: Bench, asked: WithModel) -> dict[str, str]:
    essays = Upload("essays.xlsx", next(filter(Path.exists, _EXAMPLES)))
    essays.read(beside_texts=False)
    bench.study.add("The example essays", essays.documents)
    bench.parse(bench.model_named(asked.model))
    return go_to("/parse")


@routes.post("/additions/{name}/remove")
def remove_texts(bench: Bench, name: str) -> dict[str, str]:
    bench.study.remove(name)
    return go_to("/")


@routes.post("/sheet/remove")
def remove_sheet(bench: Bench) -> dict[str, str]:
    bench.study.replace_sheet(None)
    return go_to("/")


@routes.get("/labels")
def labels(bench: Bench) -> Response:
    return page(bench, "labels")
