"""The HTTP API: `parse` and `label` for programs in any language."""

from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException
from fastapi.responses import JSONResponse

from hf_discourse.app.api_shapes import Health, LabelRequest, ParseRequest, Record, Refusal
from hf_discourse.app.models import Models
from hf_discourse.app.web.limits import LARGEST_API_BODY, MOST_API_REQUESTS
from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.parsing.engine import Engine
from hf_discourse.parsing.labelling import Label
from hf_discourse.parsing.options import ParseOptions
from hf_discourse.runtime.hardware import thread_count
from hf_discourse.text.pairs import pair_documents

Answer = TypeVar("Answer")
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": description}
    for status, description in {
        413: f"The body is over {LARGEST_API_BODY:,} bytes.",
        422: "The input is bad.",
        503: f"{MOST_API_REQUESTS} requests are waiting already, or the model cannot be loaded.",
    }.items()
}


def api_routes(models: Models) -> APIRouter:
    routes = APIRouter(prefix="/api", generate_unique_id_function=lambda route: route.name)
    # One more than the cores, so that a long request never holds up all the others.
    running = CapacityLimiter((models.threads or thread_count()) + 1)

    async def run(
        name: str | None, options: ParseOptions, work: Callable[[Engine], Answer]
    ) -> Answer:
        model = models[name]

        def loaded_and_run() -> Answer:
            try:
                engine = model.load()
            except DiscourseError as error:
                raise HTTPException(503, str(error)) from None
            return work(replace(engine, options=options))

        return await to_thread.run_sync(loaded_and_run, limiter=running)

    @routes.post("/parse", response_model=list[Record], responses=_REFUSALS)
    async def parse(asked: ParseRequest) -> JSONResponse:
        """Find the relations in each text. The records come in the order of the texts."""

        def records(engine: Engine) -> JSONResponse:
            parsed = engine.parse(_documents(asked), connectives_only=bool(asked.only))
            return JSONResponse([document.to_dict() for document in parsed])

        options = ParseOptions(asked.convention, asked.lines, asked.min_score)
        return await run(asked.model, options, records)

    @routes.post("/label", responses=_REFUSALS)
    async def label(asked: LabelRequest) -> list[Label]:
        """Predict the type and sense of each pair of arguments."""

        def labels(engine: Engine) -> list[Label]:
            return engine.label_pairs(pair_documents(pair.model_dump() for pair in asked.pairs))

        return await run(asked.model, ParseOptions(asked.convention), labels)

    @routes.get("/health")
    async def health() -> Health:
        """Answers at once, however busy the parser is."""
        names, release = list(models.offered), version("hf-discourse")
        return Health(status="ok", version=release, model=models.default.name, models=names)

    return routes


def _documents(asked: ParseRequest) -> list[Document]:
    """A text with no id is named as `parse --text` names it."""
    documents = []
    for number, given in enumerate(asked.texts, start=1):
        usual = f"text-{number}" if len(asked.texts) > 1 else "text"
        documents.append(Document(given.id or usual, given.text, meta=given.meta))
    return documents
