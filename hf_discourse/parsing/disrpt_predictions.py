"""Predictions for a DISRPT file. Its own tags and senses are never shown to the model."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hf_discourse.core.document import Document, Relation
from hf_discourse.errors import DiscourseError
from hf_discourse.formats import disrpt
from hf_discourse.formats.disrpt_filling import fill_labels, fill_tags
from hf_discourse.formats.disrpt_rels import RelsRow, read_rels
from hf_discourse.formats.pdtb import type_name
from hf_discourse.formats.token_files import TokenDocument, read_token_file
from hf_discourse.storage.files import read_exact

if TYPE_CHECKING:
    from hf_discourse.parsing.engine import Engine


def predict(
    path: Path, load: Callable[[], "Engine"], altlex: bool = False, encoding: str = "utf-8"
) -> tuple[str, int]:
    """The file's text with predictions filled in, and how many masked documents have none.

    The parser is loaded only once the file is known to be good.
    """
    if path.suffix.lower() not in (*disrpt.TOKEN_SUFFIXES, ".rels"):
        raise DiscourseError(f"{path}: expected a DISRPT .conllu, .tok or .rels file")
    text = read_exact(path, encoding)
    sources = read_token_file(disrpt.token_file_for(path), encoding)
    readable = [source for source in sources if source.tokens and not source.masked]
    if not readable:
        raise DiscourseError(f"{path}: {disrpt.HOW_TO_RESTORE}")
    masked = sum(source.masked for source in sources)
    if path.suffix.lower() == ".rels":
        rows = read_rels(path, encoding)
        grouped = disrpt.rows_by_document(rows, sources, path)
        return fill_labels(text, rows, _classify(load(), readable, grouped), path.name), masked
    tags = {token.line: "O" for source in sources for token in source.tokens}
    for source in _tagged(load(), readable, altlex):
        tags |= {token.line: token.tag for token in source.tokens}
    return fill_tags(text, tags), masked


def _tagged(engine: "Engine", sources: list[TokenDocument], altlex: bool) -> list[TokenDocument]:
    """The documents with predicted tags. A token that a connective touches is tagged whole."""
    parses = engine.parse((Document(s.id, s.natural[0]) for s in sources), connectives_only=True)
    tagged = []
    for source, parse in zip(sources, parses, strict=True):
        spans = source.natural[1]
        tags = ["O"] * len(spans)
        found = (r for r in parse.all_relations if altlex or r.type == "Explicit")
        for start, end in sorted(span for relation in found for span in relation.connective):
            first = bisect_right(spans, start, key=lambda span: span[1])
            last = bisect_left(spans, end, key=lambda span: span[0])
            while last < len(spans) and spans[last][0] == spans[last][1]:  # a contraction's rest
                last += 1
            for index in range(first, last):
                if tags[index] == "O":
                    tags[index] = "B" if index == first else "I"
        tokens = [replace(token, tag=tag) for token, tag in zip(source.tokens, tags, strict=True)]
        tagged.append(replace(source, tokens=tokens))
    return tagged


def _classify(
    engine: "Engine", sources: list[TokenDocument], rows: dict[str, list[RelsRow]]
) -> dict[int, Relation]:
    """The answer for each line of a `.rels` file."""
    if not engine.settings.gives_senses:
        raise DiscourseError("this model has no sense head, so it cannot fill in a .rels file")
    documents = [
        Document(s.id, s.natural[0], disrpt.link_relations(s, list(map(_blind, rows[s.id]))))
        for s in _tagged(engine, sources, altlex=True)
    ]
    answers = {}
    found = engine.predict(documents, clip=True)
    for document, own in zip(documents, found.answers, strict=True):
        for row, given, answer in zip(rows[document.id], document.relations, own, strict=False):
            labelled = replace(given, type=answer.type, senses=answer.senses) if answer else given
            answers[row.line] = given if given.type == "Hypophora" else labelled
    return answers


def _blind(row: RelsRow) -> RelsRow:
    """The row without its senses, or a type that the reader took from them."""
    given = row.columns.get("rel_type", "_")
    return replace(row, labels=(), type=None if given in ("", "_") else type_name(given))
