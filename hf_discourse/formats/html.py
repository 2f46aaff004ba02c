"""One self-contained page, on which a relation's arguments light up."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import TextIO

from jinja2 import Environment, FileSystemLoader

from hf_discourse.core.document import TYPES, Document, Relation
from hf_discourse.core.senses import LEVEL1, level1
from hf_discourse.core.spans import Spans

NO_TYPE, NO_SENSE = "No type", "No sense"


@dataclass(frozen=True)
class Handle:
    """What the reader points at. Its arguments are ranges of its document's segments."""

    relation: Relation
    number: int
    arg1: list[list[int]]
    arg2: list[list[int]]

    @property
    def type(self) -> str:
        return self.relation.type or NO_TYPE

    @property
    def sense(self) -> str:
        return level1(self.relation.senses[0]) if self.relation.senses else NO_SENSE


@dataclass
class Segment:
    """Text with no span edge inside. The page needs no offsets, which JavaScript counts apart."""

    text: str
    connective: Handle | None = None
    markers: list[Handle] = field(default_factory=list)


def write_documents(documents: Iterable[Document], stream: TextIO) -> None:
    stream.write(render(list(documents)))


def notebook_frame(document: Document) -> str:
    """In a frame, the page's script and styles cannot touch the notebook."""
    height = min(640, 260 + len(document.text) // 3)
    return (
        f'<iframe sandbox="allow-scripts" title="Discourse relations" '
        f'style="width:100%;height:{height}px;border:0" srcdoc="{escape(render([document]))}">'
        "</iframe>"
    )


def render(documents: list[Document]) -> str:
    drawn = [(document, *_draw(document)) for document in documents]
    handles = [handle for _, _, own in drawn for handle in own]
    types, senses = Counter(h.type for h in handles), Counter(h.sense for h in handles)
    environment = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    return environment.get_template("page.html.jinja").render(
        documents=[(document, segments) for document, segments, _ in drawn],
        total=len(handles),
        filters={
            "type": [(name, types[name]) for name in (*TYPES, NO_TYPE) if types[name]],
            "sense": [(name, senses[name]) for name in (*LEVEL1, NO_SENSE) if senses[name]],
        },
    )


def _draw(document: Document) -> tuple[list[Segment], list[Handle]]:
    spans = (span for r in document.all_relations for span in r.connective + r.arg1 + r.arg2)
    edges = sorted({0, len(document.text), *(edge for span in spans for edge in span)})
    segments = [Segment(document.text[start:end]) for start, end in pairwise(edges)]
    position = defaultdict(int, {edge: index for index, edge in enumerate(edges)})

    def ranges(parts: Spans) -> list[list[int]]:
        return [[position[start], position[end]] for start, end in parts]

    handles = []
    for number, relation in enumerate(document.all_relations if segments else ()):
        handles.append(
            handle := Handle(relation, number, ranges(relation.arg1), ranges(relation.arg2))
        )
        own = [
            segment for start, end in ranges(relation.connective) for segment in segments[start:end]
        ]
        if own and not any(segment.connective for segment in own):
            for segment in own:
                segment.connective = handle
        else:  # it has no connective, or shares one with an earlier relation
            anchor = relation.connective or relation.arg2 or relation.arg1 or ((0, 0),)
            segments[position[anchor[0][0]]].markers.append(handle)
    return segments, handles
