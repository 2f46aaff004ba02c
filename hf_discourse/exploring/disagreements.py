"""A disagreement as it is shown: each side's labels, and its spans in the sentence as written."""

from typing import Any, NamedTuple

from hf_discourse.core.document import Relation
from hf_discourse.core.excerpts import Excerpt, excerpt_of
from hf_discourse.core.spans import Span, hull
from hf_discourse.exploring.agreement import Disagreement
from hf_discourse.exploring.output import one_line
from hf_discourse.exploring.sources import Entry

_PARTS = ("type", "sense", "connective", "arg1", "arg2", "status")
COLUMNS = (
    *("document", "start", "differs"),
    *(f"{part}_{side}" for part in _PARTS for side in "ab"),
    "context",
)
KEY = "Arguments are marked {Arg1: …} and {Arg2: …}, and connectives […]."
_CONTEXT = 40  # characters on either side
Found = tuple[Entry, Entry, Disagreement]


class Side(NamedTuple):
    labels: list[tuple[str, bool]]
    """Each with whether the other side differs. Those come first."""
    excerpt: Excerpt


class Shown(NamedTuple):
    document: str
    differs: str
    sides: dict[str, Side | None]


def to_show(found: Found) -> Shown:
    entry, _, each = found
    sides = {"A": each.a, "B": each.b}
    return Shown(
        entry.document.id,
        each.differs,
        {name: _side(entry.document.text, r, each) if r else None for name, r in sides.items()},
    )


def print_disagreement(each: Shown) -> None:
    print("\n" + one_line(f"{each.document}: {each.differs}"))
    for name, side in each.sides.items():
        if side:
            print(f"  {name}  {' · '.join(label for label, _ in side.labels)}")
            print(f"     {one_line(_bracketed(side.excerpt))}")


def table_row(found: Found) -> dict[str, Any]:
    a, b, each = found
    row = {"document": a.document.id, "start": each.place[0][0][0] if each.place[0] else 0}
    row["differs"] = each.differs
    for part, *cells in zip(_PARTS, _cells(a, each.a), _cells(b, each.b), strict=True):
        row[f"{part}_a"], row[f"{part}_b"] = cells
    context = excerpt_of(a.document.text, {}, _extent(each), _CONTEXT)
    return row | {"context": " ".join("".join(text for text, _ in context).split())}


def _extent(each: Disagreement) -> Span:
    """Both sides quote the same stretch, so that only their marks differ."""
    spans = (span for r in (each.a, each.b) if r for span in r.connective + r.arg1 + r.arg2)
    return hull(tuple(spans) or ((0, 0),))


def _side(text: str, r: Relation, each: Disagreement) -> Side:
    differing = each.differs.split(", ")
    labels = [(r.type or "", "type" in differing), ("; ".join(r.full_senses), "sense" in differing)]
    labels = [(label or "no sense", differs) for label, differs in labels if label or differs]
    marks = {"arg1": r.arg1, "arg2": r.arg2, "connective": r.connective}
    excerpt = excerpt_of(text, marks, _extent(each), _CONTEXT)
    return Side(sorted(labels, key=lambda label: not label[1]), excerpt)


def _bracketed(excerpt: Excerpt) -> str:
    written, inside = "", None
    for text, marks in excerpt:
        argument = next((mark for mark in marks if mark != "connective"), None)
        if argument != inside:
            written += "}" * bool(inside) + (f"{{{argument.title()}: " if argument else "")
        written += f"[{text}]" if "connective" in marks else text
        inside = argument
    return (written + "}" * bool(inside)).strip()


def _cells(entry: Entry, r: Relation | None) -> tuple[str, ...]:
    if r is None:
        return ("",) * len(_PARTS)
    spans = (r.connective_text, r.arg1_text, r.arg2_text)
    return (r.type or "", "; ".join(r.full_senses), *spans, entry.status(r))
