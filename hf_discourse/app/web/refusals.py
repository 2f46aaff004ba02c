"""A refused request, as one clear message."""

from collections.abc import Mapping

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from hf_discourse.app.study.work_file import ConflictError
from hf_discourse.errors import DiscourseError, first_line, printable


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": printable(message)}, status, headers)


def explained(error: Exception) -> tuple[int, str]:
    """The status and the message."""
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, _first_fault(error)
    if isinstance(error, DiscourseError):
        return 409 if isinstance(error, ConflictError) else 422, str(error)
    if isinstance(error, OSError):
        return 500, f"the study's folder cannot be used: {error.strerror or first_line(error)}"
    return 500, f"hf-discourse failed ({first_line(error)}); its terminal shows the details"


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON ({fault['ctx']['error']}, character {fault['loc'][1]})"
    if fault["loc"] == ("body",):
        return "expected a JSON object, sent with `Content-Type: application/json`"
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"][1:])
    problem = "is not known" if fault["type"] == "extra_forbidden" else fault["msg"]
    problem = problem.removeprefix("Value error, ")
    return f"{''.join(steps).removeprefix('.')[:200]}: {problem[0].lower()}{problem[1:]}"
