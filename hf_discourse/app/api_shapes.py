"""What the API takes and gives, from which its OpenAPI description is made."""

import json
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from hf_discourse.storage.streams import UNREADABLE
from hf_discourse.text.lines import Lines

MOST_ITEMS = 10_000


def _readable(text: str) -> str:
    if UNREADABLE.search(text):
        raise ValueError("holds a NUL or half of a surrogate pair, which is not text")
    return text


def _returnable(meta: dict[str, Any]) -> dict[str, Any]:
    try:
        json.dumps(meta, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        raise ValueError("holds NaN, half of a surrogate pair, or too deep a nest") from None
    return meta


def _as_object(given: Any) -> Any:
    if not isinstance(given, str | dict):
        raise ValueError('expected a string, or an object with "text"')
    return {"text": given} if isinstance(given, str) else given


Words = Annotated[str, AfterValidator(_readable)]
Spans = Annotated[
    list[tuple[int, int]], Field(description="Each is [start, end) in Unicode code points.")
]


class Strict(BaseModel):
    """A misspelt option is refused, and not ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Text(Strict):
    text: Words
    id: Words | None = None
    meta: Annotated[dict[str, Any], AfterValidator(_returnable)] = {}


class Pair(Strict):
    arg1: Words
    arg2: Words
    connective: Words | None = None


class Options(Strict):
    model: str | None = Field(None, description="One of those that /api/health lists.")
    convention: str | None = Field(None, description="Whose habits of annotation to follow.")


class ParseRequest(Options):
    texts: list[Annotated[Text, BeforeValidator(_as_object, str | Text)]] = Field(
        max_length=MOST_ITEMS, examples=[["We stayed in because it was raining."]]
    )
    only: Literal["connectives"] | None = Field(None, description="Skip arguments and senses.")
    lines: Lines = Field("auto", description="Whether a line end wraps prose, or breaks it.")
    min_score: float = Field(0, ge=0, le=1, description="Leave out relations that score less.")


class LabelRequest(Options):
    pairs: list[Pair] = Field(max_length=MOST_ITEMS)


class Relation(BaseModel):
    type: str | None
    connective: Spans
    arg1: Spans
    arg2: Spans
    senses: list[str]
    score: float | None
    level3: str | None
    connective_score: float | None


class Record(BaseModel):
    """A line of what `hf-discourse parse` writes."""

    id: str
    text: str
    relations: list[Relation]
    unattached: list[Relation] = Field([], description="Connectives with no Arg1 in the text.")
    meta: dict[str, Any] = {}
    convention: str | None = None
    layers: list[str] | None = Field(None, description="What was annotated, if not everything.")
    model: str | None = None


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    model: str
    models: list[str]


class Refusal(BaseModel):
    detail: str
