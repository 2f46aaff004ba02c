"""A sample that a person has checked, as far as it is still a random one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hf_discourse.core.document import Document, lies_in
from hf_discourse.errors import DiscourseError
from hf_discourse.exploring.clusters import identity
from hf_discourse.exploring.drawing import OTHER_PARSE, Draw, GroupKey, ParseDigest, draws_of
from hf_discourse.exploring.sources import Entry


class Checked(NamedTuple):
    record: Document
    draw: Draw
    weight: float
    """How many of its group's passages it stands for."""


class CheckedSample:
    """Each group is used up to its first unchecked passage: a skipped one may be a hard one."""

    def __init__(self, records: Iterable[Document]) -> None:
        found = draws_of(records)
        self.design = found[0][1].design
        groups: dict[GroupKey, list[tuple[Document, Draw]]] = defaultdict(list)
        for record, draw in sorted(found, key=lambda each: each[1].rank):
            if record.checked and draw.rank == len(groups[draw.group]) + 1:
                groups[draw.group].append((record, draw))
        used = [
            Checked(record, draw, draw.out_of / len(group))
            for group in groups.values()
            for record, draw in group
        ]
        if sum(map(bool, groups.values())) < self.design.groups:
            firsts = [r.id for r, draw in found if draw.rank == 1 and not r.checked]
            fix = f"check {firsts[0]}" if firsts else "give the whole file as it was saved"
            raise DiscourseError(
                f"a sample counts as far as it is checked in order, in each group; {fix}"
            )
        self.unchecked = sum(not record.checked for record, _ in found)
        self.out_of_order = len(found) - self.unchecked - len(used)
        self.in_context = sum(
            not lies_in(r, each.draw.passage) for each in used for r in each.record.all_relations
        )
        self._by_document: dict[str, list[Checked]] = defaultdict(list)
        for each in used:
            self._by_document[each.draw.digest].append(each)

    def paired(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, list[Checked]]]:
        """Each document of the parse with its checked passages. Another parse is refused."""
        parse, waiting = ParseDigest(), dict(self._by_document)
        for entry in entries:
            parse.add(entry.document)
            passages = waiting.pop(f"{identity(entry.document):016x}", [])
            for record, draw, _ in passages:
                if not entry.document.text.startswith(record.text, draw.offset):
                    raise DiscourseError(f"{record.id}: its text was changed after it was drawn")
            yield entry, passages
        if str(parse) != self.design.parse or waiting:
            raise DiscourseError(f"the sample {OTHER_PARSE}")
