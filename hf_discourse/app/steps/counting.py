"""The page of counts, and the examples behind each of its rows."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Query, Response

from hf_discourse.app.steps.concordance import Concordance, Match
from hf_discourse.app.steps.count_form import Counting, count_of
from hf_discourse.app.steps.fields import fields_of
from hf_discourse.app.steps.pages import page
from hf_discourse.app.steps.wording import for_the_app
from hf_discourse.app.workbench import Bench
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.count_notes import cautions, how_to_read, notes
from hf_discourse.exploring.count_tables import shown_tables
from hf_discourse.exploring.labelling import Labeller
from hf_discourse.exploring.measures import PER
from hf_discourse.exploring.output import MOST_PAGE_ROWS, counted
from hf_discourse.exploring.rates import Rates
from hf_discourse.exploring.sources import NO_VALUE, PREDICTED, Entry

routes = APIRouter(prefix="/count")
_USUAL_ITEMS = 20


class Examples(Counting):
    row: list[str] = []
    """The item's labels, then its group's values."""
    page: int = 1


@routes.get("")
def counting(bench: Bench, asked: Annotated[Counting, Query()]) -> Response:
    try:
        rates, _, unused_sample = count_of(bench, asked)
    except DiscourseError as error:
        bench.last_count = ""
        return page(bench, "counting", asked=asked, fields=fields_of(bench), problem=str(error))
    bench.last_count = asked.query()
    wanted = _USUAL_ITEMS if asked.top is None else asked.top or MOST_PAGE_ROWS
    most = min(wanted, max(0, MOST_PAGE_ROWS // len(rates.keys) - 1))
    return page(
        bench,
        "counting",
        asked=asked,
        fields=fields_of(bench),
        rates=rates,
        unused_sample=unused_sample,
        verdict=" ".join(_verdict(rates)),
        cautions=cautions(rates),
        notes=list(filter(None, map(for_the_app, notes(rates, most) + how_to_read(rates)))),
        tables=shown_tables(rates, most),
        labels=sorted({label for item in rates.commonest(most) for label in rates.labels[item]}),
    )


@routes.get("/examples")
def examples(bench: Bench, asked: Annotated[Examples, Query()]) -> Response:
    rates, entries, _ = count_of(bench, asked)
    tally = rates.tally
    values = Concordance(tally.filters).page_of(_counted_in(rates, entries, asked.row), asked.page)
    return page(bench, "examples", asked=asked, is_corrected=bool(tally.sample), **values)


def _counted_in(rates: Rates, entries: list[Entry], row: list[str]) -> list[Match]:
    """Just what the row counts. A search for Cause, say, would also find Cause+Belief."""
    question, filters = rates.tally.question, rates.tally.filters
    label, group = tuple(row[: len(question.of)]), row[len(question.of) :]
    item = dict(zip(rates.labels, rates.tally.items, strict=True)).get(label)
    labeller = Labeller(question.of, question.suffixes, None, "AltLex" in filters.types)
    return [
        (entry, relation)
        for entry in filters.documents(entries)
        if [entry.fields.get(name, NO_VALUE) for name in question.by] == group
        for relation, items in labeller.occurrences(entry, filters.relations(entry))
        if item in items or label == rates.labels[0]
    ]


def _verdict(rates: Rates) -> Iterator[str]:
    """What the figures do and do not show."""
    tally, per = rates.tally, f"per {PER:,} {rates.grouping.unit}"
    what = "connectives" if "connective" in tally.question.of else "relations"
    if tally.sample:
        yield (
            f"The corrected figures estimate how many {what} you would find {per} if you checked "
            f"every text as you did {counted(len(tally.checked), 'passage')}. They do not show "
            "that any one of the parser's labels is right."
        )
    elif tally.statuses[PREDICTED] or not tally.statuses:
        yield (
            f"These figures show how many {what} the parser finds {per}. They do not show how many "
            "a person would find, as no checked sample has corrected them."
        )
    else:
        yield (
            f"These figures show how many {what} are marked {per} in the texts that you have "
            "corrected. They do not show that another reader would agree."
        )
    if rates.reference and rates.tests:
        figures = (row.figures[m.name] for row in rates.rows() for m in rates.chief_measures)
        base, findings = rates.reference.name, sum(bool(f.is_significant) for f in figures)
        yield (
            f"Chance is an unlikely cause of {counted(findings, 'difference')} from {base}, marked "
            "with a star, but a count cannot say what the cause is."
            if findings
            else f"Every difference from {base} could be chance, which does not show that the "
            "groups are alike."
        )
