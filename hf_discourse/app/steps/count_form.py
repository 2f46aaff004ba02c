"""What the page of counts asks, and the count that answers it."""

from typing import Literal, NamedTuple

from pydantic import NonNegativeInt

from hf_discourse.app.steps.checking import is_outdated
from hf_discourse.app.steps.searching import Filtered
from hf_discourse.app.workbench import Workbench
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.checked_sample import CheckedSample
from hf_discourse.exploring.counting import Question, count_relations
from hf_discourse.exploring.lengths import Unit
from hf_discourse.exploring.rates import Rates
from hf_discourse.exploring.sources import DOCUMENT, Entry

Counted = Literal["connective", "type", "sense", "level1", "level3"]


class Counting(Filtered):
    of: list[Counted] = []
    by: list[str] = []
    labels: Literal["sample", "corrected", "parsed"] = "sample"
    """The parse as the sample corrects it, with the texts that were corrected, or by itself."""
    reference: str = ""
    cluster: str = ""
    unit: Unit = "auto"
    suffixes: bool = False
    top: NonNegativeInt | None = None

    def question(self) -> Question:
        of, by = list(dict.fromkeys(self.of)) or ["connective"], list(dict.fromkeys(self.by))
        suffixes = self.suffixes and "connective" in of
        return Question(of, by, self.unit, suffixes, None, self.cluster or None)


class Count(NamedTuple):
    rates: Rates
    entries: list[Entry]
    unused_sample: str
    """Why the sample does not correct it, where that was asked for and there is one."""


def count_of(bench: Workbench, asked: Counting) -> Count:
    study = bench.study

    def counted() -> Count:
        sample, why_not = _usable_sample(bench, asked)
        is_bare = sample or asked.labels == "parsed"
        entries = list((study.parsed if is_bare else study.corrected()).values())
        tally = count_relations(entries, asked.filters(), asked.question(), sample)
        tally.source_notes += study.sheet_notes
        if unparsed := len(study.texts()) - len(entries):
            tally.source_notes.append(
                f"Texts that are not parsed, and so not counted: {unparsed:,}."
            )
        # A reference that was chosen under another grouping is forgotten.
        is_group = asked.by and asked.reference in map(", ".join, tally.groups)
        return Count(Rates(tally, asked.reference if is_group else None), entries, why_not)

    if not study.parsed:
        raise DiscourseError("there is nothing to count until some texts are parsed")
    question = Counting(**asked.model_dump()).query(top=None)
    works = (study.corrections.all(), study.sample.passages.all(), study.additions)
    return bench.remembered("count", question, counted, *works)


def _usable_sample(bench: Workbench, asked: Counting) -> tuple[CheckedSample | None, str]:
    if asked.labels != "sample" or not (records := bench.study.sample.records()):
        return None, ""
    if is_outdated(bench):
        return None, "the texts or their parse have changed since it was drawn; update it"
    if DOCUMENT in asked.by:
        return None, "it corrects groups, and not single texts"
    try:
        return CheckedSample(records), ""
    except DiscourseError as error:
        return None, str(error)
