"""What the pages of one running app share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request

from hf_discourse.app.models import Model, Models
from hf_discourse.app.study.delivery import Delivery
from hf_discourse.app.study.folder import Study
from hf_discourse.app.study.parse_job import ParseJob
from hf_discourse.core.document import Document

Answer = TypeVar("Answer")
Held = TypeVar("Held")


@dataclass
class Workbench:
    study: Study
    models: Models
    model: Model = field(init=False)
    """The one last chosen. At first it is that of `--model`, or else the study's own."""
    job: ParseJob | None = None
    deliveries: dict[str, Delivery] = field(default_factory=dict)
    pasted: dict[str, Document] = field(default_factory=dict)
    last_count: str = ""
    """As its query, so that the count is still there after a look at another page."""
    _answers: dict[str, tuple[Hashable, tuple[object, ...], Any]] = field(default_factory=dict)
    _answering: dict[str, Lock] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """A parse that was cut short goes on."""
        own = None if self.models.asked else self.study.settings.model
        self.model = self.models.offered.get(own or "", self.models.default)
        if self.study.settings.parsing and self.study.settings.model in self.models.offered:
            self.parse(self.models[self.study.settings.model])

    @property
    def is_parsing(self) -> bool:
        return bool(self.job and self.job.is_running)

    def model_named(self, name: str | None) -> Model:
        return self.models[name] if name else self.model

    def parse(self, model: Model) -> None:
        with self.study.lock:
            if not self.is_parsing:
                self.model, self.job = model, ParseJob(self.study, model).start()

    def remembered(
        self, kind: str, question: Hashable, answer: Callable[[], Answer], *also: object
    ) -> Answer:
        """The last answer of a kind, while the question, the parse and `also` are the same."""
        with self._answering.setdefault(kind, Lock()):
            basis, last = (self.study.parsed, *also), self._answers.get(kind)
            if not (last and last[0] == question and [*map(id, last[1])] == [*map(id, basis)]):
                last = self._answers[kind] = (question, basis, answer())
            return last[2]


def found(held: Held | None, what: str) -> Held:
    if held is None:
        raise HTTPException(404, f"{what} is no longer there")
    return held


async def _workbench(request: Request) -> Workbench:
    bench: Workbench = request.app.state.workbench
    if request.method != "GET" and request.headers.get("x-study") != bench.study.settings.id:
        raise HTTPException(412, "this page belongs to another study than the one now open")
    return bench


Bench = Annotated[Workbench, Depends(_workbench)]
