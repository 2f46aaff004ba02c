"""A concordance a page at a time, so that only the lines on screen have to be made."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from hf_discourse.app.steps.pages import Paged
from hf_discourse.app.study.records import key_of
from hf_discourse.core.document import Relation
from hf_discourse.exploring.concordance import Hit, Search
from hf_discourse.exploring.sources import Entry, field_text
from hf_discourse.formats.pages.rendering import direction

Match = tuple[Entry, Relation]
_MOST_FIELDS = 5


class Concordance(Search):
    def matches(self, entries: Collection[Entry]) -> list[Match]:
        matches = list(self._matches(entries))
        if self.order == "text":
            return matches
        # A second search would count every match again.
        in_order = replace(self, statuses=self.statuses.copy()).hits(entries)
        return [matches[hit.number] for hit in in_order]

    def page_of(self, matches: Sequence[Match], number: int) -> dict[str, Any]:
        """The values of the static page's table. Each line leads to its relation in the viewer."""
        paged = Paged(matches, number)
        hits = [self._hit(match)._replace(number=n) for n, match in enumerate(paged.items)]
        ways = [direction(hit.before + hit.first_part + hit.after) for hit in hits]

        def about(hit: Hit) -> list[str]:
            fields = [f"{name}: {field_text(value)[:40]}" for name, value in hit.meta.items()]
            link = Markup('<a href="/read/{}#{}-{}">Open in its text</a>')
            key = key_of(paged.items[hit.number][0].document)
            return [*fields[:_MOST_FIELDS], link.format(key, hit.start, hit.type)]

        return {
            "matches": paged,
            "lines": [(hit, way, {}) for hit, way in zip(hits, ways, strict=True)],
            "right_to_left": 2 * ways.count("rtl") > len(ways),
            "names": {hit.document: hit.document for hit in hits},
            "about": about,
            "labels": sorted({n for _, r in paged.items for n in (r.type or "", *r.full_senses)}),
        }
