"""Searching the study's relations."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from hf_discourse.app.steps.concordance import Concordance, Match
from hf_discourse.app.steps.fields import fields_of
from hf_discourse.app.steps.pages import Form, page
from hf_discourse.app.workbench import Bench
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.concordance import Order
from hf_discourse.exploring.filters import Filters
from hf_discourse.exploring.provenance import provenance

routes = APIRouter(prefix="/search")


class Filtered(Form):
    type: str = ""
    sense: str = ""
    connective: str = ""
    min_score: float = 0
    where: list[str] = []

    def filters(self) -> Filters:
        """Several connectives are parted by commas."""
        connectives = [each for each in self.connective.split(",") if each.strip()]
        types, senses = ([each] if each else [] for each in (self.type, self.sense))
        return Filters(types, senses, connectives, self.min_score, self.where)


class Searching(Filtered):
    text: str = ""
    sort: Order = "text"
    page: int = 1

    def search(self) -> Concordance:
        return Concordance(self.filters(), either=self.text or None, order=self.sort)


@routes.get("")
def searching(bench: Bench, asked: Annotated[Searching, Query()]) -> Response:
    def searched() -> tuple[Concordance, list[Match]]:
        search = asked.search()
        return search, search.matches(bench.study.corrected().values())

    values: dict[str, Any]
    try:
        works = bench.study.corrections.all()
        search, matches = bench.remembered("search", asked.query(page=None), searched, works)
        values = search.page_of(matches, asked.page) | {"caution": provenance(search.statuses)}
    except DiscourseError as error:
        values = {"problem": str(error)}
    return page(bench, "searching", asked=asked, fields=fields_of(bench), **values)
