"""The list of texts, and one of them in the viewer."""

import re
import unicodedata
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from hf_discourse.app.steps.editing import editor_values
from hf_discourse.app.steps.fields import fields_of
from hf_discourse.app.steps.pages import Form, Paged, page
from hf_discourse.app.workbench import Bench, Workbench
from hf_discourse.exploring.filters import Filters

routes = APIRouter(prefix="/read")
_STATUSES = {
    "checked": ("checked",),
    "edited": ("edited", "unfinished"),
    "unchecked": ("", "edited", "unfinished"),
}


class Listing(Form):
    words: str = ""
    where: list[str] = []
    status: Literal["any", "checked", "edited", "unchecked"] = "any"
    page: int = 1


@routes.get("")
def listing(bench: Bench, asked: Annotated[Listing, Query()]) -> Response:
    entries, works = bench.study.corrected(), bench.study.corrections.all()
    keys = Paged([key for key in _chosen(bench, asked) if key in entries], asked.page)
    rows = [(key, entries[key].document, works.get(key)) for key in keys.items]
    return page(bench, "listing", asked=asked, keys=keys, rows=rows, fields=fields_of(bench))


@routes.get("/{key}")
def read(bench: Bench, key: str, asked: Annotated[Listing, Query()]) -> Response:
    values, keys = editor_values(bench, "texts", key), _chosen(bench, asked)
    if key not in keys:  # as when it has just been checked, in a list of those that are not
        listed = {key, *keys}
        keys = [each for each in bench.study.parsed if each in listed]
    return page(bench, "reader", asked=asked, keys=keys, place=keys.index(key), **values)


def _chosen(bench: Workbench, asked: Listing) -> list[str]:
    def matching() -> list[str]:
        choice = Filters(where=asked.where).choice()
        words = unicodedata.normalize("NFC", asked.words).split()
        holds = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE).search
        return [
            key
            for key, entry in bench.study.parsed.items()
            if choice.takes(entry.fields)
            and (
                holds(entry.document.id) or holds(unicodedata.normalize("NFC", entry.document.text))
            )
        ]

    keys = bench.remembered("listing", (asked.words, *asked.where), matching)
    if asked.status == "any":
        return keys
    statuses = {key: work.status for key, work in bench.study.corrections.all().items()}
    return [key for key in keys if statuses.get(key, "") in _STATUSES[asked.status]]
