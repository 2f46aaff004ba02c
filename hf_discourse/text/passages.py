"""A relation as a passage: Arg1, its connective or AltLex, and Arg2, joined as one text."""

from collections.abc import Iterable
from dataclasses import replace

from hf_discourse.core.document import Document, Relation, signal_type
from hf_discourse.core.senses import level1
from hf_discourse.core.spans import Span, Spans, subtract


def passages_of(documents: Iterable[Document]) -> list[Document]:
    return [
        passage
        for document in documents
        for index in range(len(document.relations))
        if (passage := passage_of(document, index))
    ]


def passage_of(document: Document, index: int) -> Document | None:
    """A document of that one relation, with senses at level 1. None if it lacks an argument.

    A connective that lies inside an argument stays there, and is not repeated.
    """
    relation = document.relations[index]
    if not (relation.arg1 and relation.arg2):
        return None
    connective = relation.connective if signal_type(relation) else ()
    between = subtract(connective, relation.arg1 + relation.arg2)
    places: list[tuple[Span, int]] = []
    text = ""
    for start, end in relation.arg1 + between + relation.arg2:
        text += " " * bool(text)
        places.append(((start, end), len(text) - start))
        text += document.text[start:end]

    def moved(spans: Spans, among: list[tuple[Span, int]]) -> Spans:
        parts = (
            (max(start, left) + shift, min(end, right) + shift)
            for (left, right), shift in among
            for start, end in spans
        )
        return tuple(part for part in parts if part[0] < part[1])

    own = Relation(
        relation.type,
        moved(connective, places),
        moved(relation.arg1, places[: len(relation.arg1)]),
        moved(relation.arg2, places[-len(relation.arg2) :]),
        tuple(dict.fromkeys(map(level1, relation.senses))),
    )
    layers = document.layers & {"types", "senses"}
    name = f"{document.id}#{index}"
    return replace(
        document, id=name, text=text, relations=(own,), layers=layers, uncertain=(), sample=None
    )
