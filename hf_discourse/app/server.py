"""The pages and the API as one FastAPI application."""

from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from hf_discourse.app.api import api_routes
from hf_discourse.app.steps import (
    adding,
    assets,
    checking,
    counting,
    downloads,
    editing,
    parsing,
    pasting,
    reading,
    searching,
    texts,
)
from hf_discourse.app.steps.pages import page
from hf_discourse.app.steps.wording import for_the_app
from hf_discourse.app.web.guard import Access, Guard
from hf_discourse.app.web.limits import Limits
from hf_discourse.app.web.refusals import explained, refusal
from hf_discourse.app.workbench import Workbench
from hf_discourse.errors import DiscourseError

_STEPS = (
    texts,
    pasting,
    adding,
    parsing,
    reading,
    editing,
    searching,
    checking,
    counting,
    downloads,
)


def make_server(bench: Workbench, access: Access) -> Guard:
    server = FastAPI(
        title="hf-discourse",
        summary="A shallow discourse parser, in the PDTB scheme.",
        version=version("hf-discourse"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both of these pages load scripts from another host
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    server.state.workbench = bench
    server.include_router(api_routes(bench.models))
    for module in (*_STEPS, assets):
        server.include_router(module.routes, include_in_schema=False)
    for kind in (HTTPException, RequestValidationError, DiscourseError, OSError, Exception):
        server.add_exception_handler(kind, _refused)
    return Guard(Limits(server), access)


def _refused(request: Request, error: Exception) -> Response:
    status, message = explained(error)
    if request.url.path.startswith("/api/"):
        return refusal(status, message, getattr(error, "headers", None))
    if "text/html" in request.headers.get("accept", ""):
        return page(request.app.state.workbench, "trouble", status, message=message)
    return refusal(status, for_the_app(message))
