"""The Potsdam Commentary Corpus: relations over tokens in XML, and the text as it was typed."""

from difflib import SequenceMatcher
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

import regex
from defusedxml import ElementTree

from hf_discourse.core.document import Document, Relation
from hf_discourse.core.senses import to_pdtb_senses
from hf_discourse.core.spans import Span, Spans
from hf_discourse.corpora.corpus import Splits
from hf_discourse.errors import DiscourseError, error_at
from hf_discourse.formats.notes import Note
from hf_discourse.formats.pdtb import type_name
from hf_discourse.storage.files import BOM, read_text

# As DISRPT splits the RST layer of the same texts.
_HELD_OUT = {
    "dev": "5144 6165 6488 5873 6539 5932 6918 5709 6993 5715 5297 6046 5701 5876 6159 6728 6193",
    "test": "4959 4282 5010 4031 3547 3377 4428 4636 4181 3367 5012 5007 3415 4472 4403 5039 4794",
}
_SPLITS = {f"maz-{n}": split for split, numbers in _HELD_OUT.items() for n in numbers.split()}
_LEAST_ALIGNED = 0.95


def read_potsdam(root: Path, notes: list[Note], encoding: str) -> Splits:
    splits: Splits = {}
    for path in sorted(root.glob("connectives/*.xml")):
        typed = read_text(root / "primary-data" / f"{path.stem}.txt", encoding)
        splits.setdefault(_SPLITS.get(path.stem, "train"), []).append(_read(path, typed, notes))
    return splits


def _read(path: Path, typed: str, notes: list[Note]) -> Document:
    try:
        tree = ElementTree.parse(path)
    except ParseError as error:
        raise error_at(path, error.position[0], "is not well-formed XML") from None
    paragraphs = regex.split(r"\n\s*\n", typed.removeprefix(BOM))
    text = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs).strip()
    tokens = list(tree.iter("token"))
    places = _places([token.text or "" for token in tokens], text)
    if sum(map(bool, places)) <= _LEAST_ALIGNED * len(tokens):
        raise DiscourseError(f"{path}: its tokens differ from its text in primary-data")
    # The tokens lack the author's line that many texts open with.
    start = min(filter(None, places))[0]
    by_id = {
        token.get("id"): (place[0] - start, place[1] - start)
        for token, place in zip(tokens, places, strict=True)
        if place
    }
    relations = []
    for element in tree.iter("relation"):
        try:
            relations.append(_relation(element, by_id, text[start:]))
        except ValueError as problem:
            notes.append(Note(f"{path}: relation {element.get('relation_id')}", str(problem)))
    return Document(path.stem, text[start:], tuple(relations))


def _places(tokens: list[str], text: str) -> list[Span | None]:
    """Where each token lies in the text. A few marks are in only one of the two."""
    offsets = [index for index, character in enumerate(text) if not character.isspace()]
    joined, packed = "".join(tokens), "".join(text.split())
    if (shift := packed.find(joined)) >= 0:
        blocks = [(0, shift, len(joined))]
    else:
        blocks = list(SequenceMatcher(None, joined, packed, autojunk=False).get_matching_blocks())
    found = {a + step: offsets[b + step] for a, b, size in blocks for step in range(size)}
    extents = pairwise(accumulate(map(len, tokens), initial=0))
    matched = ([found[index] for index in range(*extent) if index in found] for extent in extents)
    return [(own[0], own[-1] + 1) if own else None for own in matched]


def _relation(element: Element, places: dict[str | None, Span], text: str) -> Relation:
    def spans(tag: str) -> Spans:
        own = sorted({places[t.get("id")] for t in element.iter(tag) if t.get("id") in places})
        breaks = (bool(text[left[1] : right[0]].strip()) for left, right in pairwise(own))
        runs = groupby(zip(accumulate(breaks, initial=0), own, strict=False), lambda pair: pair[0])
        parts = ([span for _, span in run] for _, run in runs)
        return tuple((part[0][0], part[-1][1]) for part in parts)

    kind = type_name(element.get("type", ""))
    connective, arg1, arg2 = map(spans, ("connective_token", "ext_arg_token", "int_arg_token"))
    if not (arg1 and arg2) and not connective:
        raise ValueError("an argument is missing")
    if not connective:
        arg1, arg2 = sorted((arg1, arg2))
    labels = tuple(filter(None, [element.get("pdtb3_sense")]))
    return Relation(kind, connective, arg1, arg2, to_pdtb_senses(labels), source_senses=labels)
