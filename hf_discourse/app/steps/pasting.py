"""A pasted text is parsed at once, and is no part of the study until it is added."""

from itertools import count

from fastapi import APIRouter, Response

from hf_discourse.app.api_shapes import Words
from hf_discourse.app.steps.pages import go_to, page
from hf_discourse.app.steps.texts import WithModel
from hf_discourse.app.study.records import key_of
from hf_discourse.app.workbench import Bench, found
from hf_discourse.core.document import Document
from hf_discourse.errors import DiscourseError
from hf_discourse.formats.html import viewer_values

routes = APIRouter(prefix="/pasted")
_LONGEST, _MOST_KEPT = 100_000, 20


class Pasted(WithModel):
    text: Words


@routes.post("")
def parse_pasted(bench: Bench, asked: Pasted) -> dict[str, str]:
    if not asked.text.strip():
        raise DiscourseError("type or paste a text first")
    if len(asked.text) > _LONGEST:
        raise DiscourseError(f"a text of over {_LONGEST:,} characters has to be added as a file")
    model = bench.model_named(asked.model)
    (document,) = model.load().parse([Document("Pasted text", asked.text)])
    key = key_of(document)
    bench.pasted = dict([*bench.pasted.items()][-_MOST_KEPT:]) | {key: document}
    if not (bench.study.parsed or bench.is_parsing):
        bench.model = model
    return go_to(f"/pasted/{key}")


@routes.get("/{key}")
def pasted(bench: Bench, key: str) -> Response:
    document = found(bench.pasted.get(key), "that pasted text")
    return page(bench, "pasted", key=key, **viewer_values([document], editable=False))


@routes.post("/{key}/add")
def add_pasted(bench: Bench, key: str) -> dict[str, str]:
    document = found(bench.pasted.get(key), "that pasted text")
    taken = {text.id for text in bench.study.texts().values()}
    id = next(id for number in count(1) if (id := f"pasted-{number}") not in taken)
    bench.study.add(id, [Document(id, document.text)])
    return go_to("/parse")
