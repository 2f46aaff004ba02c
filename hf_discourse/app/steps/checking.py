"""Drawing a sample, and checking it a passage at a time."""

from collections import defaultdict
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from hf_discourse.app.steps.editing import editor_values
from hf_discourse.app.steps.fields import fields_of
from hf_discourse.app.steps.pages import go_to, page
from hf_discourse.app.study.work_file import Work
from hf_discourse.app.workbench import Bench, Workbench
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.drawing import ParseDigest, draw_of
from hf_discourse.exploring.sources import Entry

routes = APIRouter(prefix="/check")


class Drawing(BaseModel):
    words: Annotated[int, Field(ge=1)]
    by: str = ""
    seed: int = 0


def is_outdated(bench: Workbench) -> bool:
    """Whether the sample was drawn before the texts or their parse changed."""

    def digest() -> str:
        parse = ParseDigest()
        for entry in bench.study.parsed.values():
            parse.add(entry.document)
        return str(parse)

    design = bench.study.sample.design
    return bool(design and design.parse != bench.remembered("digest", None, digest))


@routes.get("")
def checking(bench: Bench) -> Response:
    sample = bench.study.sample
    passages = sample.passages.all()
    groups: dict[str, list[Work]] = defaultdict(list)
    for work in passages.values():
        groups[", ".join(draw_of(work.document).group)].append(work)
    return page(
        bench,
        "checking",
        passages=passages,
        groups=dict(sorted(groups.items())),
        words=sum(Entry(work.document, "").length("auto")[0] for work in passages.values()),
        upcoming=next((key for key, work in passages.items() if not work.document.checked), None),
        design=sample.design,
        is_outdated=is_outdated(bench),
        set_aside=len(sample.set_aside.all()),
        fields=fields_of(bench),
    )


@routes.post("")
def draw(bench: Bench, asked: Drawing) -> dict[str, str]:
    if bench.is_parsing:
        raise DiscourseError("a sample is drawn from the whole parse, so wait until that has ended")
    by = [asked.by] if asked.by else []
    bench.study.sample.draw(bench.study.parsed.values(), asked.words, by, asked.seed)
    return go_to("/check")


@routes.get("/{key}")
def passage(bench: Bench, key: str) -> Response:
    values, passages = editor_values(bench, "passages", key), bench.study.sample.passages.all()
    keys = list(passages)
    place = keys.index(key)
    others = [
        each for each in keys[place + 1 :] + keys[:place] if not passages[each].document.checked
    ]
    return page(
        bench,
        "passage",
        keys=keys,
        place=place,
        others_checked=len(keys) - 1 - len(others),
        upcoming=next(iter(others), None),
        **values,
    )
