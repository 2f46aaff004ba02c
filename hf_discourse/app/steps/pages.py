"""Filling the app's templates, which build on those of the static pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, model_validator

from hf_discourse.app.steps.wording import duration, sentence
from hf_discourse.app.workbench import Workbench
from hf_discourse.core.document import TYPES
from hf_discourse.core.meanings import meaning_of
from hf_discourse.core.senses import LEVEL1, LEVEL2, LEVEL3
from hf_discourse.exploring.output import counted
from hf_discourse.exploring.sources import field_text
from hf_discourse.formats.pages.rendering import environment

Item = TypeVar("Item")
_A_PAGE = 50
_APP = Path(__file__).parent.parent
_ENVIRONMENT = environment(_APP / "templates", _APP.parent / "exploring" / "templates")
_ENVIRONMENT.filters |= {
    "counted": counted,
    "sentence": sentence,
    "duration": duration,
    "cell": field_text,
    "number": "{:,.0f}".format,
    "meaning": meaning_of,
}
_ENVIRONMENT.globals |= {
    "TYPES": TYPES,
    "LEVEL1": LEVEL1,
    "LEVEL2": LEVEL2,
    "LEVEL3": LEVEL3,
    "zip": zip,
}


class Form(BaseModel):
    """A form that is sent in the address. A blank field is one that was not given."""

    model_config = ConfigDict(allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {
            name: [each for each in value if each != ""] if isinstance(value, list) else value
            for name, value in given.items()
            if not (isinstance(value, str) and not value.strip())
        }

    def query(self, **changes: Any) -> str:
        values = self.model_dump(exclude_defaults=True) | changes
        return urlencode({k: v for k, v in values.items() if v is not None}, doseq=True)


@dataclass
class Paged(Generic[Item]):
    everything: Sequence[Item]
    number: int

    def __post_init__(self) -> None:
        self.last = max(1, -(-len(self.everything) // _A_PAGE))
        self.number = min(max(1, self.number), self.last)
        self.before = _A_PAGE * (self.number - 1)
        self.items = self.everything[self.before : self.before + _A_PAGE]


def page(bench: Workbench, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    filled = _ENVIRONMENT.get_template(f"{template}.jinja").render(
        bench=bench, study=bench.study, **values
    )
    return HTMLResponse(filled.encode(errors="backslashreplace"), status)


def go_to(address: str) -> dict[str, str]:
    """The answer to an action."""
    return {"location": address}
