"""The rows of a count: each item's figures in each group, set against a reference group."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.corrected_measures import CorrectedRate, CorrectedShare
from hf_discourse.exploring.counting import Tally
from hf_discourse.exploring.filters import some
from hf_discourse.exploring.groups import Group, Grouping, Overlap
from hf_discourse.exploring.inference import FEWEST_CLUSTERS, Difference, Interval, adjusted
from hf_discourse.exploring.measures import PER, RateMeasure, ShareMeasure
from hf_discourse.exploring.output import counted
from hf_discourse.exploring.prediction_powered import CorrectedEstimate
from hf_discourse.exploring.sources import field_text

FEWEST_CASES = 5
"""Rarer items could hardly be found to differ, and would only weaken the adjusted tests."""
SIGNIFICANT = 0.05
_MOST_ROWS_WITH_ZEROS, _MOST_ROWS_WITH_INTERVALS = 200_000, 60_000


class Figure(NamedTuple):
    """A rate in one word or character, or a share of 1. What cannot be given is None."""

    value: float | None
    interval: Interval | None = None
    difference: float | None = None
    difference_interval: Interval | None = None
    p: float | None = None
    p_adjusted: float | None = None
    more_to_check: int | None = None

    @property
    def is_significant(self) -> bool | None:
        return None if self.p_adjusted is None else self.p_adjusted < SIGNIFICANT


class Row(NamedTuple):
    item: int
    group: Group
    figures: dict[str, Figure]
    """By the name of their measure."""


class Rates:
    """Groups are in natural order, and items the most frequent first."""

    def __init__(
        self, tally: Tally, reference: str | None = None, width: float | None = None
    ) -> None:
        """`width` is that wanted of a corrected rate's interval, per 1,000."""
        if width is not None and not (tally.sample and width > 0):
            raise DiscourseError("--width takes a number above 0, and needs --corrected-by")
        self.width = width
        self.tally, self.labels, self.grouping = tally, tally.labels(), Grouping(tally)
        self.keys = self.grouping.keys
        totals = self.grouping.totals.tolist()
        self.items = sorted(range(len(totals)), key=lambda i: (i > 0, -totals[i], self.labels[i]))
        self._families: dict[int, list[int]] = defaultdict(list)
        for item in self.items:
            self._families[self.grouping.family_of[item]].append(item)
        self.measures: list[RateMeasure] = [RateMeasure()]
        if len(tally.question.of) > 1:
            self.measures.append(ShareMeasure(self._families))
        self.chief_measures = self.measures[:]
        """Those that are printed and charted: the corrected ones, if there are any."""
        self.correction = CorrectedRate(tally.checked) if tally.sample else None
        if self.correction:
            share = CorrectedShare(self.correction, self._families)
            self.chief_measures = [self.correction, share][: len(self.measures)]
            self.measures += self.chief_measures
        large = [key for key in self.keys if self.grouping.clusters_of[key] >= FEWEST_CLUSTERS]
        self._kept = {key: self.grouping.group(key) for key in large}
        self.large_groups = list(self._kept.values())
        self.reference = self._reference(reference)
        self.has_zeros = len(self.keys) * len(self.items) <= _MOST_ROWS_WITH_ZEROS
        self.studied = set(self.items[: 1 + _MOST_ROWS_WITH_INTERVALS // max(1, len(large))])
        """The items that have intervals, which is all but in a huge table."""
        self._inferred: dict[tuple[str, int], dict[Group, Figure]] = {}

    def commonest(self, most: int | None) -> list[int]:
        """The total and `most` items. Crossed ones stand by family, the largest first."""
        chosen, totals = set(self.items[: None if most is None else most + 1]), self.grouping.totals
        families = sorted(self._families.values(), key=lambda f: (f[0] > 0, -totals[f].sum()))
        return [item for family in families for item in family if item in chosen]

    def rows(self, most_items: int | None = None) -> Iterator[Row]:
        """Group by group, each with its total first."""
        items = self.commonest(most_items)
        places = {item: place for place, item in enumerate(items)}
        for group in map(self.group, self.keys):
            held = sorted(places.keys() & {0, *group.by_item}, key=places.__getitem__)
            for item in items if self.has_zeros else held:
                figures = {m.name: self._figure(m, group, item) for m in self.measures}
                yield Row(item, group, figures)

    def group(self, key: tuple[str, ...]) -> Group:
        return self._kept.get(key) or self.grouping.group(key)

    def base_of(self, group: Group) -> Group | None:
        """The reference group, if this one can be set against it."""
        base = self.reference
        return base if base and base is not group and base.unit == group.unit else None

    @cached_property
    def p_adjusted(self) -> dict[str, dict[tuple[Group, int], float]]:
        """Each measure's tests are adjusted together, whichever of their rows are shown."""
        found = {}
        common = [item for item in self.commonest(None) if item in self.studied]
        for measure in self.measures:
            tests = {
                (group, item): figure.p
                for item in common
                if any(self._is_tested(measure, group, item) for group in self.large_groups)
                for group, figure in self._inference(measure, item).items()
                if figure.p is not None
            }
            found[measure.name] = dict(zip(tests, adjusted(list(tests.values())), strict=True))
        return found

    @property
    def tests(self) -> str:
        """How many were made, as in `12 rates and 1 share`."""
        made = ((len(self.p_adjusted[m.name]), m.is_share) for m in self.chief_measures)
        return " and ".join(counted(n, "share" if share else "rate") for n, share in made if n)

    def _is_tested(self, measure: RateMeasure, group: Group, item: int) -> bool:
        base = self.base_of(group)
        return bool(base and measure.cases(group, item) + measure.cases(base, item) >= FEWEST_CASES)

    def _figure(self, measure: RateMeasure, group: Group, item: int) -> Figure:
        is_studied = group.clusters >= FEWEST_CLUSTERS and item in self.studied
        if is_studied and (figure := self._inference(measure, item).get(group)):
            return figure._replace(p_adjusted=self.p_adjusted[measure.name].get((group, item)))
        return self._bare(measure, group, item)

    def _bare(self, measure: RateMeasure, group: Group, item: int) -> Figure:
        value, base = measure.value(group, item), self.base_of(group)
        other = measure.value(base, item) if base else None
        return Figure(value, difference=None if value is None or other is None else value - other)

    def _inference(self, measure: RateMeasure, item: int) -> dict[Group, Figure]:
        if (known := self._inferred.get((measure.name, item))) is not None:
            return known
        figures = self._inferred[measure.name, item] = {}
        estimates = measure.estimates(self.large_groups, item)
        for group, own in estimates.items():
            figure = self._bare(measure, group, item)._replace(interval=own.interval)
            if self.width and isinstance(own, CorrectedEstimate) and not own.is_share:
                figure = figure._replace(more_to_check=own.more_to_check(self.width / PER))
            if (base := self.base_of(group)) and (other := estimates.get(base)):
                covariance = self._overlaps[group].covariance(own.influence, other.influence)
                difference = Difference(own, other, covariance)
                p = difference.p if self._is_tested(measure, group, item) else None
                figure = figure._replace(difference_interval=difference.interval, p=p)
            figures[group] = figure
        return figures

    @cached_property
    def _overlaps(self) -> dict[Group, Overlap]:
        return {g: Overlap(g, base) for g in self.large_groups if (base := self.base_of(g))}

    def _reference(self, name: str | None) -> Group | None:
        if name is None and (len(self.keys) == 1 or self.grouping.by_document):
            return None
        if not self.tally.question.by:
            raise DiscourseError("--reference names one of the groups of --by; give --by too")
        for key in self.keys:
            if name is None or field_text(name) in (",".join(key), ", ".join(key)):
                return self._kept.setdefault(key, self.group(key))
        names = [",".join(key) for key in self.keys]
        raise DiscourseError(f"--reference {name} is not a group; the groups are {some(names)}")
